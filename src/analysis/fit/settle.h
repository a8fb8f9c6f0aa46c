/* Where a curve came to follow a line of known slope, and at what level. */
#ifndef ANALYSIS_FIT_SETTLE_H
#define ANALYSIS_FIT_SETTLE_H

#include "analysis/fit/points.h"

typedef struct {
    double at;     /* in the points' own x; that of the first point if it always did */
    double level;  /* of the line, at the end of the run */
    double spread; /* how far the samples usually stray from it */
} Settled;

/* A departure of up to `play` is not counted, nor is one within the curve's noise. */
Settled settle(Points points, double slope, double play);

#endif
