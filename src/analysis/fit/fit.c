#include "analysis/fit/fit.h"

#include "analysis/fit/doubling.h"
#include "analysis/fit/regress.h"
#include "analysis/fit/settle.h"
#include "analysis/fit/weigh.h"

#include <math.h>

enum { FEWEST_SAMPLES = 10, FEWEST_EXHAUSTED = 5, USEFUL_SAMPLES = 60 };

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

static Fit too_few(Series series)
{
    if (series.count < 2)
        return weigh_undecided(SHAPE_UNKNOWN, USEFUL_SAMPLES);
    const double spacing = span_of(series) / (double)(series.count - 1);
    return weigh_undecided(SHAPE_UNKNOWN, ceil(series.x[0] + USEFUL_SAMPLES * spacing));
}

/* Whether the curve was well below this slope for a good while before it settled on it. */
static bool began_late(Points points, double settled, double rate)
{
    const Points before = points_part(points, settled / 4 / points.span, settled / points.span);
    if (settled < points.span / 8 || before.count < 4)
        return false;
    const Line line = regress(before, 0);
    return line.slope + 2 * line.error < rate / 2 && line.slope > -rate;
}

/* Without a leak, the level says whether anything grew at all. */
static void name_level(Fit *fit, Settled settled, double tiny)
{
    const double noise = 2 * settled.spread + tiny;
    if (fit->one_time > noise) {
        fit->shape = fit->shape == SHAPE_SHRINKING ? SHAPE_STEP : fit->shape;
        return;
    }
    fit->verdict = GROWTH_FLAT;
    if (fit->shape == SHAPE_STEP || fit->shape == SHAPE_PLATEAU)
        fit->shape = fit->one_time < -noise  ? SHAPE_SHRINKING
                     : settled.spread > tiny ? SHAPE_NOISY
                                             : SHAPE_FLAT;
}

/* Sets where the fitted line lies, from where the curve follows it, and what it leaves over. */
static void place(Fit *fit, Series series, Points points)
{
    const double doubt = MIN(fit->rate - fit->rate_low, fit->rate / 100);
    const Settled settled = settle(points, fit->rate, doubt * points.span);
    fit->end_level = series.y[series.count - 1] + settled.level;
    fit->settled_at = series.x[0] + settled.at;
    fit->one_time = fit->end_level - series.y[0] - fit->rate * points.span;
    if (settled.at == points.x[0] && fabs(fit->one_time) <= 2 * settled.spread + points.tiny)
        fit->settled_at = series.x[0];

    if (fit->verdict != GROWTH_LEAK) {
        name_level(fit, settled, points.tiny);
    } else if (fit->shape == SHAPE_ACCELERATING) {
        fit->settled_at = MIN(fit->settled_at, series.x[0] + 0.75 * points.span);
        fit->one_time = series.y[1] - series.y[0];
    } else if (fit->shape == SHAPE_LINEAR && began_late(points, settled.at, fit->rate)) {
        fit->shape = SHAPE_LATE_ONSET;
        fit->one_time += fit->rate * settled.at;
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
    fit->rate_low += 0.95 * doubling.rate_low;
    fit->rate_high += 1.05 * doubling.rate_high;
    fit->end_level += rate * span;
}

Fit fit_series(Series series)
{
    if (!can_fit(series))
        return too_few(series);
    g_auto(Points) points = points_of(series);
    const Doubling doubling = doubling_remove(&points);
    Fit fit = weigh(points);
    if (fit.verdict != GROWTH_LEAK && doubling.suspected)
        fit = weigh_undecided(SHAPE_DOUBLING, 2.5 * points.span);
    if (fit.verdict == GROWTH_INCONCLUSIVE && doubling.rate_low == 0)
        return weigh_undecided(fit.shape, ceil(series.x[0] + fit.needs));
    if (fit.verdict == GROWTH_INCONCLUSIVE)
        fit = weigh_leak(SHAPE_DOUBLING, 0, 0, 0);
    place(&fit, series, points);
    if (doubling.rate_low > 0)
        add_doubling(&fit, doubling, points.span);
    return fit;
}

Fit fit_exhausted(Series series)
{
    if (series.count < FEWEST_EXHAUSTED || series.count >= FEWEST_SAMPLES)
        return fit_series(series);
    const double *x = series.x, *y = series.y;
    double low = INFINITY, high = 0;
    for (size_t i = 2; i < series.count; i++) {
        const double step = (y[i] - y[i - 1]) / (x[i] - x[i - 1]);
        low = fmin(low, step);
        high = fmax(high, step);
    }
    if (low <= 0)
        return too_few(series);
    const size_t last = series.count - 1;
    const double rate = (y[last] - y[1]) / (x[last] - x[1]);
    const double one_time = y[last] - y[0] - rate * span_of(series);
    return (Fit){GROWTH_LEAK, SHAPE_LINEAR, rate, low, low, high, one_time, x[1], y[last], NAN};
}

/* The mean growth per iteration in the second half. */
static double late_growth(Series series)
{
    size_t middle = series.count - 1;
    while (middle > 0 && series.x[middle] > series.x[0] + span_of(series) / 2)
        middle--;
    const double span = series.x[series.count - 1] - series.x[middle];
    return span > 0 ? MAX(series.y[series.count - 1] - series.y[middle], 0) / span : 0;
}

/* Twice the cause is allowed for what an allocator adds to it. */
bool fit_follows(const Curve *effect, const Curve *cause)
{
    if (cause->fit.verdict < GROWTH_INCONCLUSIVE)
        return false;
    const bool effect_leaks = effect->fit.verdict == GROWTH_LEAK;
    const bool cause_leaks = cause->fit.verdict == GROWTH_LEAK;
    if (effect_leaks && !cause_leaks)
        return false;
    const double least = effect_leaks ? effect->fit.rate_low : late_growth(effect->series) / 2;
    return least <= 2 * (cause_leaks ? cause->fit.rate_high : late_growth(cause->series));
}

bool fit_is_weak(const Fit *fit)
{
    return fit->verdict == GROWTH_INCONCLUSIVE ||
           (fit->verdict == GROWTH_LEAK && fit->rate_low < fit->rate / 3);
}

Fit fit_clear_leak(const Curve *curve)
{
    if (!can_fit(curve->series))
        return curve->fit;
    g_auto(Points) points = points_of(curve->series);
    const double high = fmax(curve->fit.rate_high, 2 * late_growth(curve->series));
    Fit fit = {GROWTH_ONE_TIME, SHAPE_NOISY, 0, 0, 0, high, NAN, NAN, NAN, NAN};
    place(&fit, curve->series, points);
    return fit;
}
