/* Under a garbage collector, memory rises and falls in teeth that may dwarf a leak, or grow without
 * one. The floor, which is what each collection leaves, tells. docs/logs.md states the rule. */
#include "analysis/fit/parts.h"

/* The lowest points after the large falls that come after the first quarter. */
typedef struct {
    Points points; /* owned; at the series' own iterations */
    double longest_wait;
    size_t first_length; /* in samples, of the series' first tooth */
} Troughs;

static Series after_share(Series series, double share)
{
    return series_from(series, series.x[0] + share * series_span(series));
}

/* How far the series gets above all that came before this share of the run. */
static double rise_of_peak(Series series, double share)
{
    const Series late = after_share(series, share);
    return series_highest(late) -
           series_highest((Series){series.x, series.y, series.count - late.count});
}

/* The furthest that the series gets below an earlier sample, after the first quarter. */
static double deepest_fall(Series series)
{
    const Series late = after_share(series, SECOND_QUARTER);
    return points_swing((Points){.y = (double *)late.y, .count = late.count}, -1);
}

double tooth_depth(Series series)
{
    const double deepest = deepest_fall(series);
    return deepest >= LEAST_TOOTH * series_highest(after_share(series, SECOND_QUARTER)) ? deepest
                                                                                        : 0;
}

/* A collector frees at once what took a while to pile up. Noise falls as it rises. */
static bool is_lopsided(Series late)
{
    size_t falls = 0, rises = 0;
    double steepest_fall = 0, steepest_rise = 0;
    for (size_t i = 1; i < late.count; i++) {
        const double step = late.y[i] - late.y[i - 1];
        falls += step < 0;
        rises += step > 0;
        steepest_fall = fmax(steepest_fall, -step);
        steepest_rise = fmax(steepest_rise, step);
    }
    return rises >= LOPSIDED * falls || steepest_fall >= LOPSIDED * steepest_rise;
}

static Troughs troughs_of(Series series, double depth)
{
    Troughs troughs = {points_new((Points){0}, series.count), 0, 0};
    size_t peak = 0, previous = 0;
    for (size_t i = 1; i < series.count; i++) {
        peak = series.y[i] >= series.y[peak] ? i : peak;
        if (series.y[peak] - series.y[i] < depth)
            continue;
        size_t low = i;
        for (; i + 1 < series.count && series.y[i + 1] < series.y[low] + depth; i++)
            low = series.y[i + 1] < series.y[low] ? i + 1 : low;
        if (i + 1 == series.count && series.y[i] == series.y[low])
            break; /* it is still falling, or the program has ended */
        peak = i;
        troughs.first_length = troughs.first_length ? troughs.first_length : low;
        troughs.longest_wait = fmax(troughs.longest_wait, series.x[low] - series.x[previous]);
        previous = low;
        if (series.x[low] >= series.x[0] + SECOND_QUARTER * series_span(series))
            points_append(&troughs.points, series.x[low], series.y[low]);
    }
    return troughs;
}

/* Of many troughs the lowest of each block is kept, since most follow only a minor collection. */
static void keep_lowest(Points *troughs)
{
    const Points all = *troughs;
    if (all.count < (size_t)2 * TROUGH_BLOCKS)
        return;
    troughs->count = 0;
    for (size_t block = 0; block < TROUGH_BLOCKS; block++) {
        size_t low = block * all.count / TROUGH_BLOCKS;
        for (size_t i = low; i < (block + 1) * all.count / TROUGH_BLOCKS; i++)
            low = all.y[i] < all.y[low] ? i : low;
        points_append(troughs, all.x[low], all.y[low]);
    }
}

/* A trough is sampled up to this much above the floor. */
static double mean_rise(Series series)
{
    double sum = 0;
    for (size_t i = 1; i < series.count; i++)
        sum += fmax(series.y[i] - series.y[i - 1], 0);
    return sum / (double)series.count;
}

/* There may be too few troughs to estimate their noise, so the margin is the slope that the largest
 * residual would make at both ends, or that late sampling could. */
static Fit line_through(Points troughs, Series series)
{
    const double rate = regress_slope(troughs), last = series.x[series.count - 1];
    double end = 0, residual = 0;
    for (size_t i = 0; i < troughs.count; i++)
        end += (troughs.y[i] + rate * (last - troughs.x[i])) / (double)troughs.count;
    for (size_t i = 0; i < troughs.count; i++)
        residual = fmax(residual, fabs(troughs.y[i] + rate * (last - troughs.x[i]) - end));
    const double span = troughs.x[troughs.count - 1] - troughs.x[0];
    const double margin =
        fmax(fmax(2 * residual, mean_rise(series)) / span, MIN_MARGIN * fabs(rate));
    const double low = rate - margin, high = rate + margin;
    const double one_time = end - series.y[0] - rate * series_span(series);
    return (Fit){GROWTH_LEAK, SHAPE_LINEAR, rate,         rate, low,
                 high,        one_time,     troughs.x[0], end,  NAN};
}

static bool keeps_rising(Points troughs, Fit line)
{
    const size_t last = troughs.count - 1;
    for (size_t i = 1; i <= last; i++)
        if (troughs.y[i] <= troughs.y[i - 1])
            return false;
    const double late =
        (troughs.y[last] - troughs.y[last / 2]) / (troughs.x[last] - troughs.x[last / 2]);
    return troughs.count >= RISING_TROUGHS && line.rate_low > line.rate / 2 &&
           late >= CONTINUED_SHARE * line.rate;
}

