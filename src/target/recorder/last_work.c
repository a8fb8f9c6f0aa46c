/* Keeps what the main thread pointed to at the program's last work: its stack, and the blocks that
 * it has freed since. By the search for lost blocks both are gone. Addresses are kept inverted, so
 * that they are no pointers to that search. */
#include "target/recorder/recorder.h"

enum {
    WORDS = 4096,
    FREED_BLOCKS = 4096,
    DEEPEST_STACK = 64 << 20, /* a frame that lies further off is on a coroutine's stack */
};

static THREAD_LOCAL const volatile uintptr_t *stack_end; /* NULL on all other threads */
static uint64_t noted_work;
static uintptr_t words[WORDS];
static Block freed[FREED_BLOCKS];
static size_t word_count, freed_count;

void last_work_open(char *const *arguments)
{
    stack_end = (const uintptr_t *)arguments;
}

/* Of a deep stack it keeps both ends, since a large array lies in the middle. */
void last_work_note(void)
{
    const volatile uintptr_t *inner = __builtin_frame_address(0), *outer = stack_end;
    if ((uintptr_t)outer - (uintptr_t)inner > DEEPEST_STACK || !record ||
        record->work == noted_work)
        return;
    noted_work = record->work;
    freed_count = 0;
    for (word_count = 0; word_count < WORDS && inner < outer;) {
        words[word_count++] = ~*inner++;
        words[word_count++] = ~*--outer;
    }
}

void last_work_note_freed(Block block)
{
    if (stack_end && thread_place == IN_APPLICATION)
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
