#include "analysis/fit/doubling.h"

#include "analysis/fit/ladder.h"
#include "analysis/fit/view.h"

#include <math.h>

enum {
    FEWEST_STEPS = 4,
    FEWEST_BY_TIME = 6,
    MOST_STEPS = 48,
    MOST_CONTAINERS = 4,
    MOST_RIVALS = 7
};

/* The largest upward jumps of a view, from the largest. */
typedef struct {
    Rung steps[MOST_STEPS];
    size_t count;
    double noise;
} Steps;

/* From the latest. */
typedef struct {
    Rung steps[MOST_STEPS];
    size_t count;
    double factor;
    double misfit; /* the worst among the latest four */
    bool by_time;  /* the sizes are too rounded to give the factor, so the times do */
} Chain;

static void insert(Steps *steps, Rung step)
{
    size_t at = MIN(steps->count, MOST_STEPS - 1);
    if (steps->count == MOST_STEPS && step.size <= steps->steps[at].size)
        return;
    for (; at > 0 && steps->steps[at - 1].size < step.size; at--)
        steps->steps[at] = steps->steps[at - 1];
    steps->steps[at] = step;
    steps->count = MIN(steps->count + 1, MOST_STEPS);
}

/* The second largest fall, since one may be a one-time drop; or twice the usual jump. */
static double noise_of(Points view, double slope)
{
    const size_t count = view.count - 1;
    g_autofree double *falls = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        falls[i] = -points_jump(view, i + 1, slope);
    const double second_fall = quantile(falls, count, 1 - 0.5 / (double)count);
    return fmax(second_fall, 2 * points_usual_jump(view, slope)) + view.tiny;
}

static Steps steps_of(Points view)
{
    const double slope = points_median_slope(points_tail(view));
    Steps steps = {.noise = noise_of(points_warm(view), slope)};
    for (size_t i = 1; i < view.count; i++) {
        const Rung step = {view.x[i - 1], view.x[i], points_jump(view, i, slope)};
        if (step.size > 2 * steps.noise)
            insert(&steps, step);
    }
    return steps;
}

static double wait_between(Rung earlier, Rung later)
{
    return (later.before + later.at - earlier.before - earlier.at) / 2;
}

/* How badly a step fits before the chain's earliest; up to 1 is a fit. */
static double misfit(const Chain *chain, Rung step, double noise)
{
    const Rung next = chain->steps[chain->count - 1], after = chain->steps[chain->count - 2];
    const double wait = wait_between(next, after) / chain->factor;
    const double size = chain->steps[0].size / pow(chain->factor, (double)chain->count);
    const double blur = (step.at - step.before + next.at - next.before) * 0.6;
    const double late = fabs(wait_between(step, next) - wait);
    if (step.at >= next.at)
        return INFINITY;
    if (chain->by_time)
        return fmax(late / (0.05 * wait + blur), fabs(log(step.size / size)) / log(2.1));
    return fmax(late / (0.2 * wait + blur), fabs(step.size - size) / (0.25 * size + noise));
}

static void extend(Chain *chain, const Steps *steps)
{
    while (chain->count < MOST_STEPS) {
        const Rung *best = NULL;
        double least = 1;
        for (size_t i = 0; i < steps->count; i++) {
            const double its = misfit(chain, steps->steps[i], steps->noise);
            best = its < least ? &steps->steps[i] : best;
            least = MIN(least, its);
        }
        if (!best)
            return;
        if (chain->count < FEWEST_STEPS)
            chain->misfit = MAX(chain->misfit, least);
        chain->steps[chain->count++] = *best;
        if (!chain->by_time)
            chain->factor = pow(chain->steps[0].size / best->size, 1 / (double)(chain->count - 1));
    }
}

