#include "host/process.h"

#include <math.h>
#include <string.h>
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
            g_autofree char *path = g_build_filename(mount, fields[1], group, file, NULL);
            g_autofree char *text = NULL;
            if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
                lowest = MIN(lowest, g_ascii_strtoull(text, NULL, 10));
        }
    }
    return lowest;
}

guint64 usable_memory(void)
{
    const guint64 physical = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    g_autofree char *membership = NULL;
    g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL);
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
