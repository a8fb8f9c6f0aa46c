/* In a container that grows by a factor, each step is larger than the last, and comes after a
 * longer wait. */
#include "analysis/fit/parts.h"

#include <stdlib.h>

/* The steps of one container, from the latest. */
typedef struct {
    Step steps[MAX_CANDIDATE_STEPS];
    size_t count;
    double factor;
    double misfit; /* the worst among the latest MIN_DOUBLINGS */
    bool by_time;  /* the sizes are too rounded to give the factor, so the times do */
} StepChain;

/* The second largest fall, since the largest may be one-time, but well above the usual jump. */
static double noise_of(Points curve, double slope)
{
    const size_t count = curve.count - 1;
    g_autofree double *falls = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        falls[i] = -points_jump(curve, i + 1, slope);
    const double second_fall = nth_smallest(falls, count, count - 2);
    return fmax(second_fall, NOISE_CLEARANCE * points_median_jump(curve, slope)) + curve.epsilon;
}

static int largest_first(const void *a, const void *b)
{
    const Step *left = a, *right = b;
    if (left->size != right->size)
        return left->size < right->size ? 1 : -1;
    return (left->at > right->at) - (left->at < right->at);
}

/* The largest upward jumps, from the largest. */
static StepList candidates_in(Points curve)
{
    const double slope = points_median_slope(points_second_half(curve));
    StepList steps = {.items = g_new(Step, curve.count),
                      .noise = noise_of(points_after_startup(curve), slope)};
    for (size_t i = 1; i < curve.count; i++) {
        const Step step = {curve.x[i - 1], curve.x[i], points_jump(curve, i, slope)};
        if (step.size > NOISE_CLEARANCE * steps.noise)
            steps.items[steps.count++] = step;
    }
    qsort(steps.items, steps.count, sizeof *steps.items, largest_first);
    steps.count = MIN(steps.count, MAX_CANDIDATE_STEPS);
    return steps;
}

static double wait_between(Step earlier, Step later)
{
    return (later.before + later.at - earlier.before - earlier.at) / 2;
}

/* How badly a step fits before the chain's earliest; up to 1 is a fit. */
static double misfit(const StepChain *chain, Step step, double noise)
{
    const Step next = chain->steps[chain->count - 1], after = chain->steps[chain->count - 2];
    const double wait = wait_between(next, after) / chain->factor;
    const double size = chain->steps[0].size / pow(chain->factor, (double)chain->count);
    const double sampling_error = (step.at - step.before + next.at - next.before) / 2;
    const double time_error = fabs(wait_between(step, next) - wait);
    if (step.at >= next.at)
        return INFINITY;
    if (chain->by_time)
        return fmax(time_error / (SAME_WITHIN * wait + sampling_error),
                    fabs(log(step.size / size)) / log(TIMED_SIZE_FACTOR));
    return fmax(time_error / (DOUBLING_WAIT_WITHIN * wait + sampling_error),
                fabs(step.size - size) / (DOUBLING_SIZE_WITHIN * size + noise));
}

static void extend(StepChain *chain, const StepList *steps)
{
    while (chain->count < MAX_CANDIDATE_STEPS) {
        const Step *best = NULL;
        double least = 1;
        for (size_t i = 0; i < steps->count; i++) {
            const double error = misfit(chain, steps->items[i], steps->noise);
            best = error < least ? &steps->items[i] : best;
            least = MIN(least, error);
        }
        if (!best)
            return;
        if (chain->count < MIN_DOUBLINGS)
            chain->misfit = MAX(chain->misfit, least);
        chain->steps[chain->count++] = *best;
        if (!chain->by_time)
            chain->factor = pow(chain->steps[0].size / best->size, 1 / (double)(chain->count - 1));
    }
}

/* Some steps fit by chance. A chain that is a step short, or is among many other large steps, has
 * to fit closely, and one that is both does not count. */
static bool is_chance(const StepChain *chain, const StepList *steps)
{
    const double smallest = chain->steps[MIN(chain->count, MIN_DOUBLINGS) - 1].size;
    const bool crowded = steps->count > MAX_LARGE_STEPS &&
                         steps->items[MAX_LARGE_STEPS].size > (1 - DOUBLING_SIZE_WITHIN) * smallest;
    const bool close = chain->misfit < CLOSE_FIT && !chain->by_time;
    return chain->count < MIN_DOUBLINGS ? crowded || !close : crowded && !close;
}

