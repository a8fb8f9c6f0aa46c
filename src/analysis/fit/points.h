/* The fit's working copy of a curve, and the arithmetic that its parts share. */
#ifndef ANALYSIS_FIT_POINTS_H
#define ANALYSIS_FIT_POINTS_H

#include "analysis/fit/fit.h"

#include <glib.h>

typedef struct {
    double *x; /* iterations since the first sample */
    double *y;
    size_t count;
    double span; /* of the whole run, also in a part or a view of it */
    double tiny; /* a difference in y up to this is rounding error */
} Points;

/* All samples but the first, which only shows the cost of starting, with y counted from the last.
 * A very long series is thinned. */
Points points_of(Series series);
/* Empty, with room for `room` points of the same run. */
Points points_like(Points other, size_t room);
/* A copy, less a line of this slope. */
Points points_tilted(Points points, double slope);
void points_append(Points *points, double x, double y);
void points_clear(Points *points);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Points, points_clear)

/* The points from `first` to before `end`. The slice owns nothing. */
Points points_slice(Points points, size_t first, size_t end);
/* The points between two fractions of the run. The part owns nothing. */
Points points_part(Points points, double from, double to);
/* All but the first sixteenth of the points, where one-time falls are common. It owns nothing. */
Points points_warm(Points points);
/* The second half of the run, or the last five points if that is more. It owns nothing. */
Points points_tail(Points points);

/* How far point `i` lies above a line of this slope through the point before it. */
double points_jump(Points points, size_t i, double slope);
/* The median size of those jumps, up or down. */
double points_usual_jump(Points points, double slope);
double points_median_slope(Points points);
/* The furthest that the curve gets below (-1) or above (+1) an earlier point. */
double points_swing(Points points, int direction);

/* The value with that share of the others below it. Reorders the values. */
double quantile(double *values, size_t count, double share);

#endif
