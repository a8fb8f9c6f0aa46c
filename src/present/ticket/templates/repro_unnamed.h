#include "repro_status.h"

#include <sys/stat.h>

/* Shared memory, and the open files that have no name. */
static inline long long repro_unnamed(struct clleak *t)
{
    long long sum = repro_status(t, "RssShmem:") * 1024;
    struct stat info;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        if (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode) && info.st_nlink == 0)
            sum += (long long)info.st_blocks * 512;
    return sum;
}
