#include "analysis/fit/parts.h"

#include <float.h>
#include <stdlib.h>

Points points_new(Points other, size_t room)
{
    return (Points){g_new(double, room), g_new(double, room), 0, other.span, other.epsilon};
}

void points_append(Points *points, double x, double y)
{
    points->x[points->count] = x;
    points->y[points->count++] = y;
}

void points_clear(Points *points)
{
    g_clear_pointer(&points->x, g_free);
    g_clear_pointer(&points->y, g_free);
    points->count = 0;
}

/* The relative error that the fit's own arithmetic may add. */
static const double arithmetic_error = 1e-12;

/* Whole numbers are exact. Others were rounded when they were read. */
static double rounding_error(double value, double difference)
{
    const bool exact = value == floor(value) && fabs(value) < 0x1p53;
    return (exact ? 0 : 8 * DBL_EPSILON * fabs(value)) + arithmetic_error * fabs(difference);
}

/* Thinning takes a random sample from each stride: a fixed one would alias a sawtooth. The
 * generator is a linear congruential one with a fixed seed, so the result is repeatable. */
Points points_of(Series series)
{
    const size_t last = series.count - 1, widest = last / MAX_POINTS + 1;
    const Points run = {.span = series.x[last] - series.x[0]};
    Points points = points_new(run, UNTHINNED_POINTS + last / widest + 1);
    guint64 random = 1;
    for (size_t first = 1, stride = 1; first <= last; first += stride) {
        stride = first < UNTHINNED_POINTS ? 1 : widest;
        random = random * 6364136223846793005U + 1442695040888963407U;
        const size_t i = first + stride > last ? last : first + (size_t)(random >> 33) % stride;
        const double y = series.y[i] - series.y[last];
        points_append(&points, series.x[i] - series.x[0], y);
        points.epsilon = MAX(points.epsilon, rounding_error(series.y[i], y));
    }
    return points;
}

Points points_minus_line(Points points, double slope)
{
    Points detrended = points_new(points, points.count);
    for (size_t i = 0; i < points.count; i++)
        points_append(&detrended, points.x[i], points.y[i] - slope * points.x[i]);
    detrended.epsilon += arithmetic_error * fabs(slope) * points.span;
    return detrended;
}

Points points_slice(Points points, size_t first, size_t end)
{
    return (Points){points.x + first, points.y + first, end - first, points.span, points.epsilon};
}

Points points_part(Points points, double from, double to)
{
    size_t first = 0, end = points.count;
    while (first < end && points.x[first] < from * points.span)
        first++;
    while (first < end && points.x[end - 1] > to * points.span)
        end--;
    return points_slice(points, first, end);
}

Points points_after_startup(Points points)
{
    return points_slice(points, (size_t)(STARTUP_SHARE * (double)points.count), points.count);
}

Points points_second_half(Points points)
{
    const size_t count =
        MAX(points_part(points, SECOND_HALF, 1).count, MIN(MIN_WINDOW, points.count));
    return points_slice(points, points.count - count, points.count);
}

double points_jump(Points points, size_t i, double slope)
{
    return points.y[i] - points.y[i - 1] - slope * (points.x[i] - points.x[i - 1]);
}

double points_median_jump(Points points, double slope)
{
    g_autofree double *sizes = g_new(double, points.count - 1);
    for (size_t i = 1; i < points.count; i++)
        sizes[i - 1] = fabs(points_jump(points, i, slope));
    return quantile(sizes, points.count - 1, 0.5);
}

double points_median_slope(Points points)
{
    if (points.count < 2)
        return 0;
    g_autofree double *slopes = g_new(double, points.count - 1);
    for (size_t i = 1; i < points.count; i++)
        slopes[i - 1] = points_jump(points, i, 0) / (points.x[i] - points.x[i - 1]);
    return quantile(slopes, points.count - 1, 0.5);
}

double points_swing(Points points, int direction)
{
    double swing = 0, extreme = INFINITY;
    for (size_t i = 0; i < points.count; i++) {
        const double y = direction * points.y[i];
        extreme = MIN(extreme, y);
        swing = MAX(swing, y - extreme);
    }
    return swing;
}

/* Hoare's selection. The pivot is at the golden section, which no period of a curve lines up with.
 */
double nth_smallest(double *values, size_t count, size_t rank)
{
    const ptrdiff_t wanted = (ptrdiff_t)rank;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const double pivot = values[low + (ptrdiff_t)((double)(high - low) * 0.618)];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            const double swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    return values[wanted];
}

double quantile(double *values, size_t count, double share)
{
    return nth_smallest(values, count, (size_t)(share * (double)(count - 1)));
}

/* The sample from `first` to before `end` that has this share of the others below it. */
static size_t pick(const double *heights, size_t first, size_t end, double share, double *spare)
{
    for (size_t i = first; i < end; i++)
        spare[i - first] = heights[i];
    const double height = quantile(spare, end - first, share);
    size_t picked = end - 1;
    while (picked > first && heights[picked] != height)
        picked--;
    return picked;
}

