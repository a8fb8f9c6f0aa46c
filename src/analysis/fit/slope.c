#include "analysis/fit/parts.h"

static size_t count_falls(Points curve, double slope, double depth)
{
    const Points running = points_after_startup(curve);
    size_t falls = 0;
    for (size_t i = 1; i < running.count; i++)
        falls += points_jump(running, i, slope) < -depth;
    return falls;
}

/* A fall that repeats is a pool emptying, or noise, and has to stay in the fit. */
static bool is_one_time(double jump, Points curve, double slope)
{
    return jump > 0 || count_falls(curve, slope, -jump * REPEATED_FALL_SHARE) < 2;
}

/* The largest jumps, up or down, from the largest. */
static void find_largest(Points part, double slope, double largest[MAX_JUMPS + 1])
{
    for (size_t i = 1; i < part.count; i++) {
        double jump = points_jump(part, i, slope);
        for (size_t rank = 0; rank <= MAX_JUMPS; rank++) {
            if (fabs(jump) <= fabs(largest[rank]))
                continue;
            const double displaced = largest[rank];
            largest[rank] = jump;
            jump = displaced;
        }
    }
}

/* The size from which jumps are one-time: they are few, and far larger than all others. The
 * shortest window may have one only if it is otherwise exact. */
static double least_one_time(Points part, Points curve, double slope)
{
    double largest[MAX_JUMPS + 1] = {0}, least = INFINITY;
    find_largest(part, slope, largest);
    const bool all_but_one_exact = part.count == MIN_WINDOW && fabs(largest[1]) <= part.epsilon &&
                                   count_falls(curve, slope, part.epsilon) == 0;
    const size_t most = CLAMP(part.count / POINTS_PER_JUMP, all_but_one_exact, MAX_JUMPS);
    for (size_t rank = 0; rank < most; rank++) {
        if (!is_one_time(largest[rank], curve, slope))
            break;
        if (fabs(largest[rank]) > OUTLIER_FACTOR * fabs(largest[rank + 1]) + part.epsilon)
            least = fabs(largest[rank]);
    }
    return least;
}

/* Leaves out the one-time jumps, and takes the rest as a random walk around the median slope. An
 * exact line with a few jumps gets an error of 0. */
static LineFit line_without_jumps(Points part, Points curve)
{
    const double slope = points_median_slope(part), least = least_one_time(part, curve, slope);
    g_auto(Points) rest = points_new(part, part.count);
    points_append(&rest, part.x[0], 0);
    for (size_t i = 1; i < part.count; i++) {
        const double jump = points_jump(part, i, slope);
        const bool counts = fabs(jump) < least && fabs(jump) > part.epsilon;
        points_append(&rest, part.x[i], rest.y[i - 1] + (counts ? jump : 0));
    }
    LineFit line = regress_walk(rest);
    line.slope += slope;
    return line;
}

LineFit slope_of(Points part, Points curve)
{
    if (part.count < 3)
        return UNKNOWN_LINE;
    const LineFit exact = line_without_jumps(part, curve);
    if (exact.error == 0)
        return exact;
    const LineFit noisy = regress(part);
    return noisy.margin < exact.margin ? noisy : exact;
}
