/* What command buffers and unified shared memory ask for, beyond the rules of the core calls. */
#include "analysis/sequence/sequence.h"

/* The second iteration would find a command buffer of the set-up longer, or final. */
static Legality check_change(const SequenceState *state, const ModelObject *buffer)
{
    return buffer->stage == state->stage ? wrong_if(buffer->is_final) : STEP_FORBIDDEN;
}

static Legality check_record(const SequenceState *state, const CallStep *step)
{
    const ModelObject *buffer = state_argument(state, step, 0);
    const Value waits = step_argument(step, PARAM_WAITS);
    bool takes_host_memory = false;
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        takes_host_memory |= step->arguments[i].kind == VALUE_HOST;
    if (takes_host_memory || step_blocks(step) || step->repeats || buffer->needs[MOST_NEEDS / 2] ||
        !value_is_null(step_argument(step, PARAM_NEW_EVENT)) ||
        (!value_is_null(waits) && state->latest_recorder != step->arguments[0].number))
        return STEP_FORBIDDEN;
    return check_change(state, buffer);
}

/* The model does not follow commands that race within a buffer, nor runs that overlap. */
Legality extension_legality(const SequenceState *state, const CallStep *step)
{
    const ModelObject *second = state_argument(state, step, 1);
    const ModelObject *buffer = state_argument(state, step, 2);
    if (step_records(step))
        return check_record(state, step);
    switch (step->call) {
    case CALL_clCreateCommandBufferKHR:
        return forbidden_if(second->flags && !state->sequence->recorded);
    case CALL_clFinalizeCommandBufferKHR:
        return check_change(state, state_argument(state, step, 0));
    case CALL_clEnqueueCommandBufferKHR:
        if ((second->type && second != state_object(state, buffer->parent)) ||
            (buffer->commands && !state->sequence->recorded))
            return STEP_FORBIDDEN;
        return wrong_if(!buffer->is_final);
    case CALL_clEnqueueMigrateMemINTEL: /* before version 1.2, it needs a flag */
        return legality_worse(forbidden_if(second->made_by != CALL_clSharedMemAllocINTEL),
                              wrong_if(!step->arguments[3].number && !state->sequence->recorded));
    case CALL_clEnqueueMemAdviseINTEL:
        return forbidden_if(second->made_by != CALL_clSharedMemAllocINTEL);
    default:
        return STEP_LEGAL;
    }
}
