#include "analysis/fit/parts.h"

enum { LATE_EIGHTHS = 4 };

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

static LineFit window(Points curve, double from, double to)
{
    return slope_of(points_part(curve, from, to), curve);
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
