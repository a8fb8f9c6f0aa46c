#include "target/worker/worker.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/types.h>

/* jemalloc asks for more each time, and keeps what it has, so it makes about a hundred calls. */
enum { MOST_CALLS = 4096 };

static struct {
    uintptr_t start, end;
    bool mapped;
} calls[MOST_CALLS];
static atomic_size_t call_count;

static void remember(const void *address, size_t length, bool mapped)
{
    const size_t index = call_count++;
    if (index >= MOST_CALLS)
        return;
    /* Inverted, so that these are not taken for pointers to the first block of a mapping. */
    calls[index].start = ~(uintptr_t)address;
    calls[index].end = ~((uintptr_t)address + length);
    calls[index].mapped = mapped;
}

/* jemalloc calls mmap, and with 64-bit offsets our own code calls mmap64.
 * NOLINTBEGIN(*-reserved-identifier, cert-dcl*) */
__typeof__(mmap64) __real_mmap64, __wrap_mmap64;
__typeof__(munmap) __real_munmap, __wrap_munmap;
void *__wrap_mmap(void *wanted, size_t length, int protection, int flags, int file, long offset);

void *__wrap_mmap64(void *wanted, size_t length, int protection, int flags, int file,
                    off64_t offset)
{
    void *address = __real_mmap64(wanted, length, protection, flags, file, offset);
    if (address != MAP_FAILED && !wanted && !(flags & MAP_SHARED))
        remember(address, length, true);
    return address;
}

void *__wrap_mmap(void *wanted, size_t length, int protection, int flags, int file, long offset)
{
    return __wrap_mmap64(wanted, length, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t length)
{
    remember(address, length, false);
    return __real_munmap(address, length);
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*) */

bool own_mappings_are_known(void)
{
    return call_count <= MOST_CALLS;
}

bool own_mappings_hold(uintptr_t address)
{
    const size_t count = call_count;
    for (size_t i = count < MOST_CALLS ? count : MOST_CALLS; i-- > 0;)
        if (address >= ~calls[i].start && address < ~calls[i].end)
            return calls[i].mapped;
    return false;
}