/* Some steps fit by chance. Three have to fit closely, and so do four among many others. */
static bool is_chance(const Chain *chain, const Steps *steps)
{
    const size_t count = MIN(chain->count, FEWEST_STEPS);
    const Rung first = chain->steps[count - 1];
    size_t rivals = 0;
    while (rivals < steps->count && steps->steps[rivals].size > 0.8 * first.size)
        rivals++;
    const bool sharp = first.at - first.before < wait_between(first, chain->steps[count - 2]) / 10;
    const bool close = sharp && chain->misfit < 0.15 && !chain->by_time;
    return count < FEWEST_STEPS ? !close || rivals > MOST_RIVALS : !close && rivals > MOST_RIVALS;
}

static bool is_container(const Chain *chain, const Steps *steps)
{
    return chain->count >= (chain->by_time ? FEWEST_BY_TIME : FEWEST_STEPS - 1) &&
           chain->factor > 1.3 && chain->factor < 4.5 && !is_chance(chain, steps);
}

/* The longest that ends in two of the largest steps; an empty one where there is none. */
static Chain longest_chain(const Steps *steps, bool by_time)
{
    Chain best = {.count = 0};
    for (size_t i = 0; i < MIN(steps->count, MOST_RIVALS); i++) {
        for (size_t j = 0; j < MIN(steps->count, 2 * MOST_RIVALS); j++) {
            const Rung last = steps->steps[i], second = steps->steps[j];
            const double factor = by_time ? last.at / second.at : last.size / second.size;
            if (second.at >= last.at || factor < 1.2)
                continue;
            Chain chain = {{last, second}, 2, factor, 0, by_time};
            extend(&chain, steps);
            if (chain.count > best.count && is_container(&chain, steps))
                best = chain;
        }
    }
    return best;
}

static Chain chain_in(Points view)
{
    const Steps steps = steps_of(view);
    const Chain by_size = longest_chain(&steps, false);
    const Chain by_time = longest_chain(&steps, true);
    return by_time.count > by_size.count ? by_time : by_size;
}

/* A coarse view only knows about where a step was: it is the jump nearest to it in size. */
static size_t locate(Points points, Rung step)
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

/* In a coarse view, a piece of a ramp looks like a step. */
static bool is_sudden(Points points, Rung step)
{
    for (size_t i = 1; i < points.count && points.x[i] <= step.at; i++)
        if (points.x[i] > step.before && points_jump(points, i, 0) > 0.7 * step.size)
            return true;
    return false;
}

static bool is_overdue(const Chain *chain, double span)
{
    const double last = chain->steps[0].at;
    return span > last + 1.05 * chain->factor * (last - chain->steps[1].before);
}

/* From the finest view that shows enough steps, since that knows best when the next is due. */
static Chain chain_of(Points points)
{
    g_auto(Views) views = views_of(points, 0);
    Chain best = {.count = 0};
    for (size_t i = 0; i < views.count && best.count < FEWEST_STEPS; i++) {
        if (i > 0 && views.view[i].count < FEWEST_TO_SHOW_NOISE)
            continue;
        const Chain chain = chain_in(views.view[i]);
        if (chain.count > best.count && is_sudden(points, chain.steps[1]))
            best = chain;
    }
    return best.count > 0 && is_overdue(&best, points.span) ? (Chain){.count = 0} : best;
}

static void remove_step(Points *points, Rung step)
{
    for (size_t i = locate(*points, step); i < points->count; i++)
        points->y[i] -= step.size;
}

/* The last three steps give the size of a step for each iteration waited. */
static void add_rates(Doubling *doubling, const Chain *chain)
{
    const Rung *steps = chain->steps;
    const double size = steps[0].size + steps[1].size + steps[2].size;
    doubling->rate_high += size / (steps[0].before - steps[3].at);
    doubling->rate_low += size / (steps[0].at - steps[3].before) / chain->factor;
}

Doubling doubling_remove(Points *points)
{
    Doubling doubling = {0, 0, false};
    for (int found = 0; found < MOST_CONTAINERS; found++) {
        const Chain chain = chain_of(*points);
        if (chain.count < FEWEST_STEPS) {
            doubling.suspected = chain.count > 0;
            break;
        }
        add_rates(&doubling, &chain);
        for (size_t i = 0; i < chain.count; i++)
            remove_step(points, chain.steps[i]);
    }
    return doubling;
}
