/* Growth that comes now and then: whether a curve's steps keep coming, and at what rate. */
#ifndef ANALYSIS_FIT_RECURRENCE_H
#define ANALYSIS_FIT_RECURRENCE_H

#include "analysis/fit/points.h"

typedef enum {
    STEPS_OVER,    /* none in the second half, or a single event */
    STEPS_STOPPED, /* they went on into the second half, and the next is long overdue */
    STEPS_PAUSED,  /* the next is overdue, but the pause is short beside the run */
    STEPS_FADING,  /* ever rarer or smaller */
    STEPS_FEW,     /* too few, or too recent, to tell */
    STEPS_RECUR,
} StepPattern;

typedef struct {
    StepPattern pattern;
    size_t count;       /* of steps in the whole run */
    double late_growth; /* the sum of those in the second half */
    bool faded;         /* the last quarter has one at most, or adds little beside the second */
    /* Only for STEPS_RECUR. */
    Shape
        shape; /* stairs, sparse, or linear where the steps are too small or close to tell apart */
    double rate;
    double rate_low;
    double rate_high;
} Recurrence;

Recurrence recurrence_of(Points points);

#endif
