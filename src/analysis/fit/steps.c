#include "analysis/fit/parts.h"

#include <math.h>

/* The point after a fall that is far larger than every other jump; 0 if there is none. */
static size_t one_time_drop(Points curve)
{
    size_t at = 0;
    double deepest = 0;
    for (size_t i = 1; i < curve.count; i++) {
        at = -points_jump(curve, i, 0) > deepest ? i : at;
        deepest = MAX(deepest, -points_jump(curve, i, 0));
    }
    for (size_t i = 1; i < curve.count; i++) {
        const double jump = points_jump(curve, i, 0) / deepest;
        if (i != at && (-jump > DROP_OTHER_FALLS || jump > DROP_OTHER_RISES))
            return 0;
    }
    return at;
}

static double deepest_fall(Points curve)
{
    const Points running = points_after_startup(curve);
    const size_t drop = one_time_drop(running);
    return fmax(points_swing(points_slice(running, 0, drop), -1),
                points_swing(points_slice(running, drop, running.count), -1));
}

static double noise_of(Points curve)
{
    const double fall = deepest_fall(curve);
    if (fall <= curve.epsilon)
        return curve.epsilon;
    return fmax(NOISE_PER_FALL * fall, OUTLIER_FACTOR * points_median_jump(curve, 0));
}

StepList steps_of(Points points)
{
    g_auto(FilteredCurves) filtered = filter_all(points, 0);
    const Points curve = filtered_least_noisy(&filtered, noise_of),
                 late = points_second_half(curve);
    StepList steps = {
        .items = g_new(Step, curve.count),
        .span = curve.span,
        .noise = noise_of(curve),
        .spacing = (late.x[late.count - 1] - late.x[0]) / (double)(late.count - 1),
    };
    double level = curve.y[0];
    for (size_t i = 1; i < curve.count; i++) {
        const double size = curve.y[i] - level;
        if (size > steps.noise)
            steps.items[steps.count++] = (Step){curve.x[i - 1], curve.x[i], size};
        if (fabs(size) > steps.noise)
            level = curve.y[i];
    }
    return steps;
}

StepList steps_of_size(StepList steps, double least, double most)
{
    StepList sized = {g_new(Step, steps.count + 1), 0, steps.span, steps.noise, steps.spacing};
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i].size >= least && steps.items[i].size <= most)
            sized.items[sized.count++] = steps.items[i];
    return sized;
}

void steps_clear(StepList *steps)
{
    g_clear_pointer(&steps->items, g_free);
}

StepList steps_after(StepList steps, double share)
{
    while (steps.count > 0 && steps.items[0].before < share * steps.span) {
        steps.items++;
        steps.count--;
    }
    return steps;
}

double steps_total(StepList steps)
{
    double total = 0;
    for (size_t i = 0; i < steps.count; i++)
        total += steps.items[i].size;
    return total;
}

double steps_size_quantile(StepList steps, double share)
{
    g_autofree double *sizes = g_new(double, steps.count);
    for (size_t i = 0; i < steps.count; i++)
        sizes[i] = steps.items[i].size;
    return quantile(sizes, steps.count, share);
}

double steps_effective_count(StepList steps)
{
    const double total = steps_total(steps);
    double squares = 0;
    for (size_t i = 0; i < steps.count; i++)
        squares += pow(steps.items[i].size / total, 2);
    return 1 / squares;
}

double steps_centre(StepList steps, double from)
{
    double moment = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const Step step = steps.items[i];
        moment += step.size * ((step.before + step.at) / 2 - from);
    }
    return moment / steps_total(steps) / (steps.span - from);
}

double steps_mean_gap(StepList steps)
{
    return (steps.items[steps.count - 1].at - steps.items[0].at) / (double)(steps.count - 1);
}

double steps_gap_variance(StepList steps)
{
    const double gap = steps_mean_gap(steps);
    double squares = PRIOR_RANDOM_GAPS;
    for (size_t i = 1; i < steps.count; i++)
        squares += pow((steps.items[i].at - steps.items[i - 1].at) / gap - 1, 2);
    return squares / ((double)steps.count - 2 + PRIOR_RANDOM_GAPS);
}

bool steps_are_regular(StepList steps)
{
    const double gap = steps_mean_gap(steps);
    for (size_t i = 1; i < steps.count; i++) {
        const Step last = steps.items[i - 1], next = steps.items[i];
        if (next.before - last.at > (1 + SAME_WITHIN) * gap ||
            next.at - last.before < (1 - SAME_WITHIN) * gap)
            return false;
    }
    return true;
}
