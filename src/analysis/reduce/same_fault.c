#include "analysis/reduce/reduce.h"
#include "util/util.h"

static const GPtrArray *stacks_of(const Result *result)
{
    return verdict_is_failure(result->verdict) ? result->failure->backtraces : result->stacks;
}

/* Without a stack on either side, the same verdict has to do. So it does for a hang, which may be
 * caught anywhere, and for a crash outside the driver. */
static bool shows_place(const Result *reduced, const Stack *original)
{
    const GPtrArray *stacks = stacks_of(reduced);
    const Frame *wanted = original ? stack_culprit(original) : NULL;
    bool same = !original || stacks->len == 0 || reduced->verdict == VERDICT_TIMEOUT;
    for (guint i = 0; i < stacks->len; i++) {
        const Stack *stack = stacks->pdata[i];
        const Frame *frame = stack_culprit(stack);
        if (frame && frame->module && !g_str_has_prefix(frame->module, reduced->scenario))
            same |= wanted && wanted->offset == frame->offset &&
                    g_strcmp0(wanted->module, frame->module) == 0 &&
                    !texts_differ(original->call, stack->call);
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
