#include "analysis/fit/parts.h"

#include <math.h>

/* The smaller of the largest rise and the largest fall: noise goes both ways, a step only one. */
static double late_noise(Points curve)
{
    const Points late = points_second_half(curve);
    return MIN(points_swing(late, -1), points_swing(late, 1));
}

/* Walks back from the end for as long as the least noisy curve keeps within a band, then forward to
 * the first sample in that band. */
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

FinalLevel final_level(Points points, double slope, double tolerance)
{
    g_auto(Points) level = points_minus_line(points, slope);
    const size_t first = first_settled(level, tolerance), count = level.count - first;
    double *values = level.y + first;
    const double spread =
        quantile(values, count, 1 - SPIKE_SHARE) - quantile(values, count, SPIKE_SHARE);
    return (FinalLevel){level.x[first], quantile(values, count, 0.5) + slope * level.span, spread};
}
