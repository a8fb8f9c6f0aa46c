#include "analysis/fit/parts.h"

/* The averages of consecutive points. */
typedef struct {
    double x[BATCHES];
    double y[BATCHES];
    size_t count;
} Batches;

typedef struct {
    double xx, xy, yy;
} SquareSums;

static Batches batches_of(Points points)
{
    Batches batches = {.count = MIN(points.count, BATCHES)};
    for (size_t batch = 0; batch < batches.count; batch++) {
        const size_t from = points.count * batch / batches.count;
        const size_t to = points.count * (batch + 1) / batches.count;
        for (size_t i = from; i < to; i++) {
            batches.x[batch] += points.x[i] - points.x[0];
            batches.y[batch] += points.y[i] - points.y[0];
        }
        batches.x[batch] /= (double)(to - from);
        batches.y[batch] /= (double)(to - from);
    }
    return batches;
}

/* The Prais-Winsten transform, which makes noise of this correlation independent, applied to the
 * residuals from a line of this slope. */
static SquareSums sums_of(const Batches *batches, double correlation, double slope)
{
    SquareSums sums = {0};
    double ones = 0, one_x = 0, one_y = 0;
    for (size_t i = 0; i < batches->count; i++) {
        const double own = i ? 1 : sqrt(1 - correlation * correlation), past = i ? correlation : 0;
        const size_t before = i ? i - 1 : 0;
        const double one = own - past, x = own * batches->x[i] - past * batches->x[before];
        const double y = own * batches->y[i] - past * batches->y[before] - slope * x;
        sums = (SquareSums){sums.xx + x * x, sums.xy + x * y, sums.yy + y * y};
        ones += one * one;
        one_x += one * x;
        one_y += one * y;
    }
    if (ones == 0)
        return sums;
    return (SquareSums){sums.xx - one_x * one_x / ones, sums.xy - one_x * one_y / ones,
                        sums.yy - one_y * one_y / ones};
}

/* Student's t at MARGIN_SIGMAS, by Wallace's approximation. */
static double student_t(double freedom)
{
    const double z = MARGIN_SIGMAS * (8 * freedom + 3) / (8 * freedom + 1);
    return sqrt(freedom * expm1(z * z / freedom));
}

static LineFit solve(const Batches *batches, double correlation, double epsilon)
{
    const double freedom = (double)batches->count - 2; /* less the slope and the level */
    if (freedom < 1)
        return UNKNOWN_LINE;
    const SquareSums sums = sums_of(batches, correlation, 0);
    const double slope = sums.xy / sums.xx;
    const double residual = MAX(sums_of(batches, correlation, slope).yy, 0);
    const double error = sqrt(residual / freedom / sums.xx);
    return (LineFit){slope, error, student_t(freedom) * error + epsilon / sqrt(sums.xx)};
}

/* An upper bound of the noise's correlation, from the Durbin-Watson ratio. */
static double highest_correlation(const Batches *batches)
{
    const double count = (double)batches->count, slope = solve(batches, 0, 0).slope;
    const double levels = sums_of(batches, 0, slope).yy, changes = sums_of(batches, 1, slope).yy;
    const double seen = levels > 0 ? 1 - changes / levels / 2 : 1;
    return CLAMP(seen + CORRELATION_BIAS / count + CORRELATION_SIGMAS / sqrt(count), 0, 1);
}

LineFit regress(Points points)
{
    const Batches batches = batches_of(points);
    return solve(&batches, highest_correlation(&batches), points.epsilon);
}

LineFit regress_walk(Points points)
{
    const Batches batches = batches_of(points);
    return solve(&batches, 1, points.epsilon);
}
