/* Which call marks a program's loop. docs/watch.md states the rule. */
#include "analysis/watch/watch.h"

enum {
    /* A set-up repeats calls too, and queries and arguments most of all. So the less a call says
     * about a loop, the more often it has to be made. */
    FEWEST_OF_PREFERRED = 3,
    FEWEST_OF_OTHERS = 16,
    FEWEST_OF_MINOR = 1000,
    /* A call that is made fewer times than this gives way to one that is made so much more often.
     */
    SCARCE = 20,
    OUTNUMBERED_BY = 16,
};

/* Calls that a loop tends to make once, the likeliest first. */
static const CallId preferred[] = {
    CALL_clEnqueueNDRangeKernel, CALL_clEnqueueTask, CALL_clEnqueueCommandBufferKHR,
    CALL_clBuildProgram,         CALL_clLinkProgram, CALL_clFinish,
    CALL_clEnqueueReadBuffer,
};
enum { OTHER = G_N_ELEMENTS(preferred), MINOR };

static size_t rank(const RepeatedCall *repeated)
{
    const CallId call = call_by_name(repeated->call);
    size_t position = 0;
    while (position < OTHER && preferred[position] != call)
        position++;
    return call_is_minor(call) ? MINOR : position;
}

static bool repeats(const RepeatedCall *repeated)
{
    return repeated->count >= (rank(repeated) == MINOR   ? FEWEST_OF_MINOR
                               : rank(repeated) == OTHER ? FEWEST_OF_OTHERS
                                                         : FEWEST_OF_PREFERRED);
}

/* It takes the calls to be evenly spread between the first and the last. */
static double calls_after(const RepeatedCall *repeated, guint64 tick)
{
    if (tick < repeated->first || tick >= repeated->last)
        return tick < repeated->first ? (double)repeated->count : 0;
    return (double)repeated->count * (double)(repeated->last - tick) /
           (double)(repeated->last - repeated->first);
}

/* What comes first is usually set-up or warm-up, so the loop that goes on afterwards is the one. */
static bool gives_way(const GPtrArray *loops, const RepeatedCall *repeated)
{
    const double count = (double)repeated->count;
    for (guint i = 0; i < loops->len; i++) {
        const RepeatedCall *other = loops->pdata[i];
        if (repeats(other) && rank(other) != MINOR &&
            (calls_after(other, repeated->last) > count ||
             (count < SCARCE && calls_after(other, repeated->first) >= count * OUTNUMBERED_BY)))
            return true;
    }
    return false;
}

static const RepeatedCall *better(const RepeatedCall *one, const RepeatedCall *best)
{
    if (!best || rank(one) != rank(best))
        return !best || rank(one) < rank(best) ? one : best;
    return one->count > best->count ? one : best;
}

const RepeatedCall *loop_choose(const GPtrArray *loops)
{
    const RepeatedCall *best = NULL;
    for (guint i = 0; i < loops->len; i++)
        if (repeats(loops->pdata[i]) && !gives_way(loops, loops->pdata[i]))
            best = better(loops->pdata[i], best);
    return best;
}

const RepeatedCall *loop_elsewhere(const GPtrArray *loops, const RepeatedCall *marker)
{
    const RepeatedCall *best = NULL;
    for (guint i = 0; i < loops->len; i++) {
        const RepeatedCall *other = loops->pdata[i];
        const double outside = (double)other->count - calls_after(other, marker->first) +
                               calls_after(other, marker->last);
        if (other != marker && repeats(other) && rank(other) != MINOR &&
            outside >= MAX(FEWEST_OF_OTHERS, (double)other->count / 2))
            best = better(other, best);
    }
    return best;
}
