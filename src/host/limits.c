#include "host/limits.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const guint64 GIB = 1 << 30;
enum { MOST_DEFAULT_JOBS = 8 };

/* The lowest memory.max from this process's cgroup up to the root. */
static guint64 cgroup_limit(void)
{
    guint64 lowest = G_MAXUINT64;
    g_autofree char *membership = NULL;
    char *group = g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL)
                      ? strstr(membership, "0::/")
                      : NULL;
    if (!group)
        return lowest;
    group += strlen("0::");
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/memory.max", NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
            lowest = MIN(lowest, g_ascii_strtoull(text, NULL, 10));
    }
    return lowest;
}

guint64 usable_memory(void)
{
    const guint64 physical = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
    const guint64 limit = cgroup_limit();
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
