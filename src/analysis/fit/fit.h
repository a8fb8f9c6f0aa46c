/* Numbers in, verdict out. docs/method.md states the rule. */
#ifndef ANALYSIS_FIT_FIT_H
#define ANALYSIS_FIT_FIT_H

#include "model/fit.h"

#include <stdbool.h>
#include <stdint.h>

/* Fewer cannot show a slope in each half of the run. */
enum { FEWEST_SAMPLES = 10 };

Fit fit_series(Series series);

/* The fit of a curve whose run ended because it had used that up, and so cannot be longer: a leak
 * also where it rose at every step after the first. */
Fit fit_exhausted(const Curve *curve);

/* The inconclusive fit of a curve that looks like a leak, but may have another reason to rise. */
Fit fit_doubt_leak(const Curve *curve);

/* How far it gets above its second sample. The first only shows the cost of starting. */
double highest_gain(Series series);

/* Whether the growth of `effect` is no more than `cause` accounts for. Both count bytes. */
bool fit_follows(const Curve *effect, const Curve *cause);

/* Inconclusive, or a leak with wide bounds: a dozen random losses, or a slope barely clear of
 * the noise. */
bool fit_is_weak(const Fit *fit);

/* The fit of a weak curve that is taken not to leak, with a bound that covers the growth seen.
 * One with too few samples stays as it is. */
Fit fit_clear_leak(const Curve *curve);

/* Adaptive length: the iteration at which to check next, or 0 when these curves, sampled for
 * `done` iterations in `seconds`, need no more. The first call has done == 0 and no curves. */
uint64_t fit_next_look(const Curve *curves, size_t count, uint64_t done, double seconds);

#endif
