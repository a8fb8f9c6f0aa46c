#include "repro_status.h"

#include <malloc.h>

static inline long long repro_rss(struct clleak *t)
{
    malloc_trim(0);
    return repro_status(t, "VmRSS:") * 1024;
}
