#include "analysis/blame/heap_shares.h"

static Role role_of(const Frame *frame, const Stack *stack, const Result *result,
                    const char *driver)
{
    char **layers = result->evidence ? result->evidence->layers : NULL;
    g_autofree char *scenario = g_strconcat(result->scenario, ".so", NULL);
    if (!frame->module || frame_is(frame, FRAME_RUNTIME))
        return ROLE_RUNTIME;
    if (g_strcmp0(frame->module, driver) == 0) /* which may be a vendor's own libOpenCL.so */
        return ROLE_DRIVER;
    if (layers && g_strv_contains((const char *const *)layers, frame->module))
        return ROLE_LAYER;
    if (frame_is(frame, FRAME_LOADER))
        return ROLE_LOADER;
    /* Any library may be a user's, but a built-in scenario has none. */
    const bool is_users = stack->place == PLACE_APPLICATION && !result_is_known_legal(result);
    return is_users || strcmp(frame->module, scenario) == 0 ? ROLE_APPLICATION : ROLE_OTHER;
}

static Role owner_of(const Stack *stack, const Result *result, const char *driver)
{
    const Frame *site = stack_culprit(stack);
    if (stack->place != PLACE_OPENCL && (!site || !site->module))
        return ROLE_OTHER; /* unloaded code could be anyone's */
    const guint count = stack->frames->len;
    g_autofree Role *roles = g_new(Role, count);
    for (guint i = 0; i < count; i++)
        roles[i] = role_of(stack->frames->pdata[i], stack, result, driver);
    const Role by_place = stack->place == PLACE_APPLICATION             ? ROLE_APPLICATION
                          : stack->place == PLACE_OPENCL || stack->call ? ROLE_DRIVER
                                                                        : ROLE_OTHER;
    return stack_ownership(roles, count, by_place).owner;
}

/* A watched program's heap is measured in two parts, which is more exact than its stacks. The
 * driver's part holds that of the loader and the layers, and is theirs where only they have stacks.
 */
static void take_measured_parts(HeapShares *shares, const Result *result)
{
    HeapShare *of = shares->of;
    const double theirs = of[ROLE_LOADER].rate + of[ROLE_LAYER].rate;
    of[ROLE_APPLICATION].rate =
        result_leak_rate(result, metric_table[METRIC_HEAP_APPLICATION].name);
    if (theirs == 0)
        of[ROLE_DRIVER].rate = result_leak_rate(result, metric_table[METRIC_HEAP_DRIVER].name);
}

HeapShares heap_shares(const Result *result, const char *driver)
{
    HeapShares shares = {0};
    for (guint i = 0; i < result->stacks->len; i++) {
        const Stack *stack = result->stacks->pdata[i];
        HeapShare *share = &shares.of[owner_of(stack, result, driver)];
        const Frame *frame = stack_culprit(stack);
        share->rate += stack->rate;
        share->library = share->library || !frame ? share->library : frame->module;
    }
    if (result->watched)
        take_measured_parts(&shares, result);
    return shares;
}
