/* A watched program keeps the allocator that it would have had. */
#include "target/preload/preload.h"
#include "target/probe/probe.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    __typeof__(&malloc) malloc;
    __typeof__(&calloc) calloc;
    __typeof__(&realloc) realloc;
    __typeof__(&memalign) memalign;
    __typeof__(&free) free;
} next;

/* The fields of glibc's struct mallinfo2, which came with version 2.33. */
typedef struct {
    size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
} GlibcHeap;
static GlibcHeap (*read_glibc_heap)(void);

static bool are_in_one_library(const void *one, const void *other)
{
    Dl_info a, b;
    return dladdr(one, &a) && dladdr(other, &b) && a.dli_fbase == b.dli_fbase;
}

static bool is_glibcs(void)
{
    return are_in_one_library((void *)next.malloc, gnu_get_libc_version());
}

/* The first malloc comes before any constructor. An older dlsym allocates, and copes with NULL. */
SELDOM static bool find_next(void)
{
    static bool finding;
    if (finding)
        return false;
    finding = true;
    next.calloc = (__typeof__(next.calloc))dlsym(RTLD_NEXT, "calloc");
    next.realloc = (__typeof__(next.realloc))dlsym(RTLD_NEXT, "realloc");
    next.memalign = (__typeof__(next.memalign))dlsym(RTLD_NEXT, "memalign");
    next.free = (__typeof__(next.free))dlsym(RTLD_NEXT, "free");
    next.malloc = (__typeof__(next.malloc))dlsym(RTLD_NEXT, "malloc");
    allocator_grain_bits += is_glibcs(); /* its blocks are aligned to 16 bytes */
    blocks_are_followed = true;
    return true;
}

void *allocator_take(size_t size, size_t alignment, bool zeroed)
{
    if (!next.malloc && !find_next())
        return NULL;
    return alignment ? next.memalign(alignment, size)
           : zeroed  ? next.calloc(1, size)
                     : next.malloc(size);
}

void *allocator_resize(void *block, size_t size)
{
    return next.malloc || find_next() ? next.realloc(block, size) : NULL;
}

void allocator_free(void *block)
{
    if (next.malloc || find_next())
        next.free(block);
}

size_t allocator_counted_size(__attribute__((unused)) const void *block, size_t size)
{
    return size;
}

/* strndup allocates inside libc, a shared library, as a driver's calls to malloc do. */
static bool sees_heap(void)
{
    char *(*volatile duplicate)(const char *, size_t) = strndup;
    char *block = duplicate("", 0);
    const bool seen = blocks_take_out(block).site;
    free(block);
    return seen;
}

static bool has_own_operator_new;

__attribute__((constructor)) static void look_at_allocator(void)
{
    if (!sees_heap())
        return;
    if (is_glibcs()) {
        libc_redirect_allocators();
        read_glibc_heap = (GlibcHeap(*)(void))dlsym(RTLD_NEXT, "mallinfo2");
    } else {
        has_own_operator_new =
            are_in_one_library((void *)next.malloc, dlsym(RTLD_DEFAULT, "_Znwm"));
    }
    dlerror();
}

void allocator_describe(void)
{
    record->sees_heap = sees_heap();
    snprintf(record->heap_problem, RECORD_TEXT, "%s",
             !record->sees_heap ? "the program has an allocator of its own"
             : has_own_operator_new
                 ? "the program's allocator has an operator new of its own. With "
                   "libstdc++.so.6 first in LD_PRELOAD, that is measured too"
                 : "");
}

int64_t allocator_address_space(void)
{
    const GlibcHeap heap = read_glibc_heap ? read_glibc_heap() : (GlibcHeap){0};
    return (int64_t)(heap.arena + heap.hblkhd);
}

/* glibc's heaps are the one that brk moves, and for other arenas nameless mappings that start at a
 * multiple of their largest size. */
static void add_resident_heap(Mapping mapping, void *bytes)
{
    enum { ARENA_ALIGNMENT = sizeof(long) > 4 ? 64 << 20 : 1 << 20, PAGES_AT_ONCE = 4096 };
    const uintptr_t start = mapping.start, end = mapping.end, page = (uintptr_t)getpagesize();
    if (mapping.is_shared ||
        (*mapping.path ? strcmp(mapping.path, "[heap]") != 0 : start % ARENA_ALIGNMENT != 0))
        return;
    unsigned char resident[PAGES_AT_ONCE];
    for (uintptr_t at = start; at < end; at += PAGES_AT_ONCE * page) {
        const size_t pages = (end - at) / page < PAGES_AT_ONCE ? (end - at) / page : PAGES_AT_ONCE;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (mincore((void *)at, pages * page, resident) != 0)
            return;
        for (size_t i = 0; i < pages; i++)
            *(int64_t *)bytes += (resident[i] & 1) * (int64_t)page;
    }
}

/* glibc counts a free chunk whether or not malloc_trim has given its pages back. */
int64_t allocator_keeps(void)
{
    if (!read_glibc_heap)
        return 0;
    int64_t resident = 0;
    procfs_each_mapping(add_resident_heap, &resident);
    const GlibcHeap heap = read_glibc_heap();
    return (resident < (int64_t)heap.arena ? resident : (int64_t)heap.arena) -
           (int64_t)heap.uordblks;
}
