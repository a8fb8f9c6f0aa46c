/* Containers that grow by a factor when they are full: each step is larger than the last, and
 * comes after a longer wait. */
#ifndef ANALYSIS_FIT_DOUBLING_H
#define ANALYSIS_FIT_DOUBLING_H

#include "analysis/fit/points.h"

/* The memory that they hold per iteration, just before a step and just after; 0 without any. */
typedef struct {
    double rate_low;
    double rate_high;
    bool suspected; /* another one is a step short of MIN_DOUBLINGS */
} Doubling;

/* Finds those that are still growing, and takes their steps out of the curve. */
Doubling doubling_remove(Points *points);

#endif