static Points filter_blocks(Points points, const double *heights, size_t blocks, double share)
{
    Points curve = points_new(points, blocks);
    g_autofree double *spare = g_new(double, points.count);
    for (size_t block = 1, first = 0; block <= blocks; block++) {
        size_t end = first;
        while (end < points.count && points.x[end] <= (double)block / (double)blocks * points.span)
            end++;
        if (end == first)
            continue;
        const size_t picked = pick(heights, first, end, share, spare);
        points_append(&curve, points.x[picked], points.y[picked]);
        first = end;
    }
    return curve;
}

/* Troughs stand for the whole curve only if they come at something like a fixed period. */
static bool evenly_spread(Points curve)
{
    if (curve.count < MIN_RETURNS)
        return false;
    const double first = curve.x[0], last = curve.x[curve.count - 1];
    double longest = MAX(first, curve.span - last);
    for (size_t i = 1; i < curve.count; i++)
        longest = MAX(longest, curve.x[i] - curve.x[i - 1]);
    return longest <= MAX_TROUGH_GAP * (last - first) / (double)(curve.count - 1);
}

/* The samples that follow the largest falls. */
static Points filter_troughs(Points points)
{
    const double slope = points_median_slope(points);
    const size_t count = points.count - 1;
    g_autofree double *jumps = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        jumps[i] = points_jump(points, i + 1, slope);
    const double deep = nth_smallest(jumps, count, MIN_RETURNS - 1);
    Points curve = points_new(points, count);
    for (size_t i = 1; i < points.count; i++)
        if (points_jump(points, i, slope) < TROUGH_DEPTH_SHARE * deep - points.epsilon)
            points_append(&curve, points.x[i], points.y[i]);
    if (!evenly_spread(curve))
        points_clear(&curve);
    return curve;
}

static int by_value(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double commonest_height(Points points, double slope)
{
    g_auto(Points) detrended = points_minus_line(points, slope);
    qsort(detrended.y, detrended.count, sizeof *detrended.y, by_value);
    size_t best = 0, most = 0;
    for (size_t first = 0, end = 1; first < detrended.count; first = end++) {
        while (end < detrended.count && detrended.y[end] <= detrended.y[first] + detrended.epsilon)
            end++;
        best = end - first > most ? first : best;
        most = MAX(most, end - first);
    }
    return detrended.y[best];
}

Points filter_on_line(Points points)
{
    const Points late = points_second_half(points);
    const double slope = points_median_slope(late), height = commonest_height(late, slope);
    g_auto(Points) detrended = points_minus_line(points, slope);
    Points curve = points_new(points, points.count);
    size_t returns = 0;
    for (size_t i = 0, previous = 0; i < points.count; i++) {
        if (fabs(detrended.y[i] - height) > detrended.epsilon)
            continue;
        points_append(&curve, points.x[i], points.y[i]);
        returns += i > previous + 1;
        previous = i;
    }
    const double share = (double)points_part(curve, SECOND_HALF, 1).count / (double)late.count;
    if (returns < MIN_RETURNS || share < ON_LINE_SHARE || curve.x[0] > ON_LINE_FROM * curve.span ||
        curve.x[curve.count - 1] < ON_LINE_UNTIL * curve.span)
        points_clear(&curve);
    return curve;
}

static void add_curve(FilteredCurves *filtered, Points curve)
{
    if (curve.count >= MIN_RETURNS)
        filtered->curves[filtered->count++] = curve;
    else
        points_clear(&curve);
}

/* The median of each block hides spikes and dips, the lowest sample hides pools and late releases,
 * the highest hides long dips, and the troughs hide a slow sawtooth. */
FilteredCurves filter_all(Points points, double slope)
{
    static const double shares[] = {0.5, 0, 1}; /* median, lowest, highest */
    g_auto(Points) detrended = points_minus_line(points, slope);
    FilteredCurves filtered = {.curves = {points_minus_line(points, 0)}, .count = 1};
    for (size_t blocks = MAX_BLOCKS; blocks >= MIN_BLOCKS; blocks /= 2) {
        if (points.count + 1 < MIN_BLOCK_SAMPLES * blocks)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
            add_curve(&filtered, filter_blocks(points, detrended.y, blocks, shares[i]));
    }
    add_curve(&filtered, filter_troughs(points));
    return filtered;
}

void filtered_clear(FilteredCurves *filtered)
{
    while (filtered->count > 0)
        points_clear(&filtered->curves[--filtered->count]);
}

Points filtered_least_noisy(const FilteredCurves *filtered, double (*noise_of)(Points curve))
{
    Points best = filtered->curves[0];
    double least = noise_of(best);
    for (size_t i = 1; i < filtered->count && least > best.epsilon; i++) {
        const Points curve = filtered->curves[i];
        const double noise = curve.count < MIN_POINTS_FOR_NOISE ? INFINITY : noise_of(curve);
        if (noise < COARSER_NOISE_SHARE * least) {
            best = curve;
            least = noise;
        }
    }
    return best;
}
