#include "target/probe/probe.h"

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
#include <time.h>
#include <unistd.h>

enum { DEEPEST_TREE = 12, BLOCK_BYTES = 512, MOST_FILES_TOLD_APART = 64 };
enum { AS_DIRECTORY = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

int64_t probe_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* A process's id in /proc may be another than getpid's. Its own folder there shows no memory once
 * the main thread has called pthread_exit, while that of any other thread does. */
ProcPath procfs_path(pid_t pid, const char *name)
{
    ProcPath path;
    if (pid != THIS_PROCESS)
        snprintf(path.text, sizeof path.text, "/proc/%d/%s", (int)pid, name);
    else if (syscall(SYS_gettid) == getpid() || strcmp(name, "task") == 0)
        snprintf(path.text, sizeof path.text, "/proc/self/%s", name);
    else
        snprintf(path.text, sizeof path.text, "/proc/thread-self/%s", name);
    return path;
}

int procfs_open(pid_t pid, const char *name)
{
    return open(procfs_path(pid, name).text, O_RDONLY | O_CLOEXEC);
}

void procfs_read(pid_t pid, const char *name, char *text, size_t room)
{
    const int file = procfs_open(pid, name);
    const ssize_t length = file < 0 ? 0 : read(file, text, room - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

/* Where the field with this index begins, in a line that spaces divide. */
static const char *field_in(const char *line, unsigned index)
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
    return strtoll(field_in(line, index), NULL, 10);
}

int64_t procfs_status(pid_t pid, const char *key)
{
    char status[4096];
    procfs_read(pid, "status", status, sizeof status);
    const char *line = strstr(status, key);
    return line ? number_in(line + strlen(key), 0) : 0;
}

MemorySizes procfs_memory(pid_t pid)
{
    enum { SIZE, RESIDENT, DATA = 5 };
    char pages[128];
    procfs_read(pid, "statm", pages, sizeof pages);
    const int64_t page = getpagesize();
    return (MemorySizes){number_in(pages, SIZE) * page, number_in(pages, RESIDENT) * page,
                         number_in(pages, DATA) * page};
}

/* A walk through a directory. */
typedef struct Tally Tally;
struct Tally {
    void (*add)(Tally *tally, int dir, const char *name);
    int64_t count;
    int64_t bytes;
    int depth;
    ino_t files[MOST_FILES_TOLD_APART]; /* the first `count` that were added */
};

/* Closes the directory, and returns false where it is not open. opendir would allocate. */
static bool walk(int dir, Tally *tally)
{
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

static int64_t count_entries(pid_t pid, const char *name)
{
    Tally tally = {.add = add_entry};
    return walk(procfs_open(pid, name), &tally) ? tally.count : NOT_SAMPLED;
}

/* The listing's own descriptor is left out. */
int64_t procfs_descriptors(pid_t pid)
{
    const int64_t count = count_entries(pid, "fd");
    return count == NOT_SAMPLED ? count : count - (pid == THIS_PROCESS);
}

int64_t procfs_threads(pid_t pid)
{
    return count_entries(pid, "task");
}

/* Each line comes without its newline. Closes the file, and returns false where it is not open. */
static bool each_line(int file, void (*take)(const char *line, void *data), void *data)
{
    if (file < 0)
        return false;
    char buffer[PATH_MAX + 256]; /* the thread may have a small stack */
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

enum { MAPS_PERMISSIONS = 1, MAPS_INODE = 4, MAPS_PATH = 5 };

static Mapping mapping_in(const char *line)
{
    char *dash;
    const uintptr_t start = (uintptr_t)strtoull(line, &dash, 16);
    return (Mapping){start, (uintptr_t)strtoull(dash + 1, NULL, 16),
                     field_in(line, MAPS_PERMISSIONS)[3] == 's', field_in(line, MAPS_PATH)};
}

typedef struct {
    int64_t count;
    uintptr_t writable_end; /* of the line before, if that was writable and of no file */
} MappingCount;

/* madvise cuts a heap into pieces, as NumPy's does for each large array. Those count as one. */
static void count_mapping(const char *line, void *data)
{
    MappingCount *mappings = data;
    const Mapping mapping = mapping_in(line);
    const bool may_be_heap = strncmp(field_in(line, MAPS_PERMISSIONS), "rw-p", 4) == 0 &&
                             number_in(line, MAPS_INODE) == 0;
    mappings->count += !may_be_heap || mapping.start != mappings->writable_end;
    mappings->writable_end = may_be_heap ? mapping.end : 0;
}

int64_t procfs_mappings(pid_t pid)
{
    MappingCount mappings = {0};
    each_line(procfs_open(pid, "maps"), count_mapping, &mappings);
    return mappings.count > 0 ? mappings.count : NOT_SAMPLED;
}

typedef struct {
    void (*take)(Mapping mapping, void *data);
    void *data;
} MappingTaker;

static void take_if_writable(const char *line, void *data)
{
    const MappingTaker *taker = data;
    if (strncmp(field_in(line, MAPS_PERMISSIONS), "rw", 2) == 0)
        taker->take(mapping_in(line), taker->data);
}

bool procfs_each_mapping(void (*take)(Mapping mapping, void *data), void *data)
{
    return each_line(procfs_open(THIS_PROCESS, "maps"), take_if_writable,
                     &(MappingTaker){take, data});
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
    each_line(open("/proc/sysvipc/shm", O_RDONLY | O_CLOEXEC), add_segment, &tally.bytes);
    return walk(procfs_open(THIS_PROCESS, "fd"), &tally) ? tally.bytes : NOT_SAMPLED;
}

static void add_if_child(Tally *tally, int dir, const char *name)
{
    enum { PARENT = 2, RESIDENT_PAGES = 22 }; /* from the end of the command's name */
    (void)dir;
    char line[1024] = "";
    if (*name >= '1' && *name <= '9')
        procfs_read((pid_t)number_in(name, 0), "stat", line, sizeof line);
    const char *rest = strrchr(line, ')');
    if (rest && number_in(rest, PARENT) == getpid()) {
        tally->count++;
        tally->bytes += number_in(rest, RESIDENT_PAGES) * getpagesize();
    }
}

/* Not every kernel lists a process's children, so all processes are read where it has any. */
void procfs_children(Sample *sample)
{
    Tally tally = {.add = add_if_child};
    siginfo_t info;
    const bool any = waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
    const bool known = !any || walk(open("/proc", AS_DIRECTORY), &tally);
    sample->value[METRIC_CHILDREN] = known ? tally.count : NOT_SAMPLED;
    sample->value[METRIC_CHILD_RSS] = known ? tally.bytes : NOT_SAMPLED;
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
        walk(openat(dir, name, AS_DIRECTORY), tally);
        tally->depth--;
    }
}

int64_t tree_size(const char *dir)
{
    Tally tally = {.add = add_file_size};
    return walk(open(dir, AS_DIRECTORY), &tally) ? tally.bytes : NOT_SAMPLED;
}
