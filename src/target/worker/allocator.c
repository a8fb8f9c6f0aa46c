/* A worker's heap is jemalloc's. */
#include "target/recorder/recorder.h"
#include "target/worker/quarantine.h"

#include <errno.h>
#include <jemalloc/jemalloc.h>

static void *checked(void *block)
{
    if (!block)
        errno = ENOMEM;
    return block;
}

void *allocator_take(size_t size, size_t alignment, bool zeroed)
{
    const int flags = (alignment ? MALLOCX_ALIGN(alignment) : 0) | (zeroed ? MALLOCX_ZERO : 0);
    return checked(mallocx(size ? size : 1, flags));
}

void *allocator_resize(void *block, size_t size)
{
    if (size == 0) {
        allocator_free(block);
        return NULL;
    }
    if (block_is_freed)
        block_is_freed(block);
    return checked(rallocx(block, size, 0));
}

void allocator_free(void *block)
{
    if (block_is_freed)
        block_is_freed(block);
    if (!quarantine_hold(block))
        dallocx(block, 0);
}

/* The heap's curve counts whole size classes, and the stacks have to add up to it. */
size_t allocator_counted_size(const void *block, __attribute__((unused)) size_t size)
{
    return sallocx(block, 0);
}
