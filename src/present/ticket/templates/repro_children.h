#include "repro.h"

#include <dirent.h>
#include <unistd.h>

/* The number of child processes, or their resident memory. */
static inline long long repro_sum_children(struct clleak *t, bool resident)
{
    DIR *dir = opendir("/proc");
    long long sum = 0;
    for (const struct dirent *entry; dir && (entry = readdir(dir));) {
        char line[300];
        snprintf(line, sizeof line, "/proc/%s/status", entry->d_name);
        FILE *file = fopen(line, "r");
        bool is_child = false;
        while (file && fgets(line, sizeof line, file)) {
            is_child |= strncmp(line, "PPid:", 5) == 0 && strtol(line + 5, NULL, 10) == getpid();
            if (is_child && strncmp(line, resident ? "VmRSS:" : "PPid:", 5) == 0)
                sum += resident ? strtoll(line + 6, NULL, 10) * 1024 : 1;
        }
        if (file)
            fclose(file);
    }
    if (clleak_require(t, dir != NULL, "/proc cannot be read"))
        closedir(dir);
    return sum;
}

#define repro_children(t) repro_sum_children(t, false)
#define repro_child_rss(t) repro_sum_children(t, true)