/* The fit of the whole curve is the more exact, so it stands where the floor bears it out. */
static Fit correct_by_floor(const Curve *curve, Points troughs)
{
    const Fit whole = curve->fit, line = line_through(troughs, curve->series);
    const bool leaks = whole.verdict == GROWTH_LEAK;
    if (keeps_rising(troughs, line))
        return leaks && whole.rate <= line.rate_high ? whole : line;
    if (leaks)
        return line.rate_high < whole.rate_low / 2 ? fit_doubt_leak(curve) : whole;
    const bool is_large =
        line.rate * series_span(curve->series) > LEAST_TOOTH * series_highest(curve->series);
    if (is_large ? line.rate_low > -line.rate
                 : line.rate_low > 0 && troughs.count >= BOUNDING_TROUGHS)
        return fit_doubt_leak(curve);
    Fit fit = whole;
    if (whole.verdict < GROWTH_INCONCLUSIVE && troughs.count >= BOUNDING_TROUGHS)
        fit.rate_high = fmax(line.rate_high, 0);
    return fit;
}

static Fit doubt_wide_bound(const Curve *curve, double level)
{
    const bool is_wide = curve->fit.rate_high * series_span(curve->series) > LARGE_LEAK * level;
    return curve->fit.verdict < GROWTH_INCONCLUSIVE && is_wide ? fit_doubt_leak(curve) : curve->fit;
}

FloorFit fit_by_floor(Series series)
{
    Curve curve = {series, fit_series(series), 0};
    const Series late = after_share(series, SECOND_QUARTER);
    const double deepest = tooth_depth(series);
    if (curve.fit.shape == SHAPE_UNKNOWN || deepest == 0)
        return (FloorFit){.fit = curve.fit};
    /* Teeth of two or three samples look like noise, but noise does not reach ever higher. */
    const double peak_rise = rise_of_peak(series, SECOND_HALF);
    if (!is_lopsided(late))
        return (FloorFit){.fit = peak_rise > TOOTH_SHARE * deepest
                                     ? doubt_wide_bound(&curve, series_highest(late))
                                     : curve.fit};
    const Troughs found = troughs_of(series, TOOTH_SHARE * deepest);
    g_auto(Points) troughs = found.points;
    const bool goes_on =
        troughs.count >= 2 &&
        series.x[series.count - 1] - troughs.x[troughs.count - 1] <= 2 * found.longest_wait;
    keep_lowest(&troughs);
    const double floor_level = series_highest((Series){troughs.x, troughs.y, troughs.count});
    if (goes_on)
        curve.fit = correct_by_floor(&curve, troughs);
    /* Teeth grow with the live memory. While they do, what is large depends on the floor alone. */
    const bool still_grows =
        goes_on && rise_of_peak(series, LAST_QUARTER) > LEAST_TOOTH * deepest / 2;
    curve.fit = doubt_wide_bound(&curve, still_grows ? floor_level : series_highest(late));
    return (FloorFit){
        curve.fit,
        .teeth_grow = curve.fit.verdict != GROWTH_LEAK && peak_rise > TOOTH_SHARE * deepest / 2,
        .returns_to_start = troughs.count > 0 && found.first_length >= FEWEST_SAMPLES &&
                            deepest > series.y[0] &&
                            floor_level <= series.y[0] + LEAST_TOOTH * deepest};
}

/* Where the last fall begins: the highest point since the curve last rose by more than `noise`. */
static size_t last_peak(Series series, double noise)
{
    size_t peak = series.count - 1;
    for (size_t i = peak; i-- > 0 && series.y[i] >= series.y[peak] - noise;)
        peak = series.y[i] > series.y[peak] ? i : peak;
    return peak;
}

/* Whether the teeth stop for longer than any of them lasted, and the series then stays below their
 * last trough. */
static bool stays_below_teeth(Series series, Series life)
{
    const double deepest = tooth_depth(life);
    if (deepest == 0 || !is_lopsided(after_share(life, SECOND_QUARTER)))
        return false;
    const Troughs found = troughs_of(life, TOOTH_SHARE * deepest);
    g_auto(Points) troughs = found.points;
    return troughs.count >= 2 && series_span(series) - series_span(life) > found.longest_wait &&
           series.y[series.count - 1] < troughs.y[troughs.count - 1];
}

/* A collection is followed by more teeth, or has others like it before it. */
static Series before_last_fall(Series series, double earliest_return)
{
    const double end = series.y[series.count - 1];
    const size_t peak = last_peak(series, LEAST_TOOTH * (series_highest(series) - end) / 2);
    const double fall = series.y[peak] - end;
    const Series life = {series.x, series.y, peak + 1};
    if (!(fall > 0) || life.count < FEWEST_SAMPLES)
        return series;
    const bool is_back_at_start = end <= series.y[0] + LEAST_TOOTH * fall;
    const bool is_last = series_span(life) >=
                         (is_back_at_start ? earliest_return : LAST_QUARTER) * series_span(series);
    const bool is_no_collection =
        fall > CLEANUP_FACTOR * deepest_fall(life) || stays_below_teeth(series, life);
    return is_last && is_no_collection ? life : series;
}

Series series_before_cleanup(Series series)
{
    return before_last_fall(series, SECOND_HALF);
}

bool leaked_until_idle(Series series)
{
    const Series life = before_last_fall(series, SECOND_QUARTER);
    return life.count < series.count && fit_series(life).verdict == GROWTH_LEAK;
}
