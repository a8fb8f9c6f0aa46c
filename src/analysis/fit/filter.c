#include "analysis/fit/parts.h"

#include <math.h>
#include <stdlib.h>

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
