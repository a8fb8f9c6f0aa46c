/* From where a curve follows a line of known slope, and at what level. */
#ifndef ANALYSIS_FIT_LEVEL_H
#define ANALYSIS_FIT_LEVEL_H

#include "analysis/fit/points.h"

typedef struct {
    double settled_at; /* in the points' own x; that of the first point if it always did */
    double end;        /* the line's value at the end of the run */
    double spread;     /* how far the samples usually stray from it */
} FinalLevel;

/* A departure of up to `tolerance` is not counted, nor is one within the curve's noise. */
FinalLevel final_level(Points points, double slope, double tolerance);

#endif
