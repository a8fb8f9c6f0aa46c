/* What the files of the fit share. */
#ifndef ANALYSIS_FIT_PARTS_H
#define ANALYSIS_FIT_PARTS_H

#include "analysis/fit/fit.h"
#include "analysis/fit/thresholds.h"

#include <glib.h>
#include <math.h>

/* points.c: the fit's working copy of a curve, and the filters that select from it. */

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

/* Room for three filters at each number of blocks, the troughs and the curve itself. */
enum { MAX_FILTERED = 32 };

/* A filter selects some of a curve's samples, to leave out one kind of disturbance. The curves go
 * from the finest, which is the curve itself, to the coarsest. */
typedef struct {
    Points curves[MAX_FILTERED];
    size_t count;
} FilteredCurves;

/* "Lowest" and the like are measured from a line of this slope. */
FilteredCurves filter_all(Points points, double slope);
void filtered_clear(FilteredCurves *filtered);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FilteredCurves, filtered_clear)

/* The finest curve, unless a coarser one has much less noise. It owns nothing. */
Points filtered_least_noisy(const FilteredCurves *filtered, double (*noise_of)(Points curve));

/* The samples on one exact line to which the curve keeps coming back throughout its second half.
 * Empty where there is none. */
Points filter_on_line(Points points);

/* doubling.c: containers that grow by a factor when they are full. */

typedef struct {
    double rate_low; /* the memory that they hold per iteration just before a step; 0 without any */
    double rate_high; /* and just after one */
    bool suspected;   /* another container is a step short of MIN_DOUBLINGS */
} Doubling;

/* Finds the containers that are still growing, and takes their steps out of the curve. */
Doubling doubling_remove(Points *points);

/* steps.c: growth that comes now and then. */

typedef struct {
    double before; /* it happened after this iteration */
    double at;     /* and by this one */
    double size;
} Step;

typedef struct {
    Step *items;
    size_t count;
    double span;    /* of the whole run */
    double noise;   /* what a step has to exceed */
    double spacing; /* the mean iterations between the late samples that the steps were found in */
} StepList;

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
    bool is_logarithm;  /* each doubling of the run adds about the same */
    /* Only for STEPS_RECUR. */
    Shape shape; /* stairs, sparse, or linear where the steps cannot be told apart */
    double rate;
    double rate_low;
    double rate_high;
} Recurrence;

Recurrence recurrence_of(Points points);

/* trend.c: growth that comes all the time. */

typedef struct {
    double slope;
    double error;  /* the standard error of the slope */
    double margin; /* how far noise may have moved it, at MARGIN_SIGMAS */
} LineFit;

/* Least squares, under noise whose correlation is estimated from the points. */
LineFit regress(Points points);
/* The slope by least squares, under noise without correlation. It takes two points. */
double regress_slope(Points points);

typedef enum {
    PACE_EVEN,
    PACE_ACCELERATING,
    PACE_SLOWING,  /* towards a slope that the samples do not show */
    PACE_STOPPING, /* towards no slope */
} Pace;

typedef struct {
    bool grows;
    LineFit line; /* the best estimate */
    LineFit late; /* from the second half alone */
    Pace pace;
} Trend;

Trend trend_of(Points points);

#endif
