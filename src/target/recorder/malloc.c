#include "target/recorder/malloc.h"

#include <dlfcn.h>
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

bool malloc_is_replaced(void)
{
    Dl_info used, own;
    return dladdr(dlsym(RTLD_DEFAULT, "malloc"), &used) && dladdr(&thread_places_are_known, &own) &&
           used.dli_fbase != own.dli_fbase;
}

static void *checked(void *block)
{
    if (!block)
        errno = ENOMEM;
    return block;
}

static void *allocate(size_t size, int flags, const void *caller)
{
    return checked(block_allocate(size ? size : 1, flags, caller));
}

static void *allocate_aligned(size_t alignment, size_t size, const void *caller)
{
    if (alignment == 0 || (alignment & (alignment - 1)) != 0) {
        errno = EINVAL;
        return NULL;
    }
    return allocate(size, MALLOCX_ALIGN(alignment), caller);
}

#define CALLER __builtin_return_address(0)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED void *malloc(size_t size)
{
    return allocate(size, 0, CALLER);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return checked(NULL);
    return allocate(total, MALLOCX_ZERO, CALLER);
}

EXPORTED void free(void *block)
{
    if (block)
        block_free(block);
}

EXPORTED void *realloc(void *block, size_t size)
{
    if (!block)
        return allocate(size, 0, CALLER);
    if (size > 0)
        return checked(block_resize(block, size, CALLER));
    block_free(block);
    return NULL;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    void *made = alignment < sizeof(void *) ? allocate_aligned(0, size, CALLER)
                                            : allocate_aligned(alignment, size, CALLER);
    if (!made)
        return errno;
    *block = made;
    return 0;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate_aligned(alignment, size, CALLER);
}

/* glibc rounds this one's alignment up to a power of two. */
EXPORTED void *memalign(size_t alignment, size_t size)
{
    size_t power = 1;
    while (power != 0 && power < alignment)
        power *= 2;
    return allocate_aligned(power, size, CALLER);
}

EXPORTED void *valloc(size_t size)
{
    return allocate_aligned((size_t)getpagesize(), size, CALLER);
}

/* A block that is aligned to a page fills its pages. */
EXPORTED void *pvalloc(size_t size)
{
    return allocate_aligned((size_t)getpagesize(), size, CALLER);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
