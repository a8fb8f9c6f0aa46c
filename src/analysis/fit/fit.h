/* The fit says whether a curve is still rising, and how fast. docs/method.md states the rule. */
#ifndef ANALYSIS_FIT_FIT_H
#define ANALYSIS_FIT_FIT_H

#include "model/fit.h"

#include <stdbool.h>
#include <stdint.h>

/* series.c: simple measures of a series. */

double series_span(Series series);
/* The samples from this iteration on, of which there may be none. */
Series series_from(Series series, double iteration);
/* The value of the last sample at or before this iteration, or else of the first. */
double series_level_at(Series series, double iteration);
double series_highest(Series series);
/* How far the series gets above its second sample. The first only shows the cost of starting. */
double series_gain(Series series);
/* The mean growth per iteration in the second half. NAN for a single sample. */
double series_late_growth(Series series);
/* How often the series rises and does not fall back, after the first iteration. */
unsigned series_rises(Series series);

/* fit.c */

/* Fewer samples cannot show a slope in each half of the run. */
enum { FEWEST_SAMPLES = 10 };

Fit fit_series(Series series);

/* The fit of a curve whose run ended because it had used that up, and so cannot be longer: a leak
 * also where it rose at every step after the first. */
Fit fit_exhausted(const Curve *curve);

/* The inconclusive fit of a curve that looks like a leak, but may have another reason to rise. */
Fit fit_doubt_leak(const Curve *curve);

/* Whether the growth of `effect` is no more than `cause` accounts for. Both count bytes. */
bool fit_follows(const Curve *effect, const Curve *cause);

/* Whether it is inconclusive, or a leak with wide bounds: a dozen random losses, or a slope barely
 * clear of the noise. */
bool fit_is_weak(const Fit *fit);

/* The fit of a weak curve that is taken not to leak, with a bound that covers the growth seen.
 * A curve with too few samples keeps its fit. */
Fit fit_clear_leak(const Curve *curve);

/* stopping_rule.c */

/* The iteration at which to look at these curves again, or 0 when they need no more than the `done`
 * iterations that took `seconds`. The first call has done == 0 and no curves. */
uint64_t fit_next_look(const Curve *curves, size_t count, uint64_t done, double seconds);

/* floor.c: the curves of logs, which may hold a garbage collector and a program's end. */

typedef struct {
    Fit fit;
    bool teeth_grow;       /* above a floor that does not leak: the collector is taking more room */
    bool returns_to_start; /* it halves to its first value, as a program that is restarted does */
} FloorFit;

/* fit_series, corrected by the floor where the curve has large and sudden falls. */
FloorFit fit_by_floor(Series series);

/* The deepest fall after the first quarter, where it is a large one. Otherwise 0. */
double tooth_depth(Series series);

/* The series up to its peak, where the rest is a program freeing its memory and ending. */
Series series_before_cleanup(Series series);

/* Whether the series leaks, and then falls back to its start for most of the log. That may be the
 * end of a program, or only of its start-up. */
bool leaked_until_idle(Series series);

#endif
