#include "repro_mallinfo.h"
#include "repro_status.h"

static inline long long repro_mapped(struct clleak *t)
{
    const long long all = repro_status(t, "VmSize:") * 1024;
    const struct mallinfo2 info = repro_mallinfo(t);
    return all - (long long)info.arena - (long long)info.hblkhd;
}
