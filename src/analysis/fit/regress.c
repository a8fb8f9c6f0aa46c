#include "analysis/fit/regress.h"

#include <math.h>

/* Only slow noise can pass for growth, so the noise is judged on this many averages. */
enum { BATCHES = 24 };

static const double sigmas = 4;

/* The averages on one side of a cut. */
typedef struct {
    double x[BATCHES + 1];
    double y[BATCHES + 1];
    size_t count;
} Side;

typedef struct {
    double xx, xy, yy;
} Sums;

static Side side_of(Points points, size_t first, size_t end)
{
    const size_t count = end - first;
    Side side = {.count = MIN(count, (BATCHES * count + points.count - 1) / points.count)};
    for (size_t batch = 0; batch < side.count; batch++) {
        const size_t from = first + count * batch / side.count;
        const size_t to = first + count * (batch + 1) / side.count;
        for (size_t i = from; i < to; i++) {
            side.x[batch] += points.x[i] - points.x[first];
            side.y[batch] += points.y[i] - points.y[first];
        }
        side.x[batch] /= (double)(to - from);
        side.y[batch] /= (double)(to - from);
    }
    return side;
}

/* The Prais-Winsten transform, which makes noise of this correlation independent, applied to what
 * a line of this slope leaves. The side has its own level. */
static void add_side(Sums *sums, const Side *side, double correlation, double slope)
{
    double ones = 0, one_x = 0, one_y = 0;
    for (size_t i = 0; i < side->count; i++) {
        const double own = i ? 1 : sqrt(1 - correlation * correlation), past = i ? correlation : 0;
        const size_t before = i ? i - 1 : 0;
        const double one = own - past, x = own * side->x[i] - past * side->x[before];
        const double y = own * side->y[i] - past * side->y[before] - slope * x;
        *sums = (Sums){sums->xx + x * x, sums->xy + x * y, sums->yy + y * y};
        ones += one * one;
        one_x += one * x;
        one_y += one * y;
    }
    if (ones > 0)
        *sums = (Sums){sums->xx - one_x * one_x / ones, sums->xy - one_x * one_y / ones,
                       sums->yy - one_y * one_y / ones};
}

static Sums sums_of(const Side sides[2], double correlation, double slope)
{
    Sums sums = {0};
    add_side(&sums, &sides[0], correlation, slope);
    add_side(&sums, &sides[1], correlation, slope);
    return sums;
}

/* Student's t at `sigmas`, by Wallace's approximation. */
static double multiplier(double freedom)
{
    const double z = sigmas * (8 * freedom + 3) / (8 * freedom + 1);
    return sqrt(freedom * expm1(z * z / freedom));
}

static Line solve(const Side sides[2], double correlation, double tiny)
{
    const double freedom = (double)(sides[0].count + sides[1].count) - (sides[0].count ? 3 : 2);
    if (freedom < 1)
        return (Line){0, INFINITY, INFINITY};
    const Sums sums = sums_of(sides, correlation, 0);
    const double slope = sums.xy / sums.xx;
    const double left = MAX(sums_of(sides, correlation, slope).yy, 0);
    const double error = sqrt(left / freedom / sums.xx);
    return (Line){slope, error, multiplier(freedom) * error + tiny / sqrt(sums.xx)};
}

/* From the Durbin-Watson ratio. A fitted line hides correlation, and few points show little, so
 * this is an upper bound and not an estimate. */
static double highest_correlation(const Side sides[2])
{
    const double count = (double)(sides[0].count + sides[1].count),
                 slope = solve(sides, 0, 0).slope;
    const double levels = sums_of(sides, 0, slope).yy, changes = sums_of(sides, 1, slope).yy;
    const double seen = levels > 0 ? 1 - changes / levels / 2 : 1;
    return CLAMP(seen + (sides[0].count ? 9 : 6) / count + 1.5 / sqrt(count), 0, 1);
}

Line regress(Points points, size_t cut)
{
    const Side sides[2] = {side_of(points, 0, cut), side_of(points, cut, points.count)};
    return solve(sides, highest_correlation(sides), points.tiny);
}

Line regress_walk(Points points)
{
    const Side sides[2] = {{.count = 0}, side_of(points, 0, points.count)};
    return solve(sides, 1, points.tiny);
}

size_t regress_best_cut(Points points, double *size)
{
    const double count = (double)points.count;
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < points.count; i++) {
        mean_x += points.x[i] / count;
        mean_y += points.y[i] / count;
    }
    for (size_t i = 0; i < points.count; i++) {
        xx += (points.x[i] - mean_x) * (points.x[i] - mean_x);
        xy += (points.x[i] - mean_x) * (points.y[i] - mean_y);
    }
    size_t best = 0;
    double most = 0, after_x = 0, after_y = 0;
    *size = 0;
    for (size_t cut = points.count - 1; cut > 0; cut--) {
        const double after = count - (double)cut;
        after_x += points.x[cut] - mean_x;
        after_y += points.y[cut] - mean_y - xy / xx * (points.x[cut] - mean_x);
        const double jump = after_y / (after * (1 - after / count) - after_x * after_x / xx);
        if (jump * after_y > most) {
            most = jump * after_y;
            best = cut;
            *size = jump;
        }
    }
    return best;
}
