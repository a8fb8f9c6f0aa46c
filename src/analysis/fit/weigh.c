#include "analysis/fit/weigh.h"

#include "analysis/fit/rises.h"
#include "analysis/fit/trend.h"

#include <math.h>

enum { MOST_STEPS = 8, FEWEST_IN_NOISE = 25 };

Fit weigh_undecided(Shape shape, double needs)
{
    return (Fit){GROWTH_INCONCLUSIVE, shape, NAN, NAN, NAN, NAN, NAN, NAN, NAN, needs};
}

Fit weigh_leak(Shape shape, double rate, double low, double high)
{
    return (Fit){GROWTH_LEAK, shape, rate, rate, low, high, NAN, NAN, NAN, NAN};
}

static Fit leak_of_line(Shape shape, Line line)
{
    return weigh_leak(shape, line.slope, line.slope - line.margin, line.slope + line.margin);
}

/* Rises on top of a steady slope. Those that do not stand apart are pieces of a line, which the
 * trend may have measured better. */
static Fit leak_of_rises(const Rises *rises, double steady, Line line)
{
    Fit fit = weigh_leak(rises->shape, steady + rises->rate, steady + rises->rate_low,
                         steady + rises->rate_high);
    if (rises->shape != SHAPE_LINEAR)
        fit.steady_rate = steady;
    else if (line.slope > line.margin && line.slope + line.margin >= fit.rate_low &&
             2 * line.margin < fit.rate_high - fit.rate_low)
        fit = leak_of_line(SHAPE_LINEAR, line);
    return fit;
}

/* The slope that at least a third of the late samples have exactly, or NAN. */
static double exact_slope(Points points)
{
    const Points tail = points_tail(points);
    const double slope = points_median_slope(tail);
    size_t exact = 0;
    for (size_t i = 1; i < tail.count; i++)
        exact += fabs(points_jump(tail, i, slope)) <= tail.tiny;
    return 3 * exact >= tail.count ? slope : NAN;
}

/* The trend may have taken rises that recur for one-time steps, so they are sought on top of it. */
static Fit leak_of_trend(Points points, const Trend *trend)
{
    if (trend->pace == PACE_QUICKENING)
        return leak_of_line(SHAPE_ACCELERATING, trend->line);
    const double exact = exact_slope(points);
    Line line = trend->line;
    if (fabs(exact - line.slope) < 0.001 * line.slope)
        line.slope = exact;
    const bool under = exact >= 0 && exact <= line.slope + line.margin;
    const double steady = under ? exact : line.slope;
    g_auto(Points) rest = points_tilted(points, steady);
    const Rises rises = rises_of(rest);
    Fit fit = rises.state == RISES_RECUR ? leak_of_rises(&rises, steady, line)
                                         : leak_of_line(SHAPE_LINEAR, line);
    /* Several steps that do not recur yet may prove to in a longer run. */
    if (rises.state != RISES_RECUR && rises.count > 1)
        fit.rate_high += rises.late / (points.span / 2);
    if (under)
        fit.steady_rate = MIN(steady, fit.rate);
    return fit;
}

/* Most samples rise, and yet the curve does not. */
static bool is_sawtooth(Points points)
{
    const Points tail = points_tail(points);
    size_t rising = 0;
    for (size_t i = 1; i < tail.count; i++)
        rising += points_jump(tail, i, 0) > tail.tiny;
    return 3 * rising > 2 * tail.count && points_swing(tail, -1) > tail.tiny;
}

/* How far the last sample lies above all of the third quarter. */
static double unreturned(Points points)
{
    const Points tail = points_tail(points);
    double highest = -INFINITY;
    for (size_t i = 0; i < tail.count / 2; i++)
        highest = MAX(highest, tail.y[i]);
    return tail.y[tail.count - 1] - highest;
}

/* What could hide is a slope within the margin, or stairs of which the late rises were a part.
 * A short curve has to end exactly level to be cleared. */
static Fit no_leak(Points points, Line tail, const Rises *rises)
{
    const double slope = MAX(tail.slope, 0) + (tail.error > 0 ? tail.margin : 0);
    const double high = MAX(slope, MAX(rises->late, unreturned(points)) / (points.span / 2));
    Shape shape = rises->count > MOST_STEPS ? SHAPE_PLATEAU : SHAPE_STEP;
    if (tail.slope < -tail.margin)
        shape = SHAPE_SHRINKING;
    else if (is_sawtooth(points))
        shape = SHAPE_SAWTOOTH;
    if (points.count + 1 < FEWEST_IN_NOISE && high > 0)
        return weigh_undecided(SHAPE_NOISY,
                               2 * FEWEST_IN_NOISE * points.span / (double)points.count);
    return (Fit){GROWTH_ONE_TIME, shape, 0, 0, 0, high, NAN, NAN, NAN, NAN};
}

Fit weigh(Points points)
{
    const Trend trend = trend_of(points);
    const Rises rises = rises_of(points);
    if (rises.state == RISES_STOPPED || (rises.state == RISES_PAUSED && rises.faded))
        return no_leak(points, trend.tail, &rises);
    if (rises.state == RISES_PAUSED)
        return weigh_undecided(SHAPE_PLATEAU, 2 * points.span);
    if (trend.grows)
        return leak_of_trend(points, &trend);
    if (trend.pace == PACE_SLOWING)
        return weigh_undecided(SHAPE_SLOWING, 4 * points.span);
    if (trend.pace == PACE_STOPPING || rises.state == RISES_FADING)
        return rises.faded ? no_leak(points, trend.tail, &rises)
                           : weigh_undecided(SHAPE_SLOWING, 2 * points.span);
    if (rises.state == RISES_RECUR)
        return leak_of_rises(&rises, 0, trend.line);
    if (rises.state == RISES_FEW)
        return weigh_undecided(SHAPE_STEP, 3 * points.span);
    return no_leak(points, trend.tail, &rises);
}
