#include "analysis/fit/ladder.h"

#include "analysis/fit/view.h"

#include <math.h>

/* The point after a fall that dwarfs every other move; 0 if there is none. */
static size_t one_time_drop(Points view)
{
    size_t at = 0;
    double deepest = 0;
    for (size_t i = 1; i < view.count; i++) {
        at = -points_jump(view, i, 0) > deepest ? i : at;
        deepest = MAX(deepest, -points_jump(view, i, 0));
    }
    for (size_t i = 1; i < view.count; i++) {
        const double jump = points_jump(view, i, 0) / deepest;
        if (i != at && (jump < -0.1 || jump > 0.3))
            return 0;
    }
    return at;
}

static double deepest_fall(Points view)
{
    const Points warm = points_part(view, 1.0 / 8, 1);
    const size_t drop = one_time_drop(warm);
    return fmax(points_swing(points_slice(warm, 0, drop), -1),
                points_swing(points_slice(warm, drop, warm.count), -1));
}

/* A curve that wanders may fall little by luck, so its usual move is heeded too. */
static double noise_of(Points view)
{
    const double fall = deepest_fall(view);
    return fall > view.tiny ? fmax(1.5 * fall, 4 * points_usual_jump(view, 0)) : view.tiny;
}

Ladder ladder_of(Points points)
{
    g_auto(Views) views = views_of(points, 0);
    const Points view = views_calmest(&views, noise_of), tail = points_tail(view);
    Ladder ladder = {
        .rungs = g_new(Rung, view.count),
        .span = view.span,
        .noise = noise_of(view),
        .spacing = (tail.x[tail.count - 1] - tail.x[0]) / (double)(tail.count - 1),
    };
    double level = view.y[0];
    for (size_t i = 1; i < view.count; i++) {
        const double size = view.y[i] - level;
        if (size > ladder.noise)
            ladder.rungs[ladder.count++] = (Rung){view.x[i - 1], view.x[i], size};
        if (fabs(size) > ladder.noise)
            level = view.y[i];
    }
    return ladder;
}

Ladder ladder_sized(Ladder ladder, double least, double most)
{
    Ladder sized = {g_new(Rung, ladder.count + 1), 0, ladder.span, ladder.noise, ladder.spacing};
    for (size_t i = 0; i < ladder.count; i++)
        if (ladder.rungs[i].size >= least && ladder.rungs[i].size <= most)
            sized.rungs[sized.count++] = ladder.rungs[i];
    return sized;
}

void ladder_clear(Ladder *ladder)
{
    g_clear_pointer(&ladder->rungs, g_free);
}

Ladder ladder_after(Ladder ladder, double fraction)
{
    while (ladder.count > 0 && ladder.rungs[0].before < fraction * ladder.span) {
        ladder.rungs++;
        ladder.count--;
    }
    return ladder;
}

double ladder_height(Ladder ladder)
{
    double height = 0;
    for (size_t i = 0; i < ladder.count; i++)
        height += ladder.rungs[i].size;
    return height;
}

double ladder_size(Ladder ladder, double share)
{
    g_autofree double *sizes = g_new(double, ladder.count);
    for (size_t i = 0; i < ladder.count; i++)
        sizes[i] = ladder.rungs[i].size;
    return quantile(sizes, ladder.count, share);
}

double ladder_weight(Ladder ladder)
{
    const double height = ladder_height(ladder);
    double squares = 0;
    for (size_t i = 0; i < ladder.count; i++)
        squares += pow(ladder.rungs[i].size / height, 2);
    return 1 / squares;
}

double ladder_centre(Ladder ladder, double from)
{
    double moment = 0;
    for (size_t i = 0; i < ladder.count; i++) {
        const Rung rung = ladder.rungs[i];
        moment += rung.size * ((rung.before + rung.at) / 2 - from);
    }
    return moment / ladder_height(ladder) / (ladder.span - from);
}

double ladder_gap(Ladder ladder)
{
    return (ladder.rungs[ladder.count - 1].at - ladder.rungs[0].at) / (double)(ladder.count - 1);
}

double ladder_scatter(Ladder ladder)
{
    const double gap = ladder_gap(ladder), doubt = 4;
    double squares = doubt;
    for (size_t i = 1; i < ladder.count; i++)
        squares += pow((ladder.rungs[i].at - ladder.rungs[i - 1].at) / gap - 1, 2);
    return squares / ((double)ladder.count - 2 + doubt);
}

bool ladder_is_regular(Ladder ladder)
{
    const double gap = ladder_gap(ladder);
    for (size_t i = 1; i < ladder.count; i++) {
        const Rung last = ladder.rungs[i - 1], next = ladder.rungs[i];
        if (next.before - last.at > 1.05 * gap || next.at - last.before < 0.95 * gap)
            return false;
    }
    return true;
}