static bool is_container(const StepChain *chain, const StepList *steps)
{
    return chain->count >= (chain->by_time ? MIN_TIMED_DOUBLINGS : MIN_DOUBLINGS - 1) &&
           chain->factor > MIN_GROWTH_FACTOR && !is_chance(chain, steps);
}

/* The longest that ends in two of the largest steps; an empty one where there is none. */
static StepChain longest_chain(const StepList *steps, bool by_time)
{
    StepChain best = {.count = 0};
    const size_t largest = MIN(steps->count, MAX_LARGE_STEPS);
    for (size_t i = 0; i < largest; i++) {
        for (size_t j = 0; j < largest; j++) {
            const Step last = steps->items[i], second = steps->items[j];
            const double factor = by_time ? last.at / second.at : last.size / second.size;
            if (second.at >= last.at || factor < MIN_GROWTH_FACTOR)
                continue;
            StepChain chain = {{last, second}, 2, factor, 0, by_time};
            extend(&chain, steps);
            if (chain.count > best.count && is_container(&chain, steps))
                best = chain;
        }
    }
    return best;
}

static StepChain chain_in(Points curve)
{
    const StepList steps = candidates_in(curve);
    const StepChain by_size = longest_chain(&steps, false);
    const StepChain by_time = longest_chain(&steps, true);
    g_free(steps.items);
    return by_time.count > by_size.count ? by_time : by_size;
}

/* The sample at which a step of a filtered curve happened: the jump nearest to it in size. */
static size_t locate(Points points, Step step)
{
    size_t at = 1;
    double nearest = INFINITY;
    for (size_t i = 1; i < points.count && points.x[i] <= step.at; i++) {
        const double distance = fabs(points_jump(points, i, 0) - step.size);
        if (points.x[i] > step.before && distance < nearest) {
            nearest = distance;
            at = i;
        }
    }
    return at;
}

/* Whether a single jump makes up the step. In a filtered curve, a piece of a ramp is a step too. */
static bool is_sudden(Points points, Step step)
{
    for (size_t i = 1; i < points.count && points.x[i] <= step.at; i++)
        if (points.x[i] > step.before && points_jump(points, i, 0) > SUDDEN_SHARE * step.size)
            return true;
    return false;
}

static bool is_overdue(const StepChain *chain, double span)
{
    const double last = chain->steps[0].at;
    return span > last + (1 + SAME_WITHIN) * chain->factor * (last - chain->steps[1].before);
}

/* From the finest curve that shows enough steps, since that has their times most exactly. */
static StepChain chain_of(Points points)
{
    g_auto(FilteredCurves) filtered = filter_all(points, 0);
    StepChain best = {.count = 0};
    for (size_t i = 0; i < filtered.count && best.count < MIN_DOUBLINGS; i++) {
        const StepChain chain = chain_in(filtered.curves[i]);
        if (chain.count > best.count && is_sudden(points, chain.steps[1]))
            best = chain;
    }
    return best.count > 0 && is_overdue(&best, points.span) ? (StepChain){.count = 0} : best;
}

static void remove_step(Points *points, Step step)
{
    for (size_t i = locate(*points, step); i < points->count; i++)
        points->y[i] -= step.size;
}

/* The last three steps over the time that they took: the memory per iteration just after a step.
 * Just before one, it is less by the factor. */
static void add_rates(Doubling *doubling, const StepChain *chain)
{
    const Step *steps = chain->steps;
    const double size = steps[0].size + steps[1].size + steps[2].size;
    doubling->rate_high += size / (steps[0].before - steps[3].at);
    doubling->rate_low += size / (steps[0].at - steps[3].before) / chain->factor;
}

Doubling doubling_remove(Points *points)
{
    Doubling doubling = {0, 0, false};
    for (int found = 0; found < MAX_CONTAINERS; found++) {
        const StepChain chain = chain_of(*points);
        if (chain.count < MIN_DOUBLINGS) {
            doubling.suspected = chain.count > 0;
            break;
        }
        add_rates(&doubling, &chain);
        for (size_t i = 0; i < chain.count; i++)
            remove_step(points, chain.steps[i]);
    }
    return doubling;
}
