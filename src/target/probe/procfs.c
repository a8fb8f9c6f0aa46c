#include "target/probe/procfs.h"

#include "common/metric.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdalign.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_TREE = 12 };

/* What one entry of a directory adds to a total. */
typedef int64_t (*Weigh)(int dir, const char *name, int depth);

/* opendir would allocate. */
static int64_t sum_entries(int parent, const char *path, Weigh weigh, int depth)
{
    const int dir = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (dir < 0)
        return NOT_SAMPLED;
    alignas(struct dirent64) char buffer[2048];
    int64_t total = 0;
    for (ssize_t length; (length = getdents64(dir, buffer, sizeof buffer)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(buffer + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                total += weigh ? weigh(dir, entry->d_name, depth) : 1;
            at += entry->d_reclen;
        }
    }
    close(dir);
    return total;
}

int64_t procfs_descriptors(void)
{
    const int64_t with_our_own = sum_entries(AT_FDCWD, "/proc/self/fd", NULL, 0);
    return with_our_own == NOT_SAMPLED ? NOT_SAMPLED : with_our_own - 1;
}

int64_t procfs_threads(void)
{
    return sum_entries(AT_FDCWD, "/proc/self/task", NULL, 0);
}

int64_t procfs_mappings(void)
{
    const int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (maps < 0)
        return NOT_SAMPLED;
    char buffer[4096];
    int64_t lines = 0;
    for (ssize_t length; (length = read(maps, buffer, sizeof buffer)) > 0;)
        for (const char *at = buffer; (at = memchr(at, '\n', buffer + length - at)); at++)
            lines++;
    close(maps);
    return lines;
}

static int64_t entry_size(int dir, const char *name, int depth)
{
    struct stat info;
    if (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return 0; /* a temporary file that has just gone */
    if (!S_ISDIR(info.st_mode))
        return info.st_size;
    const int64_t size = depth < DEEPEST_TREE ? sum_entries(dir, name, entry_size, depth + 1) : 0;
    return size == NOT_SAMPLED ? 0 : size;
}

int64_t tree_size(const char *dir)
{
    return sum_entries(AT_FDCWD, dir, entry_size, 0);
}
