#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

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
    g_remove(path);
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

bool trouble_with_limit(MetricId metric, GError **error)
{
    return fail(error, STATUS_UNABLE, "%s",
                metric == METRIC_FDS ? "the limit on open files has been reached (see ulimit -n)"
                : metric == METRIC_MAPPINGS ? "no more memory can be mapped (see ulimit -v and "
                                              "vm.max_map_count)"
                                            : PROCESS_LIMIT);
}
