#include "repro.h"

#include <dirent.h>

static inline long long repro_fds(struct clleak *t)
{
    DIR *dir = opendir("/proc/self/fd");
    if (!clleak_require(t, dir != NULL, "/proc/self/fd cannot be read"))
        return 0;
    long long count = -3; /* ".", ".." and the directory's own */
    while (readdir(dir))
        count++;
    closedir(dir);
    return count;
}
