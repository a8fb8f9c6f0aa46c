/* The process's malloc and its relatives. Each passes the call on to the allocator, and keeps
 * account of the block. */
#include "target/recorder/recorder.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

/* `site` is 0 for a new block. */
static void *enter(void *block, size_t size, HeapSiteId site, const void *caller)
{
    if (block && block_is_taken)
        block_is_taken(block, caller);
    if (block && atomic_load_explicit(&blocks_are_followed, memory_order_relaxed))
        blocks_enter((Block){(uintptr_t)block, allocator_counted_size(block, size),
                             site ? site : heap_site_find(size, caller)});
    return block;
}

/* glibc rounds an alignment up to a power of two. */
static void *take_aligned(size_t alignment, size_t size, const void *caller)
{
    size_t power = sizeof(void *);
    while (power != 0 && power < alignment)
        power *= 2;
    if (power != 0)
        return enter(allocator_take(size, power, false), size, 0, caller);
    errno = EINVAL;
    return NULL;
}

/* A block leaves the account before it is freed, or another thread could get its address first.
 * It stays with its site, so that a container grows in one place. */
static void *resize(void *block, size_t size, const void *caller)
{
    if (!block)
        return enter(allocator_take(size, 0, false), size, 0, caller);
    const Block old = blocks_take_out(block);
    void *moved = allocator_resize(block, size);
    if (!moved && size > 0 && old.site)
        blocks_enter(old);
    return enter(moved, size, old.site, caller);
}

static size_t product_or_too_much(size_t count, size_t size)
{
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

#define CALLER __builtin_return_address(0)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED __attribute__((flatten)) void *malloc(size_t size)
{
    return enter(allocator_take(size, 0, false), size, 0, CALLER);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    const size_t total = product_or_too_much(count, size);
    return enter(allocator_take(total, 0, true), total, 0, CALLER);
}

EXPORTED __attribute__((flatten)) void free(void *block)
{
    if (!block)
        return;
    last_work_note_freed(block, blocks_take_out(block).size);
    allocator_free(block);
}

/* These are C23's, and older headers do not declare them. */
EXPORTED void free_sized(void *block, size_t size);
EXPORTED void free_aligned_sized(void *block, size_t alignment, size_t size);

void free_sized(void *block, __attribute__((unused)) size_t size)
{
    free(block);
}

void free_aligned_sized(void *block, __attribute__((unused)) size_t alignment,
                        __attribute__((unused)) size_t size)
{
    free(block);
}

EXPORTED void *realloc(void *block, size_t size)
{
    return resize(block, size, CALLER);
}

EXPORTED void *reallocarray(void *block, size_t count, size_t size)
{
    return resize(block, product_or_too_much(count, size), CALLER);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *made = take_aligned(alignment, size, CALLER);
    if (made)
        *block = made;
    return made ? 0 : ENOMEM;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return take_aligned(alignment, size, CALLER);
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    return take_aligned(alignment, size, CALLER);
}

EXPORTED void *valloc(size_t size)
{
    return take_aligned((size_t)getpagesize(), size, CALLER);
}

EXPORTED void *pvalloc(size_t size)
{
    const size_t page = (size_t)getpagesize();
    return take_aligned(page, product_or_too_much(size / page + (size % page > 0), page), CALLER);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
