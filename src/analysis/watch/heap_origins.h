/* Judges a place that allocates heap blocks. Nothing shows whether a block is used again, so only
 * its curve and its frames can tell. */
#ifndef ANALYSIS_WATCH_HEAP_ORIGINS_H
#define ANALYSIS_WATCH_HEAP_ORIGINS_H

#include "model/result.h"

typedef enum {
    TREND_NONE,
    TREND_RUNTIME, /* it rises, but no more than a language runtime's own caches do */
    TREND_RISING,  /* late in the loop; a leak if its part of the heap is one */
    TREND_STEADY,  /* throughout the loop, so that it is a leak however noisy the rest is */
    TREND_APART,   /* a leak in an earlier phase, or after the last call */
} HeapTrend;

typedef struct {
    HeapTrend trend;
    double bytes; /* per iteration, as is the next */
    double blocks;
    double gained; /* bytes in all */
} HeapGrowth;

HeapGrowth heap_origin_growth(const Origin *origin, const Result *result);

/* Whether an interpreter or a virtual machine allocates its blocks. */
bool heap_origin_is_runtimes(const Origin *origin);

#endif
