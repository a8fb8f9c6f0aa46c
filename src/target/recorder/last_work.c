/* Keeps what the main thread pointed to at the program's last work: its stack, and the blocks that
 * it has freed since. Both are gone when the search for lost blocks runs. Addresses are kept
 * inverted, so that they are no pointers to that search. */
#include "target/recorder/recorder.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    WORDS = 32 << 10,
    FREED_BLOCKS = 4096,
    ASSUMED_DEPTH = 32 << 10, /* in bytes, until the main thread has made a call */
    DEEPEST_STACK = 64 << 20, /* a frame that lies further off is on a coroutine's stack */
};

static THREAD_LOCAL bool is_main_thread;
static char *stack_end;
static _Atomic(char *) stack_start;
static _Atomic uint64_t noted_work;
static atomic_bool is_copying, has_freed;
static int64_t copied_at_heap;
static uintptr_t words[WORDS];
static Block freed[FREED_BLOCKS];
static size_t word_count;
static THREAD_LOCAL size_t freed_count;

void last_work_open(char **arguments)
{
    is_main_thread = true;
    stack_end = (char *)arguments;
    stack_start = stack_end - ASSUMED_DEPTH;
}

/* Of a deep stack it copies both ends, since a large array lies in the middle. The kernel does the
 * reading, since a program may have guard pages there. */
static void copy_stack(void)
{
    char *const start = stack_start;
    const size_t depth = (size_t)(stack_end - start);
    const size_t half =
        (depth < sizeof words ? depth : sizeof words) / sizeof(uintptr_t[2]) * sizeof(uintptr_t);
    const struct iovec ends[] = {{stack_end - half, half}, {start, half}};
    const int saved_errno = errno;
    const ssize_t size =
        process_vm_readv(getpid(), &(struct iovec){words, sizeof words}, 1, ends, 2, 0);
    errno = saved_errno;
    word_count = size > 0 ? (size_t)size / sizeof *words : 0;
    for (size_t i = 0; i < word_count; i++)
        words[i] = ~words[i];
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

void last_work_note_freed(Block block)
{
    if (thread_place != IN_APPLICATION)
        return;
    if (!atomic_load_explicit(&has_freed, memory_order_relaxed))
        has_freed = true;
    if (is_main_thread)
        freed[freed_count++ % FREED_BLOCKS] = (Block){~block.address, block.size, block.site};
}

bool last_work_word(size_t index, uintptr_t *word)
{
    *word = ~words[index % WORDS];
    return index < word_count;
}

bool last_work_freed(size_t index, Block *block)
{
    *block = freed[index % FREED_BLOCKS];
    block->address = ~block->address;
    return index < freed_count && index < FREED_BLOCKS;
}
