/* Combines a curve's containers, trend and steps into its verdict and its figures. */
#include "analysis/fit/parts.h"

/* Its levels are not known yet. */
static Fit fit_with(Growth verdict, Shape shape, double rate, double low, double high)
{
    return (Fit){verdict, shape, rate, rate, low, high, NAN, NAN, NAN, NAN};
}

static Fit inconclusive_fit(Shape shape)
{
    return fit_with(GROWTH_INCONCLUSIVE, shape, NAN, NAN, NAN);
}

static Fit leak_of_line(Shape shape, LineFit line)
{
    return fit_with(GROWTH_LEAK, shape, line.slope, line.slope - line.margin,
                    line.slope + line.margin);
}

/* Steps on top of a steady slope. Where they are pieces of a line, the trend measures that better,
 * unless it misses some of their growth. */
static Fit leak_of_steps(const Recurrence *steps, double steady, LineFit line)
{
    Fit fit = fit_with(GROWTH_LEAK, steps->shape, steady + steps->rate, steady + steps->rate_low,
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

/* What could hide is a slope within the margin, or stairs of which the late steps were a part.
 * A short curve has to end exactly level to be cleared. */
static Fit no_leak(Points points, LineFit late, const Recurrence *steps)
{
    const double slope = MAX(late.slope, 0) + (late.error > 0 ? late.margin : 0);
    const Points half = points_second_half(points);
    const double above_third_quarter =
        half.y[half.count - 1] - series_highest((Series){half.x, half.y, half.count / 2});
    const double high =
        MAX(slope, MAX(steps->late_growth, above_third_quarter) / (points.span / 2));
    Shape shape = steps->count > MAX_SEPARATE_STEPS ? SHAPE_PLATEAU : SHAPE_STEP;
    if (late.slope < -late.margin)
        shape = SHAPE_SHRINKING;
    else if (is_sawtooth(points))
        shape = SHAPE_SAWTOOTH;
    if (points.count + 1 < MIN_NOISY_SAMPLES && high > 0)
        return inconclusive_fit(SHAPE_NOISY);
    return fit_with(GROWTH_ONE_TIME, shape, 0, 0, high);
}

/* Gives the verdict, the shape and the rates. No leak is GROWTH_ONE_TIME, whatever the level. */
static Fit classify(Points points)
{
    const Trend trend = trend_of(points);
    const Recurrence steps = recurrence_of(points);
    if (steps.pattern == STEPS_STOPPED || (steps.pattern == STEPS_PAUSED && steps.faded))
        return no_leak(points, trend.late, &steps);
    if (steps.pattern == STEPS_PAUSED)
        return inconclusive_fit(SHAPE_PLATEAU);
    const bool goes_on = trend.grows || steps.pattern == STEPS_RECUR;
    if (goes_on && steps.is_logarithm && !(exact_slope(points) > 0))
        return inconclusive_fit(SHAPE_SLOWING);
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

/* Enough samples, and none so large or so close together that the arithmetic breaks down. */
static bool can_fit(Series series)
{
    if (series.count < FEWEST_SAMPLES)
        return false;
    const double largest = 1e50, span = series_span(series);
    for (size_t i = 0; i < series.count; i++)
        if (fabs(series.y[i]) > largest || (i > 0 && series.x[i] - series.x[i - 1] < span * 1e-14))
            return false;
    return span < largest && span > 1 / largest;
}

/* An inconclusive fit, with the iteration that a longer run should reach. */
static Fit needs_longer_run(Series series, Shape shape)
{
    Fit fit = inconclusive_fit(shape);
    fit.needs = ADVISED_SAMPLES;
    if (series.count >= 2) {
        const double extension =
            fmax(ADVISED_EXTENSION, ADVISED_SAMPLES / (double)(series.count - 1));
        fit.needs = ceil(series.x[0] + extension * series_span(series));
    }
    return fit;
}

/* The smaller of the largest rise and the largest fall: noise goes both ways, a step only one. */
static double late_noise(Points curve)
{
    const Points late = points_second_half(curve);
    return MIN(points_swing(late, -1), points_swing(late, 1));
}

/* Walks back from the end for as long as the least noisy curve keeps within a band, then forward to
 * the first sample in that band. The band allows for `tolerance` and for the noise. */
static size_t first_settled(Points level, double tolerance)
{
    g_auto(FilteredCurves) filtered = filter_all(level, 0);
    const Points curve = filtered_least_noisy(&filtered, late_noise);
    const double width = NOISE_CLEARANCE * late_noise(curve) + tolerance + level.epsilon;
    double low = INFINITY, high = -INFINITY;
    size_t kept = curve.count;
    for (; kept > 0 && MAX(high, curve.y[kept - 1]) - MIN(low, curve.y[kept - 1]) <= width;
         kept--) {
        low = MIN(low, curve.y[kept - 1]);
        high = MAX(high, curve.y[kept - 1]);
    }
    size_t first = 0;
    while (first + 1 < level.count &&
           ((kept > 0 && level.x[first] <= curve.x[kept - 1]) || level.y[first] < high - width ||
            level.y[first] > low + width))
        first++;
    return first;
}

/* Whether the curve was well below this slope for a good while before it settled on it. The
 * first quarter of that time is left out, as starting up. */
static bool began_late(Points points, double settled, double rate)
{
    const Points before = points_part(points, settled / 4 / points.span, settled / points.span);
    if (settled < MIN_ONSET * points.span || before.count < MIN_WINDOW)
        return false;
    const LineFit line = regress(before);
    return line.slope + LIKELY_SIGMAS * line.error < CONTINUED_SHARE * rate && line.slope > -rate;
}

/* Without a leak, the level says whether anything grew at all. */
static void name_without_leak(Fit *fit, double spread, double epsilon)
{
    const double noise = NOISE_CLEARANCE * spread + epsilon;
    if (fit->one_time > noise) {
        fit->shape = fit->shape == SHAPE_SHRINKING ? SHAPE_STEP : fit->shape;
        return;
    }
    fit->verdict = GROWTH_FLAT;
    if (fit->shape == SHAPE_STEP || fit->shape == SHAPE_PLATEAU)
        fit->shape = fit->one_time < -noise ? SHAPE_SHRINKING
                     : spread > epsilon     ? SHAPE_NOISY
                                            : SHAPE_FLAT;
}

/* Sets the fitted line's level, from where the curve follows it, and the one-time growth. */
static void set_levels(Fit *fit, Series series, Points points)
{
    const double rate_error = MIN(fit->rate - fit->rate_low, MIN_MARGIN * fit->rate);
    g_auto(Points) level = points_minus_line(points, fit->rate);
    const size_t first = first_settled(level, rate_error * points.span);
    const Points tail = points_slice(level, first, level.count);
    const double spread =
        quantile(tail.y, tail.count, 1 - SPIKE_SHARE) - quantile(tail.y, tail.count, SPIKE_SHARE);
    const double end = quantile(tail.y, tail.count, 0.5) + fit->rate * points.span;
    fit->end_level = series.y[series.count - 1] + end;
    fit->settled_at = series.x[0] + tail.x[0];
    fit->one_time = fit->end_level - series.y[0] - fit->rate * points.span;
    fit->one_time = fabs(fit->one_time) > points.epsilon ? fit->one_time : 0;
    if (first == 0 && fabs(fit->one_time) <= NOISE_CLEARANCE * spread + points.epsilon)
        fit->settled_at = series.x[0];

    if (fit->verdict != GROWTH_LEAK) {
        name_without_leak(fit, spread, points.epsilon);
    } else if (fit->shape == SHAPE_ACCELERATING) {
        fit->settled_at = MIN(fit->settled_at, series.x[0] + LAST_QUARTER * points.span);
        fit->one_time = series.y[1] - series.y[0];
    } else if (fit->shape == SHAPE_LINEAR && began_late(points, tail.x[0], fit->rate)) {
        fit->shape = SHAPE_LATE_ONSET;
        fit->one_time += fit->rate * tail.x[0];
    }
}

/* A curve that rose at one slope for most of the run, and faster only at its end, may return to
 * that slope, as it does when a backlog is worked off. So the two slopes only bound its rate, which
 * is what the whole second half gained. */
static void allow_earlier_slope(Fit *fit, Points points)
{
    const Points first = points_part(points, SECOND_QUARTER, SECOND_HALF);
    const Points next = points_part(points, SECOND_HALF, (SECOND_HALF + LAST_QUARTER) / 2);
    if (fit->shape != SHAPE_LINEAR || next.count < MIN_WINDOW)
        return;
    const LineFit earlier = regress(first), later = regress(next);
    if (earlier.slope > earlier.margin &&
        MAX(earlier.slope + earlier.margin, later.slope + later.margin) <
            (1 - MIN_MARGIN) * fit->rate_low) {
        const double gained = series_late_growth((Series){points.x, points.y, points.count});
        fit->rate = CLAMP(gained, earlier.slope, fit->rate);
        fit->rate_low = earlier.slope - earlier.margin;
        fit->steady_rate = MIN(fit->steady_rate, earlier.slope);
    }
}

static void add_doubling(Fit *fit, Doubling doubling, double span)
{
    const double rate = (doubling.rate_low + doubling.rate_high) / 2;
    if (fit->verdict != GROWTH_LEAK)
        fit->rate_high = 0;
    if (rate > fit->rate)
        fit->shape = SHAPE_DOUBLING;
    fit->verdict = GROWTH_LEAK;
    fit->rate += rate;
    fit->rate_low += (1 - SAME_WITHIN) * doubling.rate_low;
    fit->rate_high += (1 + SAME_WITHIN) * doubling.rate_high;
    fit->end_level += rate * span;
}

/* Whether the curve climbed at about this rate and fell back to where it began, once, and has not
 * been higher since. That is a line with one drop, but it is also the first tooth of a sawtooth. */
static bool was_emptied_once(Points points, double rate)
{
    size_t emptied = 0, peak = 0, falls = 0;
    for (size_t i = 1, top = 0; i < points.count; i++) {
        top = points.y[i] > points.y[top] ? i : top;
        const double gained = points.y[top] - points.y[0];
        if (top < emptied + MIN_WINDOW || fabs(points.y[i] - points.y[0]) > EMPTIED_SHARE * gained)
            continue;
        const double began = fmax(points.x[top] - gained / rate, 0);
        const Series climb = {points.x, points.y, top + 1};
        const double midway = series_level_at(climb, (began + points.x[top]) / 2) - points.y[0];
        if (falls++ == 0 &&
            (midway < EMPTIED_SHARE * gained || midway > (1 - EMPTIED_SHARE) * gained))
            return false;
        peak = top;
        emptied = top = i;
    }
    return falls == 1 && points.y[points.count - 1] - points.y[peak] <=
                             EMPTIED_SHARE * (points.y[peak] - points.y[0]);
}

Fit fit_series(Series series)
{
    if (!can_fit(series))
        return needs_longer_run(series, SHAPE_UNKNOWN);
    g_auto(Points) points = points_of(series);
    const Doubling doubling = doubling_remove(&points);
    Fit fit = classify(points);
    if (fit.verdict == GROWTH_LEAK && was_emptied_once(points, fit.rate))
        fit = inconclusive_fit(SHAPE_SAWTOOTH);
    if (fit.verdict != GROWTH_LEAK && doubling.suspected)
        fit = inconclusive_fit(SHAPE_DOUBLING);
    if (fit.verdict == GROWTH_INCONCLUSIVE && doubling.rate_low == 0)
        return needs_longer_run(series, fit.shape);
    if (fit.verdict == GROWTH_INCONCLUSIVE)
        fit = fit_with(GROWTH_LEAK, SHAPE_DOUBLING, 0, 0, 0);
    allow_earlier_slope(&fit, points);
    set_levels(&fit, series, points);
    if (doubling.rate_low > 0)
        add_doubling(&fit, doubling, points.span);
    return fit;
}

Fit fit_exhausted(const Curve *curve)
{
    const Series series = curve->series;
    if (series.count < 3 || curve->fit.verdict == GROWTH_LEAK)
        return curve->fit;
    const double *x = series.x, *y = series.y;
    double low = INFINITY, high = 0;
    for (size_t i = 2; i < series.count; i++) {
        const double step = (y[i] - y[i - 1]) / (x[i] - x[i - 1]);
        low = fmin(low, step);
        high = fmax(high, step);
    }
    if (low <= 0)
        return curve->fit;
    const size_t last = series.count - 1;
    const double rate = (y[last] - y[1]) / (x[last] - x[1]);
    const double one_time = y[last] - y[0] - rate * series_span(series);
    return (Fit){GROWTH_LEAK, SHAPE_LINEAR, rate, low, low, high, one_time, x[1], y[last], NAN};
}

Fit fit_doubt_leak(const Curve *curve)
{
    return needs_longer_run(curve->series, curve->fit.shape);
}

bool fit_follows(const Curve *effect, const Curve *cause)
{
    if (cause->fit.verdict < GROWTH_INCONCLUSIVE)
        return false;
    const bool effect_leaks = effect->fit.verdict == GROWTH_LEAK;
    const bool cause_leaks = cause->fit.verdict == GROWTH_LEAK;
    if (!cause_leaks && cause->fit.shape == SHAPE_SAWTOOTH)
        return series_gain(effect->series) <= ALLOCATOR_OVERHEAD * series_gain(cause->series);
    if (effect_leaks && !cause_leaks)
        return false;
    const double least = effect_leaks ? effect->fit.rate_low
                                      : series_late_growth(effect->series) / UNFITTED_RATE_FACTOR;
    const double most = cause_leaks ? cause->fit.rate_high : series_late_growth(cause->series);
    return !(least > ALLOCATOR_OVERHEAD * fmax(most, 0));
}

bool fit_is_weak(const Fit *fit)
{
    return fit->verdict == GROWTH_INCONCLUSIVE ||
           (fit->verdict == GROWTH_LEAK && fit->rate_low < WEAK_LEAK_SHARE * fit->rate);
}

Fit fit_clear_leak(const Curve *curve)
{
    if (!can_fit(curve->series))
        return curve->fit;
    g_auto(Points) points = points_of(curve->series);
    const double high = fmax(curve->fit.rate_high,
                             UNFITTED_RATE_FACTOR * fmax(series_late_growth(curve->series), 0));
    Fit fit = fit_with(GROWTH_ONE_TIME, SHAPE_NOISY, 0, 0, high);
    set_levels(&fit, curve->series, points);
    return fit;
}
