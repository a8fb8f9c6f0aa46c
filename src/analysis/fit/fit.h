/* Numbers in, verdict out. docs/method.md states the rule. */
#ifndef ANALYSIS_FIT_FIT_H
#define ANALYSIS_FIT_FIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

Fit fit_series(Series series);

/* For a run that ended because it had used something up. As fit_series, but that too few samples
 * are a leak if each is above the one before: no longer run is to be had. */
Fit fit_exhausted(Series series);

typedef struct {
    Series series;
    Fit fit;
} Curve;

/* Whether the growth of `effect` is no more than `cause` accounts for. Both count bytes. */
bool fit_follows(const Curve *effect, const Curve *cause);

/* Inconclusive, or a leak that rests on little: a dozen random rises, or a slope barely clear of
 * the noise. */
bool fit_is_weak(const Fit *fit);

/* Gives a weak curve the benefit of the doubt: no leak, with a bound that covers the growth seen.
 * One with too few samples stays as it is. */
Fit fit_acquit(const Curve *curve);

/* Adaptive length: the iteration at which to look next, or 0 when these curves, sampled for
 * `done` iterations in `seconds`, have told enough. The first call has done == 0 and no curves. */
uint64_t fit_next_look(const Curve *curves, size_t count, uint64_t done, double seconds);

#endif
