#include "analysis/fit/fit.h"

#include "analysis/fit/parts.h"

static double span_of(Series series)
{
    return series.x[series.count - 1] - series.x[0];
}

/* Enough samples, and none so large or so close together that the arithmetic breaks down. */
static bool can_fit(Series series)
{
    if (series.count < FEWEST_SAMPLES)
        return false;
    const double largest = 1e50, span = span_of(series);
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
        fit.needs = ceil(series.x[0] + extension * span_of(series));
    }
    return fit;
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
static void name_without_leak(Fit *fit, FinalLevel level, double epsilon)
{
    const double noise = NOISE_CLEARANCE * level.spread + epsilon;
    if (fit->one_time > noise) {
        fit->shape = fit->shape == SHAPE_SHRINKING ? SHAPE_STEP : fit->shape;
        return;
    }
    fit->verdict = GROWTH_FLAT;
    if (fit->shape == SHAPE_STEP || fit->shape == SHAPE_PLATEAU)
        fit->shape = fit->one_time < -noise   ? SHAPE_SHRINKING
                     : level.spread > epsilon ? SHAPE_NOISY
                                              : SHAPE_FLAT;
}

/* Sets the fitted line's level, from where the curve follows it, and the one-time growth. */
static void set_levels(Fit *fit, Series series, Points points)
{
    const double rate_error = MIN(fit->rate - fit->rate_low, MIN_MARGIN * fit->rate);
    const FinalLevel level = final_level(points, fit->rate, rate_error * points.span);
    fit->end_level = series.y[series.count - 1] + level.end;
    fit->settled_at = series.x[0] + level.settled_at;
    fit->one_time = fit->end_level - series.y[0] - fit->rate * points.span;
    fit->one_time = fabs(fit->one_time) > points.epsilon ? fit->one_time : 0;
    if (level.settled_at == points.x[0] &&
        fabs(fit->one_time) <= NOISE_CLEARANCE * level.spread + points.epsilon)
        fit->settled_at = series.x[0];

    if (fit->verdict != GROWTH_LEAK) {
        name_without_leak(fit, level, points.epsilon);
    } else if (fit->shape == SHAPE_ACCELERATING) {
        fit->settled_at = MIN(fit->settled_at, series.x[0] + LAST_QUARTER * points.span);
        fit->one_time = series.y[1] - series.y[0];
    } else if (fit->shape == SHAPE_LINEAR && began_late(points, level.settled_at, fit->rate)) {
        fit->shape = SHAPE_LATE_ONSET;
        fit->one_time += fit->rate * level.settled_at;
    }
}

/* A curve that rose at one slope for most of the run, and faster only at its end, may return to
 * that slope, as it does when a backlog is worked off. */
static void allow_earlier_slope(Fit *fit, Points points)
{
    const Points first = points_part(points, SECOND_QUARTER, SECOND_HALF);
    const Points next = points_part(points, SECOND_HALF, (SECOND_HALF + LAST_QUARTER) / 2);
    if ((fit->shape != SHAPE_LINEAR && fit->shape != SHAPE_LATE_ONSET) || next.count < MIN_WINDOW)
        return;
    const LineFit earlier = regress(first), later = regress(next);
    if (earlier.slope > earlier.margin &&
        MAX(earlier.slope + earlier.margin, later.slope + later.margin) <
            (1 - MIN_MARGIN) * fit->rate_low) {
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

/* Whether the curve climbed and fell back to where it began, once, and has not been higher since.
 * That is a line with one drop, but it is also the first tooth of a slow sawtooth. */
static bool was_emptied_once(Points points)
{
    size_t emptied = 0, peak = 0, falls = 0;
    for (size_t i = 1, top = 0; i < points.count; i++) {
        top = points.y[i] > points.y[top] ? i : top;
        const double gained = points.y[top] - points.y[0], midway = points.y[top / 2] - points.y[0];
        if (top < emptied + MIN_WINDOW || fabs(points.y[i] - points.y[0]) > EMPTIED_SHARE * gained)
            continue;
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
    if (fit.verdict == GROWTH_LEAK && was_emptied_once(points))
        fit = inconclusive_fit(SHAPE_SAWTOOTH);
    if (fit.verdict != GROWTH_LEAK && doubling.suspected)
        fit = inconclusive_fit(SHAPE_DOUBLING);
    if (fit.verdict == GROWTH_INCONCLUSIVE && doubling.rate_low == 0)
        return needs_longer_run(series, fit.shape);
    if (fit.verdict == GROWTH_INCONCLUSIVE)
        fit = leak_fit(SHAPE_DOUBLING, 0, 0, 0);
    set_levels(&fit, series, points);
    if (fit.verdict == GROWTH_LEAK)
        allow_earlier_slope(&fit, points);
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
    const double one_time = y[last] - y[0] - rate * span_of(series);
    return (Fit){GROWTH_LEAK, SHAPE_LINEAR, rate, low, low, high, one_time, x[1], y[last], NAN};
}

Fit fit_doubt_leak(const Curve *curve)
{
    return needs_longer_run(curve->series, curve->fit.shape);
}

/* The mean growth per iteration in the second half. */
static double late_growth(Series series)
{
    size_t middle = series.count - 1;
    while (middle > 0 && series.x[middle] > series.x[0] + SECOND_HALF * span_of(series))
        middle--;
    const double span = series.x[series.count - 1] - series.x[middle];
    return span > 0 ? MAX(series.y[series.count - 1] - series.y[middle], 0) / span : 0;
}

double highest_gain(Series series)
{
    double gain = 0;
    for (size_t i = 2; i < series.count; i++)
        gain = fmax(gain, series.y[i] - series.y[1]);
    return gain;
}

bool fit_follows(const Curve *effect, const Curve *cause)
{
    if (cause->fit.verdict < GROWTH_INCONCLUSIVE)
        return false;
    const bool effect_leaks = effect->fit.verdict == GROWTH_LEAK;
    const bool cause_leaks = cause->fit.verdict == GROWTH_LEAK;
    if (!cause_leaks && cause->fit.shape == SHAPE_SAWTOOTH)
        return highest_gain(effect->series) <= ALLOCATOR_OVERHEAD * highest_gain(cause->series);
    if (effect_leaks && !cause_leaks)
        return false;
    const double least =
        effect_leaks ? effect->fit.rate_low : late_growth(effect->series) / UNFITTED_RATE_FACTOR;
    return least <=
           ALLOCATOR_OVERHEAD * (cause_leaks ? cause->fit.rate_high : late_growth(cause->series));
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
    const double high =
        fmax(curve->fit.rate_high, UNFITTED_RATE_FACTOR * late_growth(curve->series));
    Fit fit = {GROWTH_ONE_TIME, SHAPE_NOISY, 0, 0, 0, high, NAN, NAN, NAN, NAN};
    set_levels(&fit, curve->series, points);
    return fit;
}
