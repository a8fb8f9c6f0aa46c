#include "analysis/fit/floor.h"

#include "analysis/fit/parts.h"

#include <math.h>

/* The lowest points after the large falls that come after the first quarter. */
typedef struct {
    GArray *x, *y; /* double */
    double longest_wait;
    size_t first_length; /* in samples, of the series' first tooth */
} Troughs;

static void troughs_clear(Troughs *troughs)
{
    g_array_unref(troughs->x);
    g_array_unref(troughs->y);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Troughs, troughs_clear)

static double span_of(Series series)
{
    return series.x[series.count - 1] - series.x[0];
}

/* Between two shares of the run. */
static Series part_of(Series series, double from, double to)
{
    size_t first = 0, end = series.count;
    while (first + 1 < end && series.x[first] < series.x[0] + from * span_of(series))
        first++;
    while (first + 1 < end && series.x[end - 1] > series.x[0] + to * span_of(series))
        end--;
    return (Series){series.x + first, series.y + first, end - first};
}

static double highest(Series series)
{
    double most = series.y[0];
    for (size_t i = 1; i < series.count; i++)
        most = fmax(most, series.y[i]);
    return most;
}

/* How far it gets above all that came before this share of the run. */
static double rise_of_peak(Series series, double share)
{
    return highest(part_of(series, share, 1)) - highest(part_of(series, 0, share));
}

/* The furthest that it gets below (-1) or above (+1) an earlier sample. */
static double swing(Series series, int direction)
{
    double extreme = series.y[0], furthest = 0;
    for (size_t i = 1; i < series.count; i++) {
        furthest = fmax(furthest, direction * (series.y[i] - extreme));
        extreme = direction * series.y[i] < direction * extreme ? series.y[i] : extreme;
    }
    return furthest;
}

static bool falls_far(Series late, double deepest)
{
    return deepest > 0 && deepest >= LEAST_TOOTH * highest(late);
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
    Troughs troughs = {g_array_new(FALSE, FALSE, sizeof(double)),
                       g_array_new(FALSE, FALSE, sizeof(double)), 0, 0};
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
        if (series.x[low] < series.x[0] + SECOND_QUARTER * span_of(series))
            continue;
        g_array_append_val(troughs.x, series.x[low]);
        g_array_append_val(troughs.y, series.y[low]);
    }
    return troughs;
}

/* Of many troughs the lowest of each block is kept, since most follow only a minor collection. */
static Series lowest_of(const Troughs *troughs)
{
    double *x = (double *)troughs->x->data, *y = (double *)troughs->y->data;
    const size_t count = troughs->x->len;
    if (count < (size_t)2 * TROUGH_BLOCKS)
        return (Series){x, y, count};
    for (size_t block = 0; block < TROUGH_BLOCKS; block++) {
        size_t low = block * count / TROUGH_BLOCKS;
        for (size_t i = low; i < (block + 1) * count / TROUGH_BLOCKS; i++)
            low = y[i] < y[low] ? i : low;
        x[block] = x[low];
        y[block] = y[low];
    }
    return (Series){x, y, TROUGH_BLOCKS};
}

/* A trough is sampled up to this much above the floor. */
static double mean_rise(Series series)
{
    double sum = 0;
    for (size_t i = 1; i < series.count; i++)
        sum += fmax(series.y[i] - series.y[i - 1], 0);
    return sum / (double)series.count;
}

/* Least squares. There may be too few troughs to estimate their noise, so the margin is the slope
 * that the largest residual would make at both ends, or that late sampling could. */
static Fit line_through(Series troughs, Series series)
{
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, residual = 0;
    for (size_t i = 0; i < troughs.count; i++) {
        mean_x += troughs.x[i] / (double)troughs.count;
        mean_y += troughs.y[i] / (double)troughs.count;
    }
    for (size_t i = 0; i < troughs.count; i++) {
        xx += (troughs.x[i] - mean_x) * (troughs.x[i] - mean_x);
        xy += (troughs.x[i] - mean_x) * (troughs.y[i] - mean_y);
    }
    const double rate = xy / xx;
    for (size_t i = 0; i < troughs.count; i++)
        residual = fmax(residual, fabs(troughs.y[i] - mean_y - rate * (troughs.x[i] - mean_x)));
    const double margin =
        fmax(fmax(2 * residual, mean_rise(series)) / span_of(troughs), MIN_MARGIN * fabs(rate));
    const double end = mean_y + rate * (series.x[series.count - 1] - mean_x);
    return (Fit){GROWTH_LEAK,
                 SHAPE_LINEAR,
                 rate,
                 rate,
                 rate - margin,
                 rate + margin,
                 end - series.y[0] - rate * span_of(series),
                 troughs.x[0],
                 end,
                 NAN};
}

