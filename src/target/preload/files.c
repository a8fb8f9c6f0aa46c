#include "target/preload/files.h"

#include "target/probe/probe.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST_NAME = 64 };

static char dir[PATH_MAX - LONGEST_NAME];
static char draft_path[PATH_MAX], record_path[PATH_MAX], rows_path[PATH_MAX], maps_path[PATH_MAX];

bool files_find_dir(void)
{
    const char *given = secure_getenv(WATCH_DIR_VARIABLE);
    return given && snprintf(dir, sizeof dir, "%s", given) < (int)sizeof dir;
}

/* The time sorts the processes, and tells apart the programs that one of them executes. */
static void name_file(char path[PATH_MAX], int64_t time_ns, const char *suffix)
{
    snprintf(path, PATH_MAX, "%s/%020" PRId64 "-%d%.8s", dir, time_ns, (int)getpid(), suffix);
}

static Record *map_record(int fd)
{
    if (flock(fd, LOCK_EX) != 0 || posix_fallocate(fd, 0, sizeof(Record)) != 0)
        return NULL;
    Record *record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (record == MAP_FAILED)
        return NULL;
    madvise(record, sizeof *record, MADV_DONTFORK);
    memset(record, 0, sizeof *record);
    return record;
}

static void read_command(Record *record)
{
    const int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (read(fd, record->command, sizeof record->command - 2) < 0)
        record->command[0] = '\0';
    close(fd);
}

Record *files_create_record(void)
{
    const int64_t now = probe_now_ns();
    name_file(draft_path, now, ".draft");
    name_file(record_path, now, RECORD_SUFFIX);
    name_file(rows_path, now, ROWS_SUFFIX);
    name_file(maps_path, now, MAPS_SUFFIX);
    const int fd = open(draft_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return NULL;
    Record *record = map_record(fd);
    close(fd);
    if (!record)
        return NULL;
    record->pid = getpid();
    read_command(record);
    rename(draft_path, record_path);
    return record;
}

void files_add_row(const WatchRow *row)
{
    const int fd = open(rows_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd < 0)
        return;
    const ssize_t written = write(fd, row, sizeof *row);
    /* Part of a row would shift all that follow it. */
    if (written > 0 && (size_t)written < sizeof *row &&
        ftruncate(fd, lseek(fd, 0, SEEK_CUR) - written) != 0)
        rows_path[0] = '\0';
    close(fd);
}

static bool copy(int from, int to)
{
    char buffer[2048];
    ssize_t length;
    while ((length = read(from, buffer, sizeof buffer)) > 0)
        if (write(to, buffer, (size_t)length) != length)
            return false;
    return length == 0;
}

void files_save_maps(void)
{
    const int from = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return;
    const int to = open(draft_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (to >= 0) {
        if (copy(from, to))
            rename(draft_path, maps_path);
        close(to);
    }
    close(from);
}

void files_note_idle_loader(const char *path)
{
    char link[PATH_MAX];
    snprintf(link, sizeof link, "%s/" IDLE_LOADER_FILE, dir);
    __attribute__((unused)) const int failed_as_not_the_first = symlink(path, link);
}
