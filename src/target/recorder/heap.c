#include "target/recorder/heap.h"

#include "target/recorder/malloc.h"

#include <jemalloc/jemalloc.h>
#include <string.h>

bool (*heap_holds_back)(void *block);

_Atomic(const HeapListener *) heap_listener;

static _Atomic(Ledger *) blocks;

void heap_keep_ledger(Ledger *ledger)
{
    blocks = ledger;
}

void *block_allocate(size_t size, int flags, const void *caller)
{
    Ledger *ledger = blocks;
    const HeapListener *listener = heap_listener;
    void *block = mallocx(size, flags);
    if (block && ledger)
        ledger_add(ledger, block, sallocx(block, 0), thread_place, (ObjectType)0);
    if (block && listener)
        listener->allocated(block, sallocx(block, 0), caller);
    return block;
}

static void leave(const void *block)
{
    Ledger *ledger = blocks;
    const HeapListener *listener = heap_listener;
    if (ledger)
        ledger_remove(ledger, block);
    if (listener)
        listener->freed(block);
}

/* A block leaves the ledger before it is freed, or another thread could get its address first. So
 * a traced block is moved here, where a failure is known while it still lives. */
void *block_resize(void *block, size_t size, const void *caller)
{
    if (!blocks && !heap_listener)
        return rallocx(block, size, 0);
    const size_t old_size = sallocx(block, 0);
    if (nallocx(size, 0) == old_size)
        return block;
    void *moved = block_allocate(size, 0, caller);
    if (moved) {
        memcpy(moved, block, size < old_size ? size : old_size);
        leave(block);
        dallocx(block, 0);
    }
    return moved;
}

void block_free(void *block)
{
    leave(block);
    if (!heap_holds_back || !heap_holds_back(block))
        dallocx(block, 0);
}
