/* Keeps what each thread pointed to at its last work: its stack, and the blocks that it has freed
 * since. Both are gone when the search for lost blocks runs. Any thread's work counts for the main
 * thread too. Words are kept inverted, so that they are no pointers to that search. */
#include "target/recorder/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    KEPT_THREADS = 16,
    STACK_WORDS = 32 << 10,
    FREED_BY_MAIN = 1 << 18,
    FREED_BY_OTHER = 1 << 15,
    END_WORDS = 4,
    SMALLEST_PAGE = 4096,
    ASSUMED_DEPTH = 32 << 10, /* in bytes, until the main thread has made a call */
    DEEPEST_STACK = 64 << 20, /* a frame that lies further off is on a coroutine's stack */
};

/* The allocator overwrites a freed block's first words, and a new block may overwrite all of it. So
 * both its ends are copied, where the node of a container has its value. The rest is read later. */
typedef struct {
    uintptr_t ends[END_WORDS];
    uintptr_t address;
    size_t size; /* 0 where only the copied words are left to read */
} FreedBlock;

typedef struct {
    atomic_bool is_taken, is_copying;
    _Atomic uint64_t work; /* the program's, when this thread last did some */
    uint64_t heap_version; /* when its stack was copied */
    _Atomic(char *) stack_start, stack_end;
    FreedBlock *freed; /* a ring, whose size is a power of two */
    size_t stack_count, freed_room, freed_touched;
    _Atomic size_t freed_count;
    uintptr_t page[SMALLEST_PAGE / sizeof(uintptr_t)]; /* for a copy from a large block */
    uintptr_t stack[STACK_WORDS];
} LastWork;

static LastWork last_works[KEPT_THREADS]; /* the first is the main thread's */
static _Alignas(SMALLEST_PAGE)
    FreedBlock rings[FREED_BY_MAIN + (KEPT_THREADS - 1) * FREED_BY_OTHER];
static THREAD_LOCAL LastWork *own_last_work;
static atomic_bool has_freed;
static _Atomic int64_t kept_resident;

void last_work_open(char **arguments)
{
    madvise(rings, sizeof rings, MADV_NOHUGEPAGE); /* its pages are counted one by one */
    last_works->freed = rings;
    last_works->freed_room = FREED_BY_MAIN;
    own_last_work = last_works;
    last_works->stack_end = (char *)arguments;
    last_works->stack_start = last_works->stack_end - ASSUMED_DEPTH;
}

/* The thread still notes what the destructors of its thread-local variables free. */
void last_work_end_thread(void)
{
    if (own_last_work)
        own_last_work->is_taken = false;
}

/* The kernel does the reading, since a program may have guard pages in its stack or in a block.
 * Returns how many words it has read. */
static size_t read_words(struct iovec to, const struct iovec *parts, size_t part_count)
{
    const int saved_errno = errno;
    const pid_t thread = (pid_t)syscall(SYS_gettid); /* the main thread may have ended */
    const ssize_t size = process_vm_readv(thread, &to, 1, parts, part_count, 0);
    errno = saved_errno;
    return size > 0 ? (size_t)size / sizeof(uintptr_t) : 0;
}

/* Of a deep stack it copies both ends, since a large array lies in the middle. */
static void copy_stack(LastWork *last)
{
    char *const start = last->stack_start, *const end = last->stack_end;
    const size_t depth = (size_t)(end - start), room = sizeof last->stack;
    const size_t half = (depth < room ? depth : room) / sizeof(uintptr_t[2]) * sizeof(uintptr_t);
    const struct iovec ends[] = {{end - half, half}, {start, half}};
    last->stack_count = read_words((struct iovec){last->stack, room}, ends, 2);
    for (size_t i = 0; i < last->stack_count; i++)
        last->stack[i] = ~last->stack[i];
}

/* While the application's heap stays as it is, the last copy of a stack has all its pointers. */
static uint64_t heap_version(void)
{
    static _Atomic uint64_t version = 1;
    static _Atomic int64_t latest_heap;
    const int64_t heap = heap_sites_total().application;
    const bool has_changed = atomic_exchange(&latest_heap, heap) != heap;
    if (atomic_exchange(&has_freed, false) || has_changed)
        version++;
    return version;
}

