#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const guint64 GIB = 1 << 30;
enum { MOST_DEFAULT_JOBS = 8 };

/* A line is "0::GROUP" for version 2, and "N:memory:GROUP" for version 1. */
guint64 cgroup_limit(const char *membership, const char *mount)
{
    guint64 lowest = G_MAXUINT64;
    g_auto(GStrv) lines = g_strsplit(membership, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3 || (*fields[1] && !strstr(fields[1], "memory")))
            continue;
        const char *file = *fields[1] ? "memory.limit_in_bytes" : "memory.max";
        char *group = fields[2];
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            g_autofree char *text = read_system_file("%s/%s/%s/%s", mount, fields[1], group, file);
            if (text && g_ascii_isdigit(*text))
                lowest = MIN(lowest, g_ascii_strtoull(text, NULL, 10));
        }
    }
    return lowest;
}

guint64 usable_memory(void)
{
    const guint64 physical = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    g_autofree char *membership = read_system_file("/proc/self/cgroup");
    const guint64 limit = cgroup_limit(membership ? membership : "", "/sys/fs/cgroup");
    return MIN(physical, limit);
}

void limits_apply(Options *options)
{
    const guint64 memory = usable_memory();
    if (options->time == 0)
        options->time = fmax(DEFAULT_TIME, 2 * options->min_time);
    if (options->timeout == 0)
        options->timeout = DEFAULT_TIMEOUT;
    if (options->jobs == 0) {
        const guint64 cores = MIN(g_get_num_processors(), MOST_DEFAULT_JOBS);
        options->jobs = CLAMP(memory / (2 * GIB), 1, cores);
    }
    if (options->max_memory == 0)
        options->max_memory = MIN(memory / 2 / options->jobs, 2 * GIB);
}

/* A compiler that ran out of room has removed its files since, so a little room proves nothing. */
enum { ROOM_TO_BUILD = 16 << 20 };

/* Returns errno. Taking the room also finds a quota, a lack of inodes and ulimit -f. */
static int take_room(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, "room", NULL);
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return errno;
    const int problem = posix_fallocate(file, 0, ROOM_TO_BUILD);
    close(file);
    unlink(path);
    return problem;
}

bool trouble_check_temp_dir(const char *dir, GError **error)
{
    struct statvfs mount;
    if (statvfs(dir, &mount) == 0 && (mount.f_flag & ST_NOEXEC))
        return fail(
            error, STATUS_UNABLE,
            "%s is mounted noexec, so compiled code cannot be loaded from it; set TMPDIR to "
            "another directory",
            g_get_tmp_dir());
    const int problem = take_room(dir);
    return problem == 0 || fail(error, STATUS_UNABLE,
                                "%s is full (%s); make room, or set TMPDIR to another directory",
                                g_get_tmp_dir(), g_strerror(problem));
}
