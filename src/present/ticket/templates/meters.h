#include "settings.h"

#if PART_heap || PART_mapped
#include <malloc.h>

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
#endif /* PART */

#if PART_rss || PART_mapped || PART_threads || PART_unnamed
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
#endif /* PART */

#if PART_heap
static inline long long repro_heap(struct clleak *t)
{
    const struct mallinfo2 info = repro_mallinfo(t);
    return (long long)info.uordblks + (long long)info.hblkhd;
}
#endif /* PART */

#if PART_rss
#include <malloc.h>

static inline long long repro_rss(struct clleak *t)
{
    malloc_trim(0);
    return repro_status(t, "VmRSS:") * 1024;
}
#endif /* PART */

#if PART_mapped
static inline long long repro_mapped(struct clleak *t)
{
    const long long all = repro_status(t, "VmSize:") * 1024;
    const struct mallinfo2 info = repro_mallinfo(t);
    return all - (long long)info.arena - (long long)info.hblkhd;
}
#endif /* PART */

#if PART_threads
static inline long long repro_threads(struct clleak *t)
{
    return repro_status(t, "Threads:");
}
#endif /* PART */

#if PART_unnamed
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
#endif /* PART */

#if PART_children || PART_child_rss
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
#endif /* PART */

#if PART_fds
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
#endif /* PART */

#if PART_mappings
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
#endif /* PART */

#if PART_device
#include <limits.h>
#include <stdint.h>

#define NOT_SAMPLED INT64_MIN
const char *device_memory_open(uint32_t vendor_id);
int64_t device_memory_read(void);

static long long repro_device(struct clleak *t)
{
    if (t->iteration == 1) {
        cl_uint vendor = 0;
        clGetDeviceInfo(t->device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
        const char *problem = device_memory_open(vendor);
        clleak_require(t, !problem, problem ? problem : "");
    }
    const int64_t bytes = device_memory_read();
    return bytes == NOT_SAMPLED ? LLONG_MAX : bytes;
}
#endif /* PART */