static void renew(LastWork *last, uint64_t version)
{
    last->work = record->work;
    last->freed_count = 0;
    if (atomic_exchange(&last->is_copying, true))
        return;
    if (last->heap_version != version)
        copy_stack(last);
    last->heap_version = version;
    last->is_copying = false;
}

/* glibc keeps a thread's descriptor at the end of its stack. */
void last_work_note(void)
{
    if (!last_works->stack_end)
        return;
    char *const frame = __builtin_frame_address(0);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    char *const end = own_last_work ? own_last_work->stack_end : (char *)pthread_self();
    const bool is_on_own_stack = (uintptr_t)end - (uintptr_t)frame < DEEPEST_STACK;
    for (size_t i = 1; i < KEPT_THREADS && is_on_own_stack && !own_last_work; i++) {
        if (atomic_exchange(&last_works[i].is_taken, true))
            continue;
        last_works[i].freed = rings + FREED_BY_MAIN + (i - 1) * FREED_BY_OTHER;
        last_works[i].freed_room = FREED_BY_OTHER;
        last_works[i].stack_end = end;
        last_works[i].heap_version = 0;
        own_last_work = &last_works[i];
    }
    if (own_last_work && is_on_own_stack)
        own_last_work->stack_start = frame;
    const uint64_t version = heap_version();
    renew(last_works, version);
    if (own_last_work && own_last_work != last_works)
        renew(own_last_work, version);
}

static void keep(const uintptr_t *words, size_t word_count, size_t size)
{
    LastWork *last = own_last_work;
    const size_t count = atomic_load_explicit(&last->freed_count, memory_order_relaxed);
    atomic_store_explicit(&last->freed_count, count + 1, memory_order_relaxed);
    const size_t index = count & (last->freed_room - 1), second = word_count > 1;
    const uintptr_t *const end = words + word_count - 1;
    last->freed[index] =
        (FreedBlock){{~words[0], ~words[second], ~*(end - second), ~*end}, ~(uintptr_t)words, size};
    if (index == last->freed_touched &&
        ++last->freed_touched * sizeof(FreedBlock) % SMALLEST_PAGE < sizeof(FreedBlock))
        kept_resident += SMALLEST_PAGE;
}

/* The allocator may give a large block's pages back, so its pointers are kept in its place. A page
 * without any holds data, and the reading ends there. */
SELDOM static void keep_pointers(char *block, size_t size)
{
    uintptr_t *const page = own_last_work->page;
    bool has_pointers = true;
    for (size_t at = 0; at < size && has_pointers; at += SMALLEST_PAGE) {
        const size_t length = size - at < SMALLEST_PAGE ? size - at : SMALLEST_PAGE;
        const size_t count =
            read_words((struct iovec){page, length}, &(struct iovec){block + at, length}, 1);
        has_pointers = false;
        for (size_t i = 0; i < count; i += END_WORDS) {
            bool any = false;
            for (size_t k = i; k < i + END_WORDS; k++)
                any |= blocks_start_near(page[k]);
            if (any)
                keep(page + i, END_WORDS, 0);
            has_pointers |= any;
        }
    }
    explicit_bzero(page, SMALLEST_PAGE); /* or the search would reach those blocks */
}

void last_work_note_freed(void *block, size_t size)
{
    if (thread_place != IN_APPLICATION)
        return;
    if (!atomic_load_explicit(&has_freed, memory_order_relaxed))
        has_freed = true;
    if (!own_last_work || size < sizeof(uintptr_t))
        return;
    if (size < SMALLEST_PAGE)
        keep(block, size / sizeof(uintptr_t), size);
    else
        keep_pointers(block, size);
}

/* Threads that share a job do not end together, so any counts that worked in the second half. */
void last_work_search(Search *search)
{
    for (const LastWork *last = last_works; last < last_works + KEPT_THREADS; last++) {
        if (2 * last->work < record->work)
            continue;
        for (size_t i = 0; i < last->stack_count; i++)
            search_follow(search, ~last->stack[i]);
        for (size_t i = 0; i < last->freed_count && i < last->freed_room; i++) {
            const FreedBlock *block = &last->freed[i];
            for (size_t k = 0; k < END_WORDS; k++)
                search_follow(search, ~block->ends[k]);
            search_words(search, ~block->address, ~block->address + block->size);
        }
    }
}

int64_t last_work_resident(void)
{
    return kept_resident;
}
