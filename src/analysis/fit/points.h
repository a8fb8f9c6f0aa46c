/* The fit's working copy of a curve, and the arithmetic that its parts share. */
#ifndef ANALYSIS_FIT_POINTS_H
#define ANALYSIS_FIT_POINTS_H

#include "analysis/fit/fit.h"
#include "analysis/fit/thresholds.h"

#include <glib.h>

/* Where these begin, as shares of the run. */
#define SECOND_QUARTER 0.25
#define SECOND_HALF 0.5
#define LAST_QUARTER 0.75

typedef struct {
    double *x; /* iterations since the first sample */
    double *y;
    size_t count;
    double span;    /* of the whole run, also in a part of it or a filtered copy */
    double epsilon; /* a difference in y up to this is rounding error */
} Points;

/* All samples but the first, which only shows the cost of starting, with y counted from the last.
 * A very long series is thinned. */
Points points_of(Series series);
/* Empty, with room for `room` points of the same run. */
Points points_new(Points other, size_t room);
/* A copy, less a line of this slope. */
Points points_minus_line(Points points, double slope);
void points_append(Points *points, double x, double y);
void points_clear(Points *points);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Points, points_clear)

/* The points from `first` to before `end`. The slice owns nothing. */
Points points_slice(Points points, size_t first, size_t end);
/* The points between two fractions of the run. The part owns nothing. */
Points points_part(Points points, double from, double to);
/* All but the first STARTUP_SHARE of the points. It owns nothing. */
Points points_after_startup(Points points);
/* The second half of the run, or the last MIN_WINDOW points if that is more. It owns nothing. */
Points points_second_half(Points points);

/* How far point `i` lies above a line of this slope through the point before it. */
double points_jump(Points points, size_t i, double slope);
/* The median size of those jumps, up or down. */
double points_median_jump(Points points, double slope);
double points_median_slope(Points points);
/* The furthest that the curve gets below (-1) or above (+1) an earlier point. */
double points_swing(Points points, int direction);

/* The value with that many others below it, or that share of them. Both reorder the values. */
double nth_smallest(double *values, size_t count, size_t rank);
double quantile(double *values, size_t count, double share);

#endif
