#include "analysis/fit/trend.h"

#include "analysis/fit/view.h"

#include <math.h>

enum { FEWEST_IN_WINDOW = 5, EIGHTHS = 4 };

typedef struct {
    Points view; /* owned */
    Line tail;
} Choice;

/* A coarser view has to be clearly better, since the best of many is good by luck. */
static Choice choose_view(Points points, double slope)
{
    g_auto(Views) views = views_of(points, slope);
    size_t chosen = 0;
    Line best = line_through(points_tail(points), points);
    for (size_t i = 1; i < views.count && best.error > 0; i++) {
        const Line tail = line_through(points_tail(views.view[i]), views.view[i]);
        if (tail.margin < 0.7 * best.margin) {
            chosen = i;
            best = tail;
        }
    }
    return (Choice){points_tilted(views.view[chosen], 0), best};
}

/* Views are sharpest when they are taken along the slope, which takes a first choice to know. */
static Choice best_view(Points points)
{
    Choice first = choose_view(points, 0);
    if (first.view.count == points.count && first.tail.error == 0)
        return first;
    Points line = view_of_line(points);
    if (line.count >= FEWEST_IN_WINDOW) {
        points_clear(&first.view);
        return (Choice){line, line_through(points_tail(line), line)};
    }
    points_clear(&line);
    if (first.tail.slope == 0)
        return first;
    Choice second = choose_view(points, first.tail.slope);
    const bool better = second.tail.margin <= 1.4 * first.tail.margin;
    points_clear(better ? &first.view : &second.view);
    return better ? second : first;
}

static Line window(Points view, double from, double to)
{
    return line_through(points_part(view, from, to), view);
}

/* Lepski's method: lengthens the window while its slope agrees with every shorter one, and keeps
 * the narrowest margin. */
static Line final_line(const Choice *choice, double *start)
{
    static const double starts[] = {0.75, 0.625, 0.5, 0.375, 0.25, 0.125, 0.0625, 0};
    Line best = {0, INFINITY, INFINITY};
    double low = -INFINITY, high = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (starts[i] != 0.5 && points_part(choice->view, starts[i], 1).count < FEWEST_IN_WINDOW)
            continue;
        const Line line = starts[i] == 0.5 ? choice->tail : window(choice->view, starts[i], 1);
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

static bool clearly_steeper(Line line, Line other)
{
    return line.slope - other.slope > 3 * hypot(line.error, other.error) + 0.05 * fabs(line.slope);
}

/* Aitken's extrapolation: where three slopes lead whose differences shrink by a fixed factor. */
static double limit_of(const Line lines[3])
{
    const double first = lines[0].slope - lines[1].slope, second = lines[1].slope - lines[2].slope;
    return first > second && second > 0 ? lines[2].slope - second * second / (first - second) : NAN;
}

/* The slopes of the last three quarters of the run, and of its last four eighths. */
typedef struct {
    Line second, third, fourth;
    Line eighths[EIGHTHS];
} Slopes;

/* A slope that falls faster than 1/x, and does not let up, adds up to a finite amount. */
static bool converges(const Slopes *slopes)
{
    const double early = log(slopes->second.slope / slopes->third.slope) / log(5.0 / 3);
    const double late = log(slopes->third.slope / slopes->fourth.slope) / log(7.0 / 5);
    return late > 1.5 && late > 0.8 * early;
}

/* A slowing curve still leaks if it has straightened out, or clearly tends to a slope. */
static void follow_slowing(Trend *trend, const Slopes *slopes)
{
    const Line before = slopes->eighths[EIGHTHS - 2], last = slopes->eighths[EIGHTHS - 1];
    const double limit = limit_of(slopes->eighths + 1);
    const double doubt = fabs(limit - limit_of(slopes->eighths));
    const bool straight = last.slope > 0.9 * before.slope && last.slope > 4 * last.error;
    if (doubt < (straight ? 0.01 : 0.1) * limit && limit > 0.02 * last.slope) {
        trend->grows = true;
        trend->line = (Line){limit, doubt, MAX(3 * doubt, 0.03 * limit)};
    } else if (!straight) {
        trend->grows = false;
        trend->pace = converges(slopes) ? PACE_STOPPING : PACE_SLOWING;
    }
}

/* A late onset is steeper at the end too, but does not go on getting steeper. */
static bool quickens(const Slopes *slopes)
{
    const Line *eighths = slopes->eighths;
    return clearly_steeper(slopes->fourth, slopes->third) &&
           clearly_steeper(slopes->third, slopes->second) && eighths[1].slope > eighths[0].slope &&
           eighths[3].slope > 1.02 * eighths[2].slope;
}

static bool slows(const Slopes *slopes)
{
    return slopes->fourth.slope > 2 * slopes->fourth.error &&
           clearly_steeper(slopes->third, slopes->fourth) &&
           slopes->second.slope > slopes->third.slope;
}

static void follow_pace(Trend *trend, Points view)
{
    Slopes slopes = {
        .second = window(view, 0.25, 0.5),
        .third = window(view, 0.5, 0.75),
        .fourth = window(view, 0.75, 1),
    };
    for (size_t i = 0; i < EIGHTHS; i++)
        slopes.eighths[i] = window(view, (double)(4 + i) / 8, (double)(5 + i) / 8);
    if (trend->grows && quickens(&slopes))
        trend->pace = PACE_QUICKENING;
    else if (slows(&slopes))
        follow_slowing(trend, &slopes);
}

/* The earlier samples may sharpen a slope, but the late ones have to show it too: less clearly if
 * it is all one line. */
static bool grows(Line line, double start, const Choice *choice)
{
    const Line tail = choice->tail, quarter = window(choice->view, 0.75, 1);
    const bool one_line = start < 0.5 && tail.slope > 0.6 * line.slope;
    if (line.slope <= line.margin || tail.slope <= (one_line ? 1.5 : 3) * tail.error)
        return false;
    return isinf(quarter.margin) || quarter.slope + one_line * quarter.error > 0.4 * line.slope;
}

Trend trend_of(Points points)
{
    Choice choice = best_view(points);
    double start = 0.5;
    const Line line = final_line(&choice, &start);
    Trend trend = {grows(line, start, &choice), line, choice.tail, PACE_EVEN};
    follow_pace(&trend, choice.view);
    /* A selection of samples can be straight by coincidence. */
    const bool exact = choice.view.count == points.count && trend.line.error == 0;
    trend.line.margin = exact ? 0 : MAX(trend.line.margin, 0.01 * fabs(trend.line.slope));
    points_clear(&choice.view);
    return trend;
}
