#include "repro_status.h"

static inline long long repro_threads(struct clleak *t)
{
    return repro_status(t, "Threads:");
}
