/* The slope at which a curve ends, and whether that is clear of the noise. */
#include "analysis/fit/parts.h"

/* What too few points give. */
#define UNKNOWN_LINE ((LineFit){0, INFINITY, INFINITY})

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

double regress_slope(Points points)
{
    const Batches batches = batches_of(points);
    const SquareSums sums = sums_of(&batches, 0, 0);
    return sums.xy / sums.xx;
}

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
    const Batches batches = batches_of(rest);
    LineFit line = solve(&batches, 1, rest.epsilon);
    line.slope += slope;
    return line;
}

/* The slope of a part of a curve, apart from the one-time jumps in it. */
static LineFit slope_of(Points part, Points curve)
{
    if (part.count < 3)
        return UNKNOWN_LINE;
    const LineFit exact = line_without_jumps(part, curve);
    if (exact.error == 0)
        return exact;
    const LineFit noisy = regress(part);
    return noisy.margin < exact.margin ? noisy : exact;
}

static LineFit window(Points curve, double from, double to)
{
    return slope_of(points_part(curve, from, to), curve);
}

/* The filtered curve that the trend is fitted to. */
typedef struct {
    Points curve; /* owned */
    LineFit late; /* its second half */
} ChosenCurve;

/* The finest curve, unless a coarser one gives a much narrower margin. */
static ChosenCurve narrowest_curve(Points points, double slope)
{
    g_auto(FilteredCurves) filtered = filter_all(points, slope);
    size_t index = 0;
    LineFit best = slope_of(points_second_half(points), points);
    for (size_t i = 1; i < filtered.count && best.error > 0; i++) {
        const LineFit late = slope_of(points_second_half(filtered.curves[i]), filtered.curves[i]);
        if (late.margin < COARSER_MARGIN_SHARE * best.margin) {
            index = i;
            best = late;
        }
    }
    return (ChosenCurve){points_minus_line(filtered.curves[index], 0), best};
}

/* Filters work best along the slope, so a first pass estimates it. */
static ChosenCurve choose_curve(Points points)
{
    ChosenCurve first = narrowest_curve(points, 0);
    if (first.curve.count == points.count && first.late.error == 0)
        return first;
    points_clear(&first.curve);
    Points line = filter_on_line(points);
    if (line.count >= MIN_WINDOW)
        return (ChosenCurve){line, slope_of(points_second_half(line), line)};
    points_clear(&line);
    return narrowest_curve(points, first.late.slope);
}

/* Lepski's method: lengthens the window while its slope agrees with every shorter one, and keeps
 * the narrowest margin. */
static LineFit best_window(const ChosenCurve *chosen, double *start)
{
    static const double starts[] = {0.75, 0.625, 0.5, 0.375, 0.25, 0.125, 0.0625, 0};
    LineFit best = UNKNOWN_LINE;
    double low = -INFINITY, high = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        const bool is_half = starts[i] == SECOND_HALF;
        if (!is_half && points_part(chosen->curve, starts[i], 1).count < MIN_WINDOW)
            continue;
        const LineFit line = is_half ? chosen->late : window(chosen->curve, starts[i], 1);
        if (line.slope < low || line.slope > high)
            break;
        low = MAX(low, line.slope - line.margin);
        high = MIN(high, line.slope + line.margin);
        if (line.margin < best.margin) {
            best = line;
            *start = starts[i];
        }
    }
    return best;
}

static bool clearly_steeper(LineFit line, LineFit other)
{
    return line.slope - other.slope >
           CLEAR_SIGMAS * hypot(line.error, other.error) + SAME_WITHIN * fabs(line.slope);
}

/* Aitken's extrapolation: where three slopes lead whose differences shrink by a fixed factor. */
static double limit_of(const LineFit lines[3])
{
    const double first = lines[0].slope - lines[1].slope, second = lines[1].slope - lines[2].slope;
    return first > second && second > 0 ? lines[2].slope - second * second / (first - second) : NAN;
}

enum { LATE_EIGHTHS = 4 };

