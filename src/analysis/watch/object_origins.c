#include "analysis/watch/object_origins.h"

#include "common/calls.h"

#include <math.h>

enum {
    /* Set-up makes a few objects in a row, without a launch between them. */
    LARGEST_SET_UP = 32,
    /* Programs gather events, wait once, and release them all. */
    LARGEST_BATCH_OF_EVENTS = 400,
    /* A program has only so many kernels, unless it writes them as it goes. */
    MOST_DISTINCT_CODE = 256,
    /* Of a working set, at least one object in so many is used again long after it was made. */
    SPARSEST_USE = 32,
};

/* Whether, in each of the last two thirds of its curve, it stays above all that came before. */
static bool keeps_rising(const Origin *origin)
{
    enum { PARTS = 6 };
    const guint count = origin_points(origin);
    const double *held = (const double *)origin->curve.held->data;
    double low[PARTS], high[PARTS];
    for (size_t part = 0; part < PARTS; part++) {
        low[part] = INFINITY;
        high[part] = part > 0 ? high[part - 1] : 0;
        for (guint i = part * count / PARTS; i < (part + 1) * count / PARTS; i++) {
            low[part] = fmin(low[part], held[i]);
            high[part] = fmax(high[part], held[i]);
        }
    }
    return count >= 2 * PARTS && low[3] > high[1] && low[5] > high[3] &&
           low[5] > 1.5 * high[1] + HANDFUL;
}

/* A ring, a pipeline or a garbage collector holds as many as live at once. */
static bool holds_more_than_it_frees(const Origin *origin)
{
    return origin->held >= 2 * origin->longest_life + HANDFUL ||
           (origin->held >= HANDFUL && keeps_rising(origin));
}

static bool is_working_set(const Origin *origin)
{
    return 2 * origin->longest_reach + 1 >= origin->calls &&
           origin->revisited * SPARSEST_USE >= origin->held;
}

static bool is_distinct_code(const Origin *origin)
{
    return (origin_is_of(origin, OBJECT_PROGRAM) || origin_is_of(origin, OBJECT_KERNEL)) &&
           origin->held <= MOST_DISTINCT_CODE && origin->held < 2 * origin->distinct;
}

/* One stack that repeats says more than several that meet in one line. */
static bool repeats(const Origin *origin, guint64 rounds)
{
    rounds *= origin->stacks > 1 ? 2 : 1;
    return MIN(origin->rounds, origin->held) >= rounds || origin->held > LARGEST_SET_UP;
}

/* The program did release them, so it takes more to call them a leak. */
static Hold judge_released(const Origin *origin)
{
    if (is_working_set(origin))
        return HOLD_IN_USE;
    if (!repeats(origin, 2 * HANDFUL))
        return HOLD_SETTLED;
    return origin_is_of(origin, OBJECT_EVENT) && origin->held < LARGEST_BATCH_OF_EVENTS
               ? HOLD_SETTLED
               : HOLD_KEPT;
}

Hold judge_object_origin(const Origin *origin, const Watched *watched)
{
    if (!holds_more_than_it_frees(origin) || !repeats(origin, HANDFUL))
        return HOLD_SETTLED;
    const bool released = 2 * origin->left < origin->held;
    const Hold leak = watched->reached_exit ? HOLD_FORGOTTEN : HOLD_GROWING;
    /* Each object of a working set may hold a reference to its context. */
    if (2 * origin->shared > origin->held)
        return origin->late && !released ? leak : HOLD_SETTLED;
    if (is_distinct_code(origin))
        return HOLD_NEW_CODE;
    if (released)
        return judge_released(origin);
    /* Waiting for an event is no reason never to release it. */
    if (!is_working_set(origin) || (origin_is_of(origin, OBJECT_EVENT) && watched->reached_exit))
        return leak;
    return origin->late && !watched->reached_exit ? HOLD_UNDECIDED : HOLD_IN_USE;
}
