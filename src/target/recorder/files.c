#include "target/probe/probe.h"
#include "target/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LONGEST_NAME = 64, LEVELS_AT_ONCE = 256 };

Record *record;

static char dir[PATH_MAX - LONGEST_NAME];
static char draft_path[PATH_MAX], record_path[PATH_MAX], log_path[PATH_MAX], maps_path[PATH_MAX];
static int64_t mapped_code; /* when the maps were saved */
static SiteLevel levels[LEVELS_AT_ONCE];
static size_t level_count;

bool files_set_dir(const char *path)
{
    return path && snprintf(dir, sizeof dir, "%s", path) < (int)sizeof dir;
}

/* The time sorts the processes, and tells apart the programs that one of them executes. */
static void name_file(char path[PATH_MAX], int64_t time_ns, const char *suffix)
{
    snprintf(path, PATH_MAX, "%s/%020" PRId64 "-%d%.8s", dir, time_ns, (int)getpid(), suffix);
}

/* The process may go on as another user, and so may clleak's be. Only they know the directory. */
static int create(const char *path, int flags)
{
    const int fd = open(path, O_CREAT | O_NOFOLLOW | O_CLOEXEC | flags, 0600);
    if (fd >= 0)
        fchmod(fd, 0666);
    return fd;
}

/* Closes the file. */
static Record *map_record(int fd)
{
    const size_t size = sizeof(Record) + MOST_REFERENCES * sizeof(Reference);
    errno = flock(fd, LOCK_EX) != 0 ? errno : posix_fallocate(fd, 0, sizeof(Record));
    Record *mapped =
        errno ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    const int cause = errno;
    close(fd);
    if (mapped == MAP_FAILED)
        unlink(draft_path);
    else
        madvise(mapped, size, MADV_DONTFORK);
    errno = cause;
    return mapped == MAP_FAILED ? NULL : mapped;
}

/* A job may start its workers through a server of its own, or a shell, so a parent is not enough.
 */
static void describe_process(Record *draft)
{
    draft->pid = getpid();
    int32_t *ancestors = draft->ancestors;
    ancestors[0] = getppid();
    for (size_t i = 1; i < sizeof draft->ancestors / sizeof *ancestors && ancestors[i - 1]; i++)
        ancestors[i] = (int32_t)procfs_status(ancestors[i - 1], "\nPPid:");
    procfs_read(THIS_PROCESS, "cmdline", draft->command, sizeof draft->command - 1);
    const ProcPath program = procfs_path(THIS_PROCESS, "exe");
    if (readlink(program.text, draft->program, sizeof draft->program - 1) < 0)
        draft->program[0] = '\0';
}

bool files_create_record(void)
{
    const int64_t now = probe_now_ns();
    name_file(draft_path, now, ".draft");
    name_file(record_path, now, RECORD_SUFFIX);
    name_file(log_path, now, LOG_SUFFIX);
    name_file(maps_path, now, MAPS_SUFFIX);
    const int fd = create(draft_path, O_RDWR | O_EXCL);
    Record *draft = fd >= 0 ? map_record(fd) : NULL;
    if (!draft)
        return false;
    close(create(log_path, O_WRONLY));
    draft->began_ns = now;
    describe_process(draft);
    rename(draft_path, record_path);
    mapped_code = 0;
    record = draft;
    return true;
}

bool files_extend_record(size_t references)
{
    KEEP_THREAD_STATE;
    const int fd = references <= MOST_REFERENCES ? open(record_path, O_RDWR | O_CLOEXEC) : -1;
    const off_t size = (off_t)(sizeof(Record) + references * sizeof(Reference));
    const bool extended = fd >= 0 && posix_fallocate(fd, 0, size) == 0;
    if (fd >= 0)
        close(fd);
    return extended;
}

void files_forget(void)
{
    record = NULL;
    level_count = 0;
}

/* A process that has run out of descriptors loses only this entry, and a stack that cannot be
 * written is taken again later. Part of an entry would shift all that follow it, so the log ends
 * there. */
bool files_log(LogKind kind, const void *data, size_t size)
{
    if (!record || record->log_error)
        return false;
    KEEP_THREAD_STATE;
    const int fd = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0) {
        record->log_error = errno == EMFILE ? 0 : errno;
        record->log_has_gaps |= kind != LOG_STACK;
        return false;
    }
    LogHeader header = {kind, (uint32_t)size};
    const struct iovec parts[] = {{&header, sizeof header}, {(void *)data, size}};
    const ssize_t written = writev(fd, parts, 2);
    if (written != (ssize_t)(sizeof header + size) && (written >= 0 || kind != LOG_STACK))
        record->log_error = written < 0 ? errno : ENOSPC;
    close(fd);
    return written > 0;
}

bool files_log_stack(const SiteStack *stack)
{
    return files_log(LOG_STACK, stack, offsetof(SiteStack, script) + strlen(stack->script));
}

static void flush_levels(void)
{
    if (level_count > 0)
        files_log(LOG_LEVELS, levels, level_count * sizeof *levels);
    level_count = 0;
}

void files_log_level(SiteLevel level)
{
    levels[level_count++] = level;
    if (level_count == LEVELS_AT_ONCE)
        flush_levels();
}

void files_log_checkpoint(const Checkpoint *checkpoint)
{
    flush_levels();
    files_log(LOG_CHECKPOINT, checkpoint, sizeof *checkpoint);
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
    const int from = procfs_open(THIS_PROCESS, "maps");
    if (from < 0)
        return;
    const int to = create(draft_path, O_WRONLY | O_TRUNC);
    if (to >= 0) {
        if (copy(from, to))
            rename(draft_path, maps_path);
        close(to);
    }
    close(from);
}

/* The kernel's sum of the libraries' code changes with each one that is loaded. */
void files_refresh_maps(void)
{
    const int64_t code = procfs_status(THIS_PROCESS, "\nVmLib:");
    if (code == 0 || code != mapped_code)
        files_save_maps();
    mapped_code = code;
}

void files_note_idle_loader(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" IDLE_LOADER_FILE, dir);
    close(create(path, O_WRONLY));
}
