#include "target/recorder/heap.h"

#include "target/recorder/trace.h"

#include <dlfcn.h>
#include <errno.h>
#include <jemalloc/jemalloc.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

_Thread_local CallId thread_place;
atomic_bool thread_places_are_known;
bool (*heap_holds_back)(void *block);

static unsigned driver_arena;
static atomic_int driver_flags;
static _Atomic(Ledger *) blocks;

bool heap_is_replaced(void)
{
    Dl_info used, own;
    return dladdr(dlsym(RTLD_DEFAULT, "malloc"), &used) && dladdr(&driver_arena, &own) &&
           used.dli_fbase != own.dli_fbase;
}

const char *heap_split(void)
{
    size_t size = sizeof driver_arena;
    if (!driver_flags && mallctl("arenas.create", &driver_arena, &size, NULL, 0) != 0)
        return "jemalloc cannot make another arena";
    driver_flags = MALLOCX_ARENA(driver_arena);
    return NULL;
}

static int64_t driver_bytes(const char *kind)
{
    char name[64];
    snprintf(name, sizeof name, "stats.arenas.%u.%s.allocated", driver_arena, kind);
    size_t bytes = 0;
    size_t size = sizeof bytes;
    mallctl(name, &bytes, &size, NULL, 0);
    return (int64_t)bytes;
}

int64_t heap_of_driver(void)
{
    return driver_bytes("small") + driver_bytes("large");
}

void heap_keep_ledger(Ledger *ledger)
{
    blocks = ledger;
}

static int arena_flags(void)
{
    return thread_place == IN_APPLICATION ? 0 : driver_flags;
}

/* The caller is often operator new or another wrapper. The depth of the stack tells most of their
 * callers apart; its low bits are the same on every thread. */
static void enter_by_caller(Ledger *ledger, const void *block, size_t bytes, const void *caller)
{
    enum { DEPTH_MASK = 0xfff, LARGE = 4096 };
    const uintptr_t depth = (uintptr_t)__builtin_frame_address(0) & DEPTH_MASK;
    uint32_t key = ledger_hash(thread_place, (uintptr_t)caller);
    key = ledger_hash(key, depth + (DEPTH_MASK + 1) * (bytes < LARGE ? bytes : LARGE));
    ledger_add(ledger, block, bytes, &(SiteKey){.key = key, .place = thread_place});
}

static void enter_by_stack(Ledger *ledger, const void *block, size_t bytes)
{
    Trace trace;
    trace_take(&trace);
    const uint32_t key = ledger_hash_trace(ledger_hash(0, thread_place), &trace);
    ledger_add(ledger, block, bytes, &(SiteKey){key, thread_place, .trace = &trace});
}

static void *enter(void *block, const void *caller)
{
    Ledger *ledger = blocks;
    if (!block)
        errno = ENOMEM;
    else if (ledger && ledger->bare)
        ledger_add(ledger, block, sallocx(block, 0), &(SiteKey){0});
    else if (ledger && ledger->plan.exact)
        enter_by_stack(ledger, block, sallocx(block, 0));
    else if (ledger)
        enter_by_caller(ledger, block, sallocx(block, 0), caller);
    return block;
}

static void leave(const void *block)
{
    Ledger *ledger = blocks;
    if (ledger)
        ledger_remove(ledger, block);
}

static void *allocate(size_t size, int flags, const void *caller)
{
    return enter(mallocx(size ? size : 1, flags | arena_flags()), caller);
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
        return enter(NULL, CALLER);
    return allocate(total, MALLOCX_ZERO, CALLER);
}

EXPORTED void free(void *block)
{
    if (!block)
        return;
    leave(block);
    if (!heap_holds_back || !heap_holds_back(block))
        dallocx(block, 0);
}

EXPORTED void *realloc(void *block, size_t size)
{
    if (!block)
        return allocate(size, 0, CALLER);
    leave(block);
    if (size == 0) {
        dallocx(block, 0);
        return NULL;
    }
    return enter(rallocx(block, size, arena_flags()), CALLER);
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
