#include "analysis/fit/line.h"

#include <math.h>

enum { MOST_JUMPS = 4, POINTS_PER_JUMP = 6 };

static size_t count_falls(Points view, double slope, double depth)
{
    const Points warm = points_warm(view);
    size_t falls = 0;
    for (size_t i = 1; i < warm.count; i++)
        falls += points_jump(warm, i, slope) < -depth;
    return falls;
}

/* A fall that has its like elsewhere is a pool emptying, or noise: it belongs to the slope. */
static bool is_one_time(double jump, Points view, double slope)
{
    return jump > 0 || count_falls(view, slope, -jump / 2) < 2;
}

/* The largest jumps, up or down, from the largest. */
static void find_largest(Points part, double slope, double largest[MOST_JUMPS + 1])
{
    for (size_t i = 1; i < part.count; i++) {
        double jump = points_jump(part, i, slope);
        for (size_t rank = 0; rank <= MOST_JUMPS; rank++) {
            if (fabs(jump) <= fabs(largest[rank]))
                continue;
            const double displaced = largest[rank];
            largest[rank] = jump;
            jump = displaced;
        }
    }
}

/* The size from which on jumps are one-time: they are few, and dwarf all others. */
static double least_one_time(Points part, Points view, double slope)
{
    double largest[MOST_JUMPS + 1] = {0}, least = INFINITY;
    find_largest(part, slope, largest);
    const bool all_but_one_exact = part.count == POINTS_PER_JUMP - 1 &&
                                   fabs(largest[1]) <= part.tiny &&
                                   count_falls(view, slope, part.tiny) == 0;
    const size_t most = CLAMP(part.count / POINTS_PER_JUMP, all_but_one_exact, MOST_JUMPS);
    for (size_t rank = 0; rank < most; rank++) {
        if (!is_one_time(largest[rank], view, slope))
            break;
        if (fabs(largest[rank]) > 4 * fabs(largest[rank + 1]) + part.tiny)
            least = fabs(largest[rank]);
    }
    return least;
}

/* Exact where the curve is: nothing but a few jumps departs from the median slope. */
static Line line_without_jumps(Points part, Points view)
{
    const double slope = points_median_slope(part), least = least_one_time(part, view, slope);
    g_auto(Points) rest = points_like(part, part.count);
    points_append(&rest, part.x[0], 0);
    for (size_t i = 1; i < part.count; i++) {
        const double jump = points_jump(part, i, slope);
        const bool counts = fabs(jump) < least && fabs(jump) > part.tiny;
        points_append(&rest, part.x[i], rest.y[i - 1] + (counts ? jump : 0));
    }
    Line line = regress_walk(rest);
    line.slope += slope;
    return line;
}

/* For noise, in which a step may not stand out. Even where a step does not improve the fit, the
 * margin covers the slope that would be left if it were real. */
static Line line_with_a_step(Points part, Points view)
{
    Line plain = regress(part, 0);
    double size = 0;
    const size_t cut = regress_best_cut(part, &size);
    if (cut == 0 || part.count < POINTS_PER_JUMP)
        return plain;
    const Line stepped = regress(part, cut);
    if (!is_one_time(size, view, stepped.slope))
        return plain;
    if (stepped.margin < plain.margin)
        return stepped;
    plain.margin = MAX(plain.margin, plain.slope - stepped.slope + stepped.margin / 3);
    return plain;
}

Line line_through(Points part, Points view)
{
    if (part.count < FEWEST_IN_LINE)
        return (Line){0, INFINITY, INFINITY};
    const Line exact = line_without_jumps(part, view);
    if (exact.error == 0)
        return exact;
    const Line noisy = line_with_a_step(part, view);
    return noisy.margin < exact.margin ? noisy : exact;
}
