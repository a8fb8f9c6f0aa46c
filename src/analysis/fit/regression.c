#include "analysis/fit/regression.h"

/* The averages on one side of a cut. */
typedef struct {
    double x[BATCHES + 1];
    double y[BATCHES + 1];
    size_t count;
} Batches;

typedef struct {
    double xx, xy, yy;
} SquareSums;

static Batches batches_of(Points points, size_t first, size_t end)
{
    const size_t count = end - first;
    Batches side = {.count = MIN(count, (BATCHES * count + points.count - 1) / points.count)};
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

/* The Prais-Winsten transform, which makes noise of this correlation independent, applied to the
 * residuals from a line of this slope. Each side has its own level. */
static void add_side(SquareSums *sums, const Batches *side, double correlation, double slope)
{
    double ones = 0, one_x = 0, one_y = 0;
    for (size_t i = 0; i < side->count; i++) {
        const double own = i ? 1 : sqrt(1 - correlation * correlation), past = i ? correlation : 0;
        const size_t before = i ? i - 1 : 0;
        const double one = own - past, x = own * side->x[i] - past * side->x[before];
        const double y = own * side->y[i] - past * side->y[before] - slope * x;
        *sums = (SquareSums){sums->xx + x * x, sums->xy + x * y, sums->yy + y * y};
        ones += one * one;
        one_x += one * x;
        one_y += one * y;
    }
    if (ones > 0)
        *sums = (SquareSums){sums->xx - one_x * one_x / ones, sums->xy - one_x * one_y / ones,
                             sums->yy - one_y * one_y / ones};
}

static SquareSums sums_of(const Batches sides[2], double correlation, double slope)
{
    SquareSums sums = {0};
    add_side(&sums, &sides[0], correlation, slope);
    add_side(&sums, &sides[1], correlation, slope);
    return sums;
}

/* Student's t at MARGIN_SIGMAS, by Wallace's approximation. */
static double student_t(double freedom)
{
    const double z = MARGIN_SIGMAS * (8 * freedom + 3) / (8 * freedom + 1);
    return sqrt(freedom * expm1(z * z / freedom));
}

/* The slope, and a level for each side that has points. */
static double parameters(const Batches sides[2])
{
    return sides[0].count ? 3 : 2;
}

static LineFit solve(const Batches sides[2], double correlation, double epsilon)
{
    const double freedom = (double)(sides[0].count + sides[1].count) - parameters(sides);
    if (freedom < 1)
        return UNKNOWN_LINE;
    const SquareSums sums = sums_of(sides, correlation, 0);
    const double slope = sums.xy / sums.xx;
    const double residual = MAX(sums_of(sides, correlation, slope).yy, 0);
    const double error = sqrt(residual / freedom / sums.xx);
    return (LineFit){slope, error, student_t(freedom) * error + epsilon / sqrt(sums.xx)};
}

/* An upper bound of the noise's correlation, from the Durbin-Watson ratio. */
static double highest_correlation(const Batches sides[2])
{
    const double count = (double)(sides[0].count + sides[1].count),
                 slope = solve(sides, 0, 0).slope;
    const double levels = sums_of(sides, 0, slope).yy, changes = sums_of(sides, 1, slope).yy;
    const double seen = levels > 0 ? 1 - changes / levels / 2 : 1;
    const double bias = CORRELATION_BIAS * parameters(sides) / count;
    return CLAMP(seen + bias + CORRELATION_SIGMAS / sqrt(count), 0, 1);
}

LineFit regress(Points points, size_t cut)
{
    const Batches sides[2] = {batches_of(points, 0, cut), batches_of(points, cut, points.count)};
    return solve(sides, highest_correlation(sides), points.epsilon);
}

LineFit regress_walk(Points points)
{
    const Batches sides[2] = {{.count = 0}, batches_of(points, 0, points.count)};
    return solve(sides, 1, points.epsilon);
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
