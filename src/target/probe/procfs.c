#include "target/probe/procfs.h"

#include "protocol/metric.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEEPEST_TREE = 12, BLOCK_BYTES = 512, MOST_FILES_TOLD_APART = 64 };

/* A walk through a directory. */
typedef struct Tally Tally;
struct Tally {
    void (*add)(Tally *tally, int dir, const char *name);
    int64_t count;
    int64_t bytes;
    int depth;
    ino_t files[MOST_FILES_TOLD_APART]; /* the first `count` that were added */
};

/* opendir would allocate. */
static bool walk(int parent, const char *path, Tally *tally)
{
    const int dir = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (dir < 0)
        return false;
    alignas(struct dirent64) char buffer[2048];
    for (ssize_t length; (length = syscall(SYS_getdents64, dir, buffer, sizeof buffer)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(buffer + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                tally->add(tally, dir, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(dir);
    return true;
}

static void add_entry(Tally *tally, int dir, const char *name)
{
    (void)dir, (void)name;
    tally->count++;
}

static int64_t count_entries(const char *path)
{
    Tally tally = {.add = add_entry};
    return walk(AT_FDCWD, path, &tally) ? tally.count : NOT_SAMPLED;
}

int64_t procfs_descriptors(void)
{
    const int64_t with_our_own = count_entries("/proc/self/fd");
    return with_our_own == NOT_SAMPLED ? NOT_SAMPLED : with_our_own - 1;
}

int64_t procfs_threads(void)
{
    return count_entries("/proc/self/task");
}

bool procfs_each_line(const char *path, void (*take)(const char *line, void *data), void *data)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char buffer[2 * PATH_MAX];
    size_t kept = 0;
    for (ssize_t got; (got = read(file, buffer + kept, sizeof buffer - kept)) > 0;) {
        char *line = buffer, *const end = buffer + kept + got;
        for (char *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
            *newline = '\0';
            take(line, data);
        }
        kept = (size_t)(end - line);
        memmove(buffer, line, kept);
    }
    close(file);
    return true;
}

const char *procfs_field(const char *line, unsigned index)
{
    line += strspn(line, " ");
    for (; index > 0; index--) {
        line += strcspn(line, " ");
        line += strspn(line, " ");
    }
    return line;
}

static int64_t number_in(const char *line, unsigned index)
{
    return strtoll(procfs_field(line, index), NULL, 10);
}

static void count_line(const char *line, void *lines)
{
    (void)line;
    ++*(int64_t *)lines;
}

int64_t procfs_mappings(void)
{
    int64_t lines = 0;
    return procfs_each_line("/proc/self/maps", count_line, &lines) ? lines : NOT_SAMPLED;
}

/* A memfd lies on tmpfs or hugetlbfs. */
static bool is_in_memory(int descriptor)
{
    struct statfs system;
    const uint32_t type = fstatfs(descriptor, &system) == 0 ? (uint32_t)system.f_type : 0;
    return type == TMPFS_MAGIC || type == HUGETLBFS_MAGIC || type == RAMFS_MAGIC;
}

/* A file may be open several times. The standard streams are the caller's. */
static void add_unnamed_file(Tally *tally, int dir, const char *name)
{
    (void)dir;
    const int descriptor = (int)strtol(name, NULL, 10);
    struct stat info;
    if (descriptor <= STDERR_FILENO || fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode) ||
        info.st_nlink > 0 || !is_in_memory(descriptor))
        return;
    for (int64_t i = 0; i < tally->count; i++)
        if (tally->files[i] == info.st_ino)
            return;
    if (tally->count < MOST_FILES_TOLD_APART)
        tally->files[tally->count++] = info.st_ino;
    tally->bytes += (int64_t)info.st_blocks * BLOCK_BYTES;
}

static void add_segment(const char *line, void *bytes)
{
    enum { SIZE = 3, CREATOR = 4 };
    if (number_in(line, CREATOR) == getpid())
        *(int64_t *)bytes += number_in(line, SIZE);
}

int64_t procfs_unnamed(void)
{
    Tally tally = {.add = add_unnamed_file};
    procfs_each_line("/proc/sysvipc/shm", add_segment, &tally.bytes);
    return walk(AT_FDCWD, "/proc/self/fd", &tally) ? tally.bytes : NOT_SAMPLED;
}

static void add_if_child(const char *line, void *data)
{
    enum { PARENT = 2, RESIDENT_PAGES = 22 }; /* from the end of the command's name */
    Tally *tally = data;
    const char *rest = strrchr(line, ')');
    if (rest && number_in(rest, PARENT) == getpid()) {
        tally->count++;
        tally->bytes += number_in(rest, RESIDENT_PAGES) * sysconf(_SC_PAGESIZE);
    }
}

static void add_process(Tally *tally, int dir, const char *name)
{
    (void)dir;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%s/stat", name);
    if (*name >= '1' && *name <= '9')
        procfs_each_line(path, add_if_child, tally);
}

/* Not every kernel lists a process's children, so all processes are read where it has any. */
ChildProcesses procfs_children(void)
{
    Tally tally = {.add = add_process};
    siginfo_t info;
    const bool any = waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
    return !any || walk(AT_FDCWD, "/proc", &tally) ? (ChildProcesses){tally.count, tally.bytes}
                                                   : (ChildProcesses){NOT_SAMPLED, NOT_SAMPLED};
}

static void add_file_size(Tally *tally, int dir, const char *name)
{
    struct stat info;
    if (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return; /* a temporary file that has just gone */
    if (!S_ISDIR(info.st_mode)) {
        tally->bytes += info.st_size;
    } else if (tally->depth < DEEPEST_TREE) {
        tally->depth++;
        walk(dir, name, tally);
        tally->depth--;
    }
}

int64_t tree_size(const char *dir)
{
    Tally tally = {.add = add_file_size};
    return walk(AT_FDCWD, dir, &tally) ? tally.bytes : NOT_SAMPLED;
}
