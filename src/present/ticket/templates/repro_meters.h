#include "repro.h"

#include <dirent.h>
#include <malloc.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

/* mallinfo2 sees nothing where another allocator stands in for glibc's. */
static inline struct mallinfo2 repro_mallinfo(struct clleak *t)
{
    void *volatile probe = malloc(1 << 16);
    const struct mallinfo2 with = mallinfo2();
    free(probe);
    clleak_require(t, with.uordblks + with.hblkhd >= 1 << 16, "malloc is not glibc's");
    return mallinfo2();
}

static inline long long repro_heap(struct clleak *t)
{
    const struct mallinfo2 info = repro_mallinfo(t);
    return (long long)info.uordblks + (long long)info.hblkhd;
}

/* The number after `key` in /proc/self/status. */
static inline long long repro_status(struct clleak *t, const char *key)
{
    char line[256];
    long long value = -1;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtoll(line + strlen(key), NULL, 10);
    if (file)
        fclose(file);
    clleak_require(t, value >= 0, "/proc/self/status cannot be read");
    return value;
}

static inline long long repro_rss(struct clleak *t)
{
    malloc_trim(0);
    return repro_status(t, "VmRSS:") * 1024;
}

static inline long long repro_mapped(struct clleak *t)
{
    const long long all = repro_status(t, "VmSize:") * 1024;
    const struct mallinfo2 info = repro_mallinfo(t);
    return all - (long long)info.arena - (long long)info.hblkhd;
}

static inline long long repro_threads(struct clleak *t)
{
    return repro_status(t, "Threads:");
}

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

static inline long long repro_mappings(struct clleak *t)
{
    FILE *file = fopen("/proc/self/maps", "r");
    if (!clleak_require(t, file != NULL, "/proc/self/maps cannot be read"))
        return 0;
    long long count = 0;
    for (int c; (c = getc(file)) != EOF;)
        count += c == '\n';
    fclose(file);
    return count;
}
