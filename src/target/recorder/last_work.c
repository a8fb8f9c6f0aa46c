/* Keeps what the main thread pointed to at the program's last work: its stack, and the blocks that
 * it has freed since. Both are gone when the search for lost blocks runs. Words are kept inverted,
 * so that they are no pointers to that search. */
#include "target/recorder/recorder.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    STACK_WORDS = 32 << 10,
    FREED_BLOCKS = 1 << 18,
    SMALLEST_PAGE = 4096,
    ASSUMED_DEPTH = 32 << 10, /* in bytes, until the main thread has made a call */
    DEEPEST_STACK = 64 << 20, /* a frame that lies further off is on a coroutine's stack */
};

static THREAD_LOCAL bool is_main_thread;
static char *stack_end;
static _Atomic(char *) stack_start;
static _Atomic uint64_t noted_work;
static atomic_bool is_copying, has_freed;
static int64_t copied_at_heap;
static uintptr_t stack_words[STACK_WORDS];
static size_t stack_count;
static FreedBlock freed[FREED_BLOCKS];
static THREAD_LOCAL size_t freed_count;
static _Atomic size_t last_touched;

void last_work_open(char **arguments)
{
    is_main_thread = true;
    stack_end = (char *)arguments;
    stack_start = stack_end - ASSUMED_DEPTH;
}

/* The kernel does the reading, since a program may have guard pages in its stack or in a block.
 * Returns how many words it has read. */
static size_t read_words(struct iovec to, const struct iovec *parts, size_t part_count)
{
    const int saved_errno = errno;
    const ssize_t size = process_vm_readv(getpid(), &to, 1, parts, part_count, 0);
    errno = saved_errno;
    return size > 0 ? (size_t)size / sizeof(uintptr_t) : 0;
}

/* Of a deep stack it copies both ends, since a large array lies in the middle. */
static void copy_stack(void)
{
    char *const start = stack_start;
    const size_t depth = (size_t)(stack_end - start), room = sizeof stack_words;
    const size_t half = (depth < room ? depth : room) / sizeof(uintptr_t[2]) * sizeof(uintptr_t);
    const struct iovec ends[] = {{stack_end - half, half}, {start, half}};
    stack_count = read_words((struct iovec){stack_words, room}, ends, 2);
    for (size_t i = 0; i < stack_count; i++)
        stack_words[i] = ~stack_words[i];
}

/* While the application's heap stays as it is, the last copy has all the pointers. */
void last_work_note(void)
{
    if (!record || record->work == noted_work)
        return;
    noted_work = record->work;
    char *const frame = __builtin_frame_address(0);
    if (is_main_thread && (uintptr_t)stack_end - (uintptr_t)frame < DEEPEST_STACK)
        stack_start = frame;
    freed_count = 0;
    if (atomic_exchange(&is_copying, true))
        return;
    const int64_t heap = heap_sites_total().application;
    if (atomic_exchange(&has_freed, false) || heap != copied_at_heap)
        copy_stack();
    copied_at_heap = heap;
    is_copying = false;
}

static void keep(const uintptr_t words[2], const void *block, size_t size)
{
    const size_t index = freed_count++ % FREED_BLOCKS;
    freed[index] = (FreedBlock){{~words[0], ~words[1]}, ~(uintptr_t)block, size};
    if (index > last_touched)
        last_touched = index;
}

/* The allocator may give a large block's pages back, so its pointers are kept in its place. A page
 * without any holds data, and the reading ends there. */
SELDOM static void keep_pointers(char *block, size_t size)
{
    static uintptr_t page[SMALLEST_PAGE / sizeof(uintptr_t)];
    for (size_t at = 0; at < size; at += sizeof page) {
        const size_t before = freed_count;
        const size_t count = read_words((struct iovec){page, sizeof page},
                                        &(struct iovec){block + at, size - at}, 1);
        for (size_t i = 0; i < count; i += 2)
            if (blocks_start_near(page[i]) || blocks_start_near(page[i + 1]))
                keep(page + i, NULL, 0);
        if (freed_count == before)
            return;
        explicit_bzero(page, sizeof page); /* or the search would reach those blocks */
    }
}

void last_work_note_freed(void *block, size_t size)
{
    if (thread_place != IN_APPLICATION)
        return;
    if (!atomic_load_explicit(&has_freed, memory_order_relaxed))
        has_freed = true;
    const uintptr_t *words = block;
    if (!is_main_thread || size < sizeof *words)
        return;
    if (size < SMALLEST_PAGE)
        keep((uintptr_t[]){words[0], size < 2 * sizeof *words ? 0 : words[1]}, block, size);
    else
        keep_pointers(block, size);
}

bool last_work_word(size_t index, uintptr_t *word)
{
    *word = ~stack_words[index % STACK_WORDS];
    return index < stack_count;
}

bool last_work_freed(size_t index, FreedBlock *block)
{
    const FreedBlock *kept = &freed[index % FREED_BLOCKS];
    *block = (FreedBlock){{~kept->words[0], ~kept->words[1]}, ~kept->address, kept->size};
    return index < freed_count && index < FREED_BLOCKS;
}

int64_t last_work_resident(void)
{
    return (int64_t)(last_touched * sizeof *freed / SMALLEST_PAGE * SMALLEST_PAGE);
}
