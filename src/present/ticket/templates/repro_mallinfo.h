#include "repro.h"

#include <malloc.h>

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

/* mallinfo2 sees nothing where another allocator stands in for glibc's. */
static inline struct mallinfo2 repro_mallinfo(struct clleak *t)
{
    void *volatile probe = malloc(1 << 16);
    const struct mallinfo2 with = mallinfo2();
    free(probe);
    clleak_require(t, with.uordblks + with.hblkhd >= 1 << 16, "malloc is not glibc's");
    return mallinfo2();
}
