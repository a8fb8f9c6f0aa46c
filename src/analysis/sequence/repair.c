#include "analysis/sequence/sequence.h"

bool sequence_append_allowed(Sequence *sequence, SequenceState *state, CallStep step)
{
    if (!step_is_allowed(state, &step))
        return false;
    state_apply(state, &step);
    sequence_append(sequence, step);
    return true;
}

static bool close_with(Sequence *sequence, SequenceState *state, CallStep step)
{
    step.stage = state->stage;
    step.closing = true;
    const Legality legality = step_legality(state, &step);
    if (legality == STEP_FORBIDDEN)
        return false;
    step.may_fail = legality == STEP_WRONG;
    state_apply(state, &step);
    sequence_append(sequence, step);
    return true;
}

static CallStep call_on(CallId call, size_t first, size_t second)
{
    return (CallStep){.call = call,
                      .arguments = {value_handle((Handle)first), value_handle((Handle)second)}};
}

void sequence_drain(Sequence *sequence, SequenceState *state)
{
    while (state->gates->len > 0)
        if (!close_with(
                sequence, state,
                call_on(CALL_clSetUserEventStatus, g_array_index(state->gates, Handle, 0), 0)))
            return;
    for (size_t i = state->count; i-- > 0;)
        if (state->objects[i].type == OBJECT_QUEUE && state->objects[i].commands)
            close_with(sequence, state, call_on(CALL_clFinish, i, 0));
    for (size_t i = state->count; i-- > 0;) {
        if (state->objects[i].type != OBJECT_EVENT || !state->objects[i].commands)
            continue;
        CallStep wait = {.call = CALL_clWaitForEvents};
        step_set(&wait, 1, VALUE_LIST_OF(sequence, value_handle((Handle)i)));
        close_with(sequence, state, wait);
    }
}

static void unmap(Sequence *sequence, SequenceState *state, Handle handle)
{
    const ModelObject *mapped = &state->objects[handle];
    CallStep step = call_on(CALL_clEnqueueSVMUnmap, mapped->mapped_by, handle);
    if (mapped->type == OBJECT_REGION) {
        step = call_on(CALL_clEnqueueUnmapMemObject, mapped->mapped_by, mapped->parent);
        step.arguments[2] = value_handle(handle);
    }
    if (close_with(sequence, state, step))
        return;
    sequence_drain(sequence, state);
    close_with(sequence, state, step);
}

void sequence_settle(Sequence *sequence, SequenceState *state)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->objects[i].unset)
            close_with(sequence, state, call_on(CALL_clSetUserEventStatus, i, 0));
    for (size_t i = state->count; i-- > 0;)
        if (state->objects[i].mapped_by)
            unmap(sequence, state, (Handle)i);
    sequence_drain(sequence, state);
}

static bool release(Sequence *sequence, SequenceState *state, size_t handle)
{
    const ModelObject *object = &state->objects[handle];
    if (object->references <= object->inherited || object->type == OBJECT_REGION)
        return false;
    CallStep step = object->type == OBJECT_SVM
                        ? call_on(CALL_clSVMFree, object->context, handle)
                        : call_on(handle_table[object->type].release, handle, 0);
    step.function = object_is_unified(object) ? CALL_clMemFreeINTEL : IN_APPLICATION;
    step.shared = object->references == 1 ? object->shared : 0;
    return close_with(sequence, state, step);
}

/* The newest goes first. One that another object still needs goes in a later round. */
static void close_stage(Sequence *sequence, SequenceState *state)
{
    sequence_settle(sequence, state);
    for (bool released = state->stage != STAGE_SETUP; released;) {
        released = false;
        for (size_t i = state->count; i-- > 0;)
            while (release(sequence, state, i))
                released = true;
    }
}

/* The releases of shared objects are closing steps, and so are absent here. */
static void drop_unused_shared(Sequence *sequence)
{
    bool used[SEQUENCE_HANDLES] = {false};
    for (size_t i = sequence->step_count; i-- > 0;) {
        const CallStep *step = &sequence->steps[i];
        const StepHandles inputs = step_inputs(sequence, step);
        const Handle subject = step->result ? step->result : inputs.handles[0];
        if (step->closing || (step->shared && !used[subject]))
            sequence_remove(sequence, i);
        else
            for (size_t k = 0; k < inputs.count; k++)
                used[inputs.handles[k]] = true;
    }
}

/* Returns whether every step was kept. */
static bool rebuild(Sequence *sequence)
{
    drop_unused_shared(sequence);
    const size_t count = sequence->step_count;
    g_autofree CallStep *steps = g_steal_pointer(&sequence->steps);
    sequence->step_count = 0;
    g_autoptr(SequenceState) state = state_new(sequence);
    bool all_kept = true;
    size_t next = 0;
    for (Stage stage = STAGE_SETUP; stage <= STAGE_TEARDOWN; stage++) {
        state_enter(state, stage);
        for (; next < count && steps[next].stage == stage; next++)
            all_kept &= sequence_append_allowed(sequence, state, steps[next]);
        close_stage(sequence, state);
    }
    return all_kept;
}

void sequence_repair(Sequence *sequence)
{
    while (!rebuild(sequence)) /* a dropped step may have been the only user of a shared one */
        continue;
}

static bool is_at_rest(const SequenceState *state)
{
    for (const ModelObject *object = state->objects; object < state->objects + state->count;
         object++)
        if (object->unset || object->mapped_by ||
            (state->stage != STAGE_SETUP && object->references != object->inherited))
            return false;
    return state->pending == 0;
}

bool sequence_is_valid(const Sequence *sequence)
{
    g_autoptr(SequenceState) state = state_new(sequence);
    const CallStep *step = sequence->steps;
    size_t left = sequence->step_count;
    for (Stage stage = STAGE_SETUP; stage <= STAGE_TEARDOWN; stage++) {
        state_enter(state, stage);
        for (; left > 0 && step->stage == stage; step++, left--) {
            if (!step_is_allowed(state, step))
                return false;
            state_apply(state, step);
        }
        if (!is_at_rest(state))
            return false;
    }
    return left == 0;
}