static bool keeps_rising(Series troughs, Fit line)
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
static Fit correct_by_floor(const Curve *curve, Series troughs)
{
    const Fit whole = curve->fit, line = line_through(troughs, curve->series);
    const bool leaks = whole.verdict == GROWTH_LEAK;
    if (keeps_rising(troughs, line))
        return leaks && whole.rate <= line.rate_high ? whole : line;
    if (leaks)
        return line.rate_high < whole.rate_low / 2 ? fit_doubt_leak(curve) : whole;
    const bool is_large = line.rate * span_of(curve->series) > LEAST_TOOTH * highest(curve->series);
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
    const bool is_wide = curve->fit.rate_high * span_of(curve->series) > LARGE_LEAK * level;
    return curve->fit.verdict < GROWTH_INCONCLUSIVE && is_wide ? fit_doubt_leak(curve) : curve->fit;
}

double tooth_depth(Series series)
{
    const Series late = part_of(series, SECOND_QUARTER, 1);
    const double deepest = swing(late, -1);
    return falls_far(late, deepest) ? deepest : 0;
}

FloorFit fit_by_floor(Series series)
{
    Curve curve = {series, fit_series(series), 0};
    const Series late = part_of(series, SECOND_QUARTER, 1);
    const double deepest = tooth_depth(series);
    if (curve.fit.shape == SHAPE_UNKNOWN || deepest == 0)
        return (FloorFit){.fit = curve.fit};
    /* Teeth of two or three samples look like noise, but noise does not reach ever higher. */
    const double peak_rise = rise_of_peak(series, SECOND_HALF);
    if (!is_lopsided(late))
        return (FloorFit){.fit = peak_rise > TOOTH_SHARE * deepest
                                     ? doubt_wide_bound(&curve, highest(late))
                                     : curve.fit};
    g_auto(Troughs) found = troughs_of(series, TOOTH_SHARE * deepest);
    const bool goes_on =
        found.x->len >= 2 &&
        series.x[series.count - 1] - g_array_index(found.x, double, found.x->len - 1) <=
            2 * found.longest_wait;
    const Series troughs = lowest_of(&found);
    if (goes_on)
        curve.fit = correct_by_floor(&curve, troughs);
    /* Teeth grow with the live memory. While they do, what is large depends on the floor alone. */
    const bool still_grows =
        goes_on && rise_of_peak(series, LAST_QUARTER) > LEAST_TOOTH * deepest / 2;
    curve.fit = doubt_wide_bound(&curve, highest(still_grows ? troughs : late));
    return (FloorFit){
        curve.fit,
        .teeth_grow = curve.fit.verdict != GROWTH_LEAK && peak_rise > TOOTH_SHARE * deepest / 2,
        .returns_to_start = troughs.count > 0 && found.first_length >= FEWEST_SAMPLES &&
                            deepest > series.y[0] &&
                            highest(troughs) <= series.y[0] + LEAST_TOOTH * deepest};
}

/* Where the last fall begins: the highest point since the curve last rose by more than `noise`. */
static size_t last_peak(Series series, double noise)
{
    size_t peak = series.count - 1;
    for (size_t i = peak; i-- > 0 && series.y[i] >= series.y[peak] - noise;)
        peak = series.y[i] > series.y[peak] ? i : peak;
    return peak;
}

/* The teeth stop for longer than any of them lasted, and it stays below their last trough. */
static bool stays_below_teeth(Series series, Series life, double deepest)
{
    const Series late = part_of(life, SECOND_QUARTER, 1);
    if (!falls_far(late, deepest) || !is_lopsided(late))
        return false;
    g_auto(Troughs) found = troughs_of(life, TOOTH_SHARE * deepest);
    return found.y->len >= 2 && span_of(series) - span_of(life) > found.longest_wait &&
           series.y[series.count - 1] < g_array_index(found.y, double, found.y->len - 1);
}

/* A collection is followed by more teeth, or has others like it before it. */
static Series before_last_fall(Series series, double earliest_return)
{
    const double end = series.y[series.count - 1];
    const size_t peak = last_peak(series, LEAST_TOOTH * (highest(series) - end) / 2);
    const double fall = series.y[peak] - end;
    const Series life = {series.x, series.y, peak + 1};
    if (!(fall > 0) || life.count < FEWEST_SAMPLES)
        return series;
    const bool is_back_at_start = end <= series.y[0] + LEAST_TOOTH * fall;
    const bool is_last =
        span_of(life) >= (is_back_at_start ? earliest_return : LAST_QUARTER) * span_of(series);
    const double deepest = swing(part_of(life, SECOND_QUARTER, 1), -1);
    const bool is_no_collection =
        fall > CLEANUP_FACTOR * deepest || stays_below_teeth(series, life, deepest);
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
