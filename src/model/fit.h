/* A curve, and what the fit says of it. */
#ifndef MODEL_FIT_H
#define MODEL_FIT_H

#include <stddef.h>

/* From best to worst. */
typedef enum { GROWTH_FLAT, GROWTH_ONE_TIME, GROWTH_INCONCLUSIVE, GROWTH_LEAK } Growth;

typedef enum {
    SHAPE_UNKNOWN,
    /* No leak. */
    SHAPE_FLAT,
    SHAPE_NOISY,
    SHAPE_SHRINKING,
    SHAPE_STEP,
    SHAPE_PLATEAU,
    SHAPE_SAWTOOTH,
    /* Still growing. */
    SHAPE_SLOWING,
    SHAPE_LINEAR,
    SHAPE_STAIRS,
    SHAPE_SPARSE,
    SHAPE_DOUBLING,
    SHAPE_LATE_ONSET,
    SHAPE_ACCELERATING,
} Shape;

/* Finite values y, sampled at strictly increasing, not necessarily evenly spaced, iterations x. */
typedef struct {
    const double *x;
    const double *y;
    size_t count;
} Series;

/* Rates are per iteration. A figure that does not apply is NAN. */
typedef struct {
    Growth verdict;
    Shape shape;
    double rate;        /* long-run growth: 0 without a leak, NAN where inconclusive */
    double steady_rate; /* the part of the rate that comes with every iteration */
    double rate_low;
    double rate_high;  /* without a leak, the largest one that could still hide */
    double one_time;   /* growth from the first sample that the rate does not explain */
    double settled_at; /* the iteration from which the curve follows the fit */
    double end_level;  /* the fitted line's value at the last sample; its slope is the rate */
    double needs;      /* where inconclusive, about how many iterations would tell */
} Fit;

typedef struct {
    Series series;
    Fit fit;
    double negligible; /* so much growth is not worth a longer run */
} Curve;

#endif
