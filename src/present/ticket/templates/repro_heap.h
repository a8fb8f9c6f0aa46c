#include "repro_mallinfo.h"

static inline long long repro_heap(struct clleak *t)
{
    const struct mallinfo2 info = repro_mallinfo(t);
    return (long long)info.uordblks + (long long)info.hblkhd;
}
