#include "analysis/fit/parts.h"

#include <math.h>

Fit inconclusive_fit(Shape shape)
{
    return (Fit){GROWTH_INCONCLUSIVE, shape, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

Fit leak_fit(Shape shape, double rate, double low, double high)
{
    return (Fit){GROWTH_LEAK, shape, rate, rate, low, high, NAN, NAN, NAN, NAN};
}

static Fit leak_of_line(Shape shape, LineFit line)
{
    return leak_fit(shape, line.slope, line.slope - line.margin, line.slope + line.margin);
}

/* Steps on top of a steady slope. Where they are pieces of a line, the trend measures that better,
 * unless it misses some of their growth. */
static Fit leak_of_steps(const Recurrence *steps, double steady, LineFit line)
{
    Fit fit = leak_fit(steps->shape, steady + steps->rate, steady + steps->rate_low,
                       steady + steps->rate_high);
    if (steps->shape != SHAPE_LINEAR)
        fit.steady_rate = steady;
    else if (line.slope > line.margin && line.slope + line.margin >= fit.rate_low)
        fit = leak_of_line(SHAPE_LINEAR, line);
    return fit;
}

/* The slope that many of the late samples have exactly, or NAN. */
static double exact_slope(Points points)
{
    const Points late = points_second_half(points);
    const double slope = points_median_slope(late);
    size_t exact = 0;
    for (size_t i = 1; i < late.count; i++)
        exact += fabs(points_jump(late, i, slope)) <= late.epsilon;
    return (double)exact / (double)late.count >= STEADY_SHARE ? slope : NAN;
}

/* The trend may have left out recurring steps as one-time, so they are looked for on top of it. */
static Fit leak_of_trend(Points points, const Trend *trend)
{
    if (trend->pace == PACE_ACCELERATING)
        return leak_of_line(SHAPE_ACCELERATING, trend->line);
    const double exact = exact_slope(points);
    LineFit line = trend->line;
    if (fabs(exact - line.slope) < MIN_MARGIN * line.slope) /* 64 B are not reported as 63.98 */
        line.slope = exact;
    const bool has_exact_part = exact >= 0 && exact <= line.slope + line.margin;
    const double steady = has_exact_part ? exact : line.slope;
    g_auto(Points) rest = points_minus_line(points, steady);
    const Recurrence steps = recurrence_of(rest);
    Fit fit = steps.pattern == STEPS_RECUR ? leak_of_steps(&steps, steady, line)
                                           : leak_of_line(SHAPE_LINEAR, line);
    /* Several steps that do not recur yet may prove to in a longer run. */
    if (steps.pattern != STEPS_RECUR && steps.count > 1)
        fit.rate_high += steps.late_growth / (points.span / 2);
    if (has_exact_part)
        fit.steady_rate = MIN(steady, fit.rate);
    return fit;
}

/* Most samples rise, and yet the curve does not. */
static bool is_sawtooth(Points points)
{
    const Points late = points_second_half(points);
    size_t rising = 0;
    for (size_t i = 1; i < late.count; i++)
        rising += points_jump(late, i, 0) > late.epsilon;
    return (double)rising / (double)late.count > SAWTOOTH_SHARE &&
           points_swing(late, -1) > late.epsilon;
}

/* How far the last sample lies above all of the third quarter. */
static double final_excess(Points points)
{
    const Points late = points_second_half(points);
    double highest = -INFINITY;
    for (size_t i = 0; i < late.count / 2; i++)
        highest = MAX(highest, late.y[i]);
    return late.y[late.count - 1] - highest;
}

/* What could hide is a slope within the margin, or stairs of which the late steps were a part.
 * A short curve has to end exactly level to be cleared. */
static Fit no_leak(Points points, LineFit late, const Recurrence *steps)
{
    const double slope = MAX(late.slope, 0) + (late.error > 0 ? late.margin : 0);
    const double high =
        MAX(slope, MAX(steps->late_growth, final_excess(points)) / (points.span / 2));
    Shape shape = steps->count > MAX_SEPARATE_STEPS ? SHAPE_PLATEAU : SHAPE_STEP;
    if (late.slope < -late.margin)
        shape = SHAPE_SHRINKING;
    else if (is_sawtooth(points))
        shape = SHAPE_SAWTOOTH;
    if (points.count + 1 < MIN_NOISY_SAMPLES && high > 0)
        return inconclusive_fit(SHAPE_NOISY);
    return (Fit){GROWTH_ONE_TIME, shape, 0, 0, 0, high, NAN, NAN, NAN, NAN};
}

Fit classify(Points points)
{
    const Trend trend = trend_of(points);
    const Recurrence steps = recurrence_of(points);
    if (steps.pattern == STEPS_STOPPED || (steps.pattern == STEPS_PAUSED && steps.faded))
        return no_leak(points, trend.late, &steps);
    if (steps.pattern == STEPS_PAUSED)
        return inconclusive_fit(SHAPE_PLATEAU);
    if (trend.grows)
        return leak_of_trend(points, &trend);
    if (trend.pace == PACE_SLOWING)
        return inconclusive_fit(SHAPE_SLOWING);
    if (trend.pace == PACE_STOPPING || steps.pattern == STEPS_FADING)
        return steps.faded ? no_leak(points, trend.late, &steps) : inconclusive_fit(SHAPE_SLOWING);
    if (steps.pattern == STEPS_RECUR)
        return leak_of_steps(&steps, 0, trend.line);
    if (steps.pattern == STEPS_FEW)
        return inconclusive_fit(SHAPE_STEP);
    return no_leak(points, trend.late, &steps);
}
