/* The C library's functions that open and close descriptors. A descriptor is counted as a block of
 * its site. One that a system call or an ioctl makes directly has no site. */
#include "target/recorder/recorder.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

enum { MOST_DESCRIPTORS = 1 << 20 };

/* All these functions take at most four integers or pointers, and some are variadic. */
typedef intptr_t Word;
typedef Word (*Function)(Word, ...);

/* The linker's bounds of the code that holds the recorder. */
extern __attribute__((visibility("hidden"))) const char __ehdr_start[], etext[]; /* NOLINT */

static _Atomic HeapSiteId owners[MOST_DESCRIPTORS];

/* A number still has an owner where a system call has closed it directly. */
static void set_owner(int fd, HeapSiteId site)
{
    if (fd < 0 || fd >= MOST_DESCRIPTORS)
        return;
    if (descriptor_changes)
        descriptor_changes(fd, false);
    const HeapSiteId before = site || owners[fd] ? atomic_exchange(&owners[fd], site) : 0;
    if (before)
        heap_site_remove((Block){(uintptr_t)fd, 1, before});
    if (site)
        heap_site_add((Block){(uintptr_t)fd, 1, site});
}

/* The recorder's own descriptors get no site. It opens its log to note a new one, and that call may
 * come back here through another preloaded library. */
static void enter(int fd, const char *maker, const char *caller)
{
    static THREAD_LOCAL bool is_entering;
    if (fd < 0 || is_entering || (caller >= __ehdr_start && caller < etext))
        return;
    is_entering = true;
    set_owner(fd, heap_site_find_resource(maker, caller));
    if (descriptor_changes)
        descriptor_changes(fd, true);
    is_entering = false;
}

/* NOLINTBEGIN(performance-no-int-to-ptr,bugprone-macro-parentheses) */
static int of_stream(Word stream)
{
    const int saved_errno = errno; /* a stream in memory has no descriptor */
    const int fd = stream ? fileno((FILE *)stream) : -1;
    errno = saved_errno;
    return fd;
}

static int of_directory(Word directory)
{
    return directory ? dirfd((DIR *)directory) : -1;
}

static int of_pair(Word failed, Word pair, size_t index)
{
    return (int)failed ? -1 : ((const int *)pair)[index];
}

static int of_fcntl(Word result, Word command)
{
    return (int)command == F_DUPFD || (int)command == F_DUPFD_CLOEXEC ? (int)result : -1;
}

/* Defines `symbol`, under another name in C, since headers redirect some of them. The next one is
 * looked up at the start, since a signal handler may be the first to call it. */
#define FOLLOW(symbol, maker, closed, first, second)                                               \
    static Function next_##symbol;                                                                 \
    __attribute__((constructor)) static void find_##symbol(void)                                   \
    {                                                                                              \
        next_##symbol = (Function)dlsym(RTLD_NEXT, #symbol);                                       \
    }                                                                                              \
    EXPORTED Word follow_##symbol(Word a, Word b, Word c, Word d) __asm__(#symbol);                \
    Word follow_##symbol(Word a, Word b, Word c, Word d)                                           \
    {                                                                                              \
        if (!next_##symbol)                                                                        \
            find_##symbol();                                                                       \
        set_owner(closed, 0);                                                                      \
        const Word result = next_##symbol(a, b, c, d);                                             \
        enter(first, maker, __builtin_return_address(0));                                          \
        enter(second, maker, __builtin_return_address(0));                                         \
        return result;                                                                             \
    }
#define CLOSES(symbol, fd) FOLLOW(symbol, #symbol, fd, -1, -1)
#define OPENS_AS(symbol, maker, fd) FOLLOW(symbol, maker, -1, fd, -1)
#define OPENS(symbol) OPENS_AS(symbol, #symbol, (int)result)
#define OPENS_FILE(symbol, fd) OPENS_AS(symbol, #symbol, fd) OPENS_AS(symbol##64, #symbol, fd)
#define OPENS_PAIR(symbol, pair)                                                                   \
    FOLLOW(symbol, #symbol, -1, of_pair(result, pair, 0), of_pair(result, pair, 1))

/* clang-format off */
CLOSES(close, (int)a) CLOSES(fclose, of_stream(a)) CLOSES(closedir, of_directory(a))
OPENS_FILE(open, (int)result) OPENS_FILE(openat, (int)result) OPENS_FILE(creat, (int)result)
OPENS_FILE(mkstemp, (int)result) OPENS_FILE(mkostemp, (int)result) OPENS_FILE(mkstemps, (int)result)
OPENS_FILE(mkostemps, (int)result) OPENS_FILE(fopen, of_stream(result))
OPENS_FILE(tmpfile, of_stream(result)) OPENS_FILE(fcntl, of_fcntl(result, b))
OPENS_AS(__open_2, "open", (int)result) OPENS_AS(__open64_2, "open", (int)result)
OPENS_AS(opendir, "opendir", of_directory(result))
OPENS(dup) OPENS(socket) OPENS(accept) OPENS(accept4) OPENS(eventfd) OPENS(epoll_create)
OPENS(epoll_create1) OPENS(timerfd_create) OPENS(inotify_init1) OPENS(memfd_create)
OPENS_PAIR(pipe, a) OPENS_PAIR(pipe2, a) OPENS_PAIR(socketpair, d)
    /* clang-format on */
    /* NOLINTEND(performance-no-int-to-ptr,bugprone-macro-parentheses) */
