#include "analysis/fit/view.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_BLOCKS = 10, MOST_BLOCKS = 1280, FEWEST_TROUGHS = 3, FEWEST_VISITS = 3 };

/* The sample from `first` to before `end` that has this share of the others below it. */
static size_t pick(const double *heights, size_t first, size_t end, double share, double *spare)
{
    for (size_t i = first; i < end; i++)
        spare[i - first] = heights[i];
    const double height = quantile(spare, end - first, share);
    size_t picked = end - 1;
    while (picked > first && heights[picked] != height)
        picked--;
    return picked;
}

static Points block_view(Points points, const double *heights, size_t blocks, double share)
{
    Points view = points_like(points, blocks);
    g_autofree double *spare = g_new(double, points.count);
    for (size_t block = 1, first = 0; block <= blocks; block++) {
        size_t end = first;
        while (end < points.count && points.x[end] <= (double)block / (double)blocks * points.span)
            end++;
        if (end == first)
            continue;
        const size_t picked = pick(heights, first, end, share, spare);
        points_append(&view, points.x[picked], points.y[picked]);
        first = end;
    }
    return view;
}

/* Troughs stand for the whole curve only if they come at something like a fixed period. */
static bool evenly_spread(Points view)
{
    if (view.count < FEWEST_TROUGHS)
        return false;
    const double first = view.x[0], last = view.x[view.count - 1];
    double longest = MAX(first, view.span - last);
    for (size_t i = 1; i < view.count; i++)
        longest = MAX(longest, view.x[i] - view.x[i - 1]);
    return longest <= 1.6 * (last - first) / (double)(view.count - 1);
}

/* The samples that follow the largest falls. */
static Points trough_view(Points points)
{
    const double slope = points_median_slope(points);
    const size_t count = points.count - 1;
    g_autofree double *jumps = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        jumps[i] = points_jump(points, i + 1, slope);
    const double third_deepest = quantile(jumps, count, 2.5 / (double)(count - 1));
    Points view = points_like(points, count);
    for (size_t i = 1; i < points.count; i++)
        if (points_jump(points, i, slope) < third_deepest / 3 - points.tiny)
            points_append(&view, points.x[i], points.y[i]);
    if (!evenly_spread(view))
        points_clear(&view);
    return view;
}

static int by_value(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double commonest_height(Points points, double slope)
{
    g_auto(Points) tilted = points_tilted(points, slope);
    qsort(tilted.y, tilted.count, sizeof *tilted.y, by_value);
    size_t best = 0, most = 0;
    for (size_t first = 0, end = 1; first < tilted.count; first = end++) {
        while (end < tilted.count && tilted.y[end] <= tilted.y[first] + tilted.tiny)
            end++;
        best = end - first > most ? first : best;
        most = MAX(most, end - first);
    }
    return tilted.y[best];
}

Points view_of_line(Points points)
{
    const Points tail = points_tail(points);
    const double slope = points_median_slope(tail), height = commonest_height(tail, slope);
    g_auto(Points) tilted = points_tilted(points, slope);
    Points view = points_like(points, points.count);
    size_t visits = 0;
    for (size_t i = 0, previous = 0; i < points.count; i++) {
        if (fabs(tilted.y[i] - height) > tilted.tiny)
            continue;
        points_append(&view, points.x[i], points.y[i]);
        visits += i > previous + 1;
        previous = i;
    }
    if (visits < FEWEST_VISITS || 5 * points_part(view, 0.5, 1).count < tail.count ||
        view.x[0] > 0.55 * view.span || view.x[view.count - 1] < 0.85 * view.span ||
        view.x[view.count - 1] - view.x[0] < view.span / 2.5)
        points_clear(&view);
    return view;
}

static void add_view(Views *views, Points view)
{
    if (view.count >= FEWEST_TROUGHS)
        views->view[views->count++] = view;
    else
        points_clear(&view);
}

Views views_of(Points points, double slope)
{
    static const double shares[] = {0.5, 0, 1};
    g_auto(Points) tilted = points_tilted(points, slope);
    Views views = {.view = {points_tilted(points, 0)}, .count = 1};
    for (size_t blocks = MOST_BLOCKS; blocks >= FEWEST_BLOCKS; blocks /= 2) {
        if (points.count + 1 < 3 * blocks)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
            add_view(&views, block_view(points, tilted.y, blocks, shares[i]));
    }
    add_view(&views, trough_view(points));
    return views;
}

void views_clear(Views *views)
{
    while (views->count > 0)
        points_clear(&views->view[--views->count]);
}

Points views_calmest(const Views *views, double (*unrest)(Points view))
{
    Points calmest = views->view[0];
    double least = unrest(calmest);
    for (size_t i = 1; i < views->count && least > calmest.tiny; i++) {
        const Points view = views->view[i];
        const double its = view.count < FEWEST_TO_SHOW_NOISE ? INFINITY : unrest(view);
        if (its < least / 2) {
            calmest = view;
            least = its;
        }
    }
    return calmest;
}
