/* Growth that comes now and then: the times at which a curve climbs clear of its own noise. */
#ifndef ANALYSIS_FIT_RISES_H
#define ANALYSIS_FIT_RISES_H

#include "analysis/fit/points.h"

typedef enum {
    RISES_OVER,    /* none in the second half, or one on its own */
    RISES_STOPPED, /* they went on into the second half, and are long overdue */
    RISES_PAUSED,  /* they are overdue, but only just */
    RISES_FADING,  /* ever rarer or smaller */
    RISES_FEW,     /* too few, or too recent, to tell */
    RISES_RECUR,
} RisesState;

typedef struct {
    RisesState state;
    size_t count; /* in the whole run */
    double late;  /* the growth that those of the second half add up to */
    bool faded;   /* the last quarter has one at most, or adds little beside the second */
    /* Where they recur. */
    Shape shape; /* stairs, sparse, or linear where they do not stand apart */
    double rate;
    double rate_low;
    double rate_high;
} Rises;

Rises rises_of(Points points);

#endif
