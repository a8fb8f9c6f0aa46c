#include "analysis/fit/settle.h"

#include "analysis/fit/view.h"

#include <math.h>

/* Noise goes both ways, and a step only one. */
static double wobble(Points view)
{
    const Points tail = points_tail(view);
    return MIN(points_swing(tail, -1), points_swing(tail, 1));
}

/* Walks back from the end for as long as the calmest view keeps within a band, then forward to the
 * first sample in that band. */
static size_t first_settled(Points level, double play)
{
    g_auto(Views) views = views_of(level, 0);
    const Points view = views_calmest(&views, wobble);
    const double width = 2 * wobble(view) + play + level.tiny;
    double low = INFINITY, high = -INFINITY;
    size_t kept = view.count;
    for (; kept > 0 && MAX(high, view.y[kept - 1]) - MIN(low, view.y[kept - 1]) <= width; kept--) {
        low = MIN(low, view.y[kept - 1]);
        high = MAX(high, view.y[kept - 1]);
    }
    size_t first = 0;
    while (first + 1 < level.count &&
           ((kept > 0 && level.x[first] <= view.x[kept - 1]) || level.y[first] < high - width ||
            level.y[first] > low + width))
        first++;
    return first;
}

Settled settle(Points points, double slope, double play)
{
    g_auto(Points) level = points_tilted(points, slope);
    const size_t first = first_settled(level, play), count = level.count - first;
    double *values = level.y + first;
    const double spread = quantile(values, count, 0.9) - quantile(values, count, 0.1);
    return (Settled){level.x[first], quantile(values, count, 0.5) + slope * level.span, spread};
}