/* The slopes of the last three quarters of the run, and of its last four eighths. */
typedef struct {
    LineFit second, third, fourth;
    LineFit eighths[LATE_EIGHTHS];
} PartSlopes;

/* Whether the slope falls fast enough to add up to a finite amount. The last two quarters have
 * their middles at 5/8 and 7/8 of the run. */
static bool converges(const PartSlopes *slopes)
{
    return slopes->third.slope / slopes->fourth.slope > pow(7.0 / 5, CONVERGING_POWER);
}

/* A slowing curve still leaks if it has straightened out, or clearly tends to a slope. */
static void judge_slowing(Trend *trend, const PartSlopes *slopes)
{
    const LineFit before = slopes->eighths[LATE_EIGHTHS - 2],
                  last = slopes->eighths[LATE_EIGHTHS - 1];
    const double limit = limit_of(slopes->eighths + 1);
    const double disagreement = fabs(limit - limit_of(slopes->eighths));
    if (disagreement < LIMIT_WITHIN * limit && limit > MIN_LIMIT_SHARE * last.slope) {
        trend->grows = true;
        trend->line = (LineFit){limit, disagreement, CLEAR_SIGMAS * disagreement};
    } else if (last.slope <= STRAIGHT_SHARE * before.slope) {
        trend->grows = false;
        trend->pace = converges(slopes) ? PACE_STOPPING : PACE_SLOWING;
    }
}

/* A late onset is steeper at the end too, but does not go on getting steeper. */
static bool accelerates(const PartSlopes *slopes)
{
    const LineFit *eighths = slopes->eighths;
    return clearly_steeper(slopes->fourth, slopes->third) &&
           clearly_steeper(slopes->third, slopes->second) &&
           eighths[3].slope > ACCELERATING_GAIN * eighths[2].slope;
}

static bool slows(const PartSlopes *slopes)
{
    return slopes->fourth.slope > LIKELY_SIGMAS * slopes->fourth.error &&
           clearly_steeper(slopes->third, slopes->fourth);
}

static void judge_pace(Trend *trend, Points curve)
{
    PartSlopes slopes = {
        .second = window(curve, SECOND_QUARTER, SECOND_HALF),
        .third = window(curve, SECOND_HALF, LAST_QUARTER),
        .fourth = window(curve, LAST_QUARTER, 1),
    };
    for (size_t i = 0; i < LATE_EIGHTHS; i++)
        slopes.eighths[i] =
            window(curve, SECOND_HALF + (double)i / 8, SECOND_HALF + (double)(i + 1) / 8);
    if (trend->grows && accelerates(&slopes))
        trend->pace = PACE_ACCELERATING;
    else if (slows(&slopes))
        judge_slowing(trend, &slopes);
}

/* Early samples may narrow the margin, but the second half and the last quarter have to show the
 * slope too. They need half the evidence if they continue the line of the first half. */
static bool grows(LineFit line, double start, const ChosenCurve *chosen)
{
    const LineFit late = chosen->late, quarter = window(chosen->curve, LAST_QUARTER, 1);
    const bool one_line = start < SECOND_HALF && late.slope > CONTINUED_SHARE * line.slope;
    const double sigmas = one_line ? CLEAR_SIGMAS / 2.0 : CLEAR_SIGMAS;
    if (line.slope <= line.margin || late.slope <= sigmas * late.error)
        return false;
    return isinf(quarter.margin) ||
           quarter.slope + one_line * quarter.error > LAST_QUARTER_SHARE * line.slope;
}

Trend trend_of(Points points)
{
    ChosenCurve chosen = choose_curve(points);
    double start = SECOND_HALF;
    const LineFit line = best_window(&chosen, &start);
    Trend trend = {grows(line, start, &chosen), line, chosen.late, PACE_EVEN};
    judge_pace(&trend, chosen.curve);
    const bool exact = chosen.curve.count == points.count && trend.line.error == 0;
    trend.line.margin = exact ? 0 : MAX(trend.line.margin, MIN_MARGIN * fabs(trend.line.slope));
    points_clear(&chosen.curve);
    return trend;
}
