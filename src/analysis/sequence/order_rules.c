/* No deadlock, and no race between commands or with the host. */
#include "analysis/sequence/sequence.h"

static Legality check_waits(const SequenceState *state, const CallStep *step)
{
    const Value waits = step_argument(step, PARAM_WAITS);
    const CommandSet own = step_enqueues(step)
                               ? state_object(state, state_queue(state, step))->commands
                               : state->pending;
    for (size_t i = 0; i < waits.length; i++) {
        const ModelObject *event = state_object(state, value_item(state->sequence, waits, i));
        /* Another queue has to be flushed before its events are waited for. */
        const bool may_never_start = event->commands & state->unflushed & ~own;
        if (event->broken || (event->unset && (step_blocks(step) || step->may_fail)) ||
            (may_never_start && !state->sequence->recorded))
            return STEP_FORBIDDEN;
    }
    return STEP_LEGAL;
}

static bool conflicts_with_host(const SequenceState *state, Handle root, Access access)
{
    for (size_t i = 0; i < state->count; i++) {
        const ModelObject *mapped = &state->objects[i];
        if (mapped->mapped_by && state_root(state, (Handle)i) == root &&
            (access == ACCESS_WRITE || mapped->type == OBJECT_SVM || mapped->flags != CL_MAP_READ))
            return true;
    }
    return false;
}

/* Memory that shares its storage counts as one. */
static Legality check_races(const SequenceState *state, const CallStep *step)
{
    const CommandSet concurrent = state->pending & ~state_awaited(state, step);
    const bool unmaps =
        step->call == CALL_clEnqueueUnmapMemObject || step->call == CALL_clEnqueueSVMUnmap;
    MemoryUse uses[MOST_STEP_HANDLES];
    for (size_t i = state_uses(state, step, uses); i-- > 0;) {
        const Handle root = state_root(state, uses[i].memory);
        const ModelObject *memory = state_object(state, root);
        const CommandSet rivals =
            uses[i].access == ACCESS_WRITE ? memory->commands : memory->writers;
        if ((rivals & concurrent) || (!unmaps && conflicts_with_host(state, root, uses[i].access)))
            return STEP_FORBIDDEN;
    }
    return STEP_LEGAL;
}

static bool may_repeat(const SequenceState *state, const CallStep *step)
{
    if (!step_enqueues(step) || step->call == CALL_clEnqueueCommandBufferKHR || step->result ||
        step->may_fail || parameter_index(step->call, PARAM_NEW_EVENT) < 0 ||
        step->call == CALL_clEnqueueMarker || step->call == CALL_clEnqueueSVMFree ||
        step->call == CALL_clEnqueueSVMMap || step->call == CALL_clEnqueueSVMUnmap ||
        step->call == CALL_clEnqueueUnmapMemObject)
        return false;
    return !value_is_null(step_argument(step, PARAM_NEW_EVENT)) ||
           !(state_argument(state, step, 0)->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

Legality order_legality(const SequenceState *state, const CallStep *step)
{
    /* No driver has to run one command while another waits, even on a different queue. */
    if ((step_blocks(step) && state->gates->len > 0) ||
        (step->repeats && !may_repeat(state, step)) || check_waits(state, step) != STEP_LEGAL)
        return STEP_FORBIDDEN;
    if (!step_enqueues(step) || state->sequence->recorded)
        return STEP_LEGAL;
    if (state->pending == UINT64_MAX || state_argument(state, step, 0)->flags & CL_QUEUE_ON_DEVICE)
        return STEP_FORBIDDEN;
    return check_races(state, step);
}
