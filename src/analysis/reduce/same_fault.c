#include "analysis/causes.h"
#include "analysis/reduce/reduce.h"

static const GPtrArray *stacks_of(const Result *result)
{
    return verdict_is_failure(result->verdict) ? result->failure->backtraces : result->stacks;
}

/* Without a stack on either side, the same verdict has to do. So it does for a hang, which may be
 * caught anywhere, and for a crash outside the driver. */
static bool shows_place(const Result *reduced, const Stack *original)
{
    const GPtrArray *stacks = stacks_of(reduced);
    g_autofree char *wanted = original ? stack_place(original, reduced->verdict, NULL) : NULL;
    bool same = !original || stacks->len == 0 || reduced->verdict == VERDICT_TIMEOUT;
    for (guint i = 0; i < stacks->len; i++) {
        const Stack *stack = stacks->pdata[i];
        const Frame *frame = stack_culprit(stack);
        g_autofree char *place = stack_place(stack, reduced->verdict, NULL);
        if (frame && frame->module && !g_str_has_prefix(frame->module, reduced->scenario))
            same |= g_strcmp0(wanted, place) == 0;
        else
            same |= verdict_is_failure(reduced->verdict);
    }
    return same;
}

bool reduced_shows_fault(const Result *reduced, const Result *original)
{
    const Metric *headline = result_headline(reduced);
    if (verdict_is_failure(reduced->verdict)
            ? reduced->verdict != original->verdict
            : !headline || !(result_leak_rate(original, headline->name) > 0))
        return false;
    const GPtrArray *stacks =
        verdict_is_failure(reduced->verdict) ? stacks_of(original) : original->stacks;
    bool same = stacks->len == 0;
    for (guint i = 0; i < stacks->len; i++)
        same |= shows_place(reduced, stacks->pdata[i]);
    return same;
}

bool reduced_shows_cause(const Result *reduced, const Cause *cause)
{
    return reduced->verdict == cause->verdict && shows_place(reduced, cause->stack);
}
