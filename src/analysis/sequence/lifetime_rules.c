/* Nothing is given up while it is needed, and an iteration leaves nothing to the next. */
#include "analysis/sequence/sequence.h"

/* Whether the commands under way could still be waited for without this queue or event. */
static bool stays_waitable(const SequenceState *state, const ModelObject *without)
{
    CommandSet waitable = 0;
    for (const ModelObject *other = state->objects; other < state->objects + state->count;
         other++) {
        if (other == without || other->references == 0 || other->optional ||
            (other->type != OBJECT_QUEUE && other->type != OBJECT_EVENT))
            continue;
        waitable |= state_with_predecessors(state, other->commands);
    }
    return (state->pending & ~waitable) == 0;
}

static bool is_needed_by(const SequenceState *state, Handle handle, const ModelObject *other)
{
    if (other->type == OBJECT_SVM && other->context == handle)
        return other->references > 0 || other->commands;
    if (other->references == 0)
        return false;
    for (size_t i = 0; i < MOST_NEEDS && other->needs[i]; i++)
        if (other->needs[i] == handle)
            return true;
    const bool needs_parent = other->type == OBJECT_REGION || other->type == OBJECT_COMMAND_BUFFER;
    return other->mapped_by == handle || (needs_parent && other->parent == handle) ||
           context_has_device(state_object(state, other->context), handle);
}

static Legality check_release(const SequenceState *state, Handle handle)
{
    const ModelObject *object = state_object(state, handle);
    /* While a command waits for a user event, only events may be released. */
    if (object->references <= object->inherited ||
        (state->gates->len > 0 && object->type != OBJECT_EVENT))
        return STEP_FORBIDDEN;
    if (object->references > 1)
        return STEP_LEGAL;
    for (size_t i = 0; i < state->count; i++)
        if (is_needed_by(state, handle, &state->objects[i]))
            return STEP_FORBIDDEN;
    return forbidden_if(object->unset || object->mapped_by ||
                        (state->pending && !stays_waitable(state, object)));
}

static Legality check_enqueued_free(const SequenceState *state, const CallStep *step)
{
    const Value list = step_argument(step, PARAM_HANDLES);
    for (size_t i = 0; i < list.length; i++) {
        const uint64_t handle = value_item(state->sequence, list, i);
        for (size_t k = 0; k < i; k++)
            if (value_item(state->sequence, list, k) == handle)
                return STEP_FORBIDDEN;
        if (check_release(state, (Handle)handle) != STEP_LEGAL)
            return STEP_FORBIDDEN;
    }
    return forbidden_if(!value_is_null(step_argument(step, PARAM_CALLBACK)) &&
                        value_is_null(step_argument(step, PARAM_USER_DATA)));
}

/* Terminating commands leaves their context in a state that the implementation defines, so it is
 * done only in one that is about to be released, with nothing left to unmap, free or set. */
static bool may_terminate_commands(const SequenceState *state, const ModelObject *event)
{
    const Handle context = event->context;
    for (const ModelObject *other = state->objects; other < state->objects + state->count; other++)
        if (other->context == context &&
            (other->type == OBJECT_SVM || other->type == OBJECT_REGION ||
             (other->unset && other != event)))
            return false;
    return state_object(state, context)->stage == STAGE_LOOP && state->gates->len == 1;
}

static Legality check_status(const SequenceState *state, const CallStep *step)
{
    const ModelObject *event = state_argument(state, step, 0);
    const cl_int status = (cl_int)step->arguments[1].number;
    if (event->made_by != CALL_clCreateUserEvent || !event->unset || status > CL_COMPLETE)
        return STEP_WRONG;
    return forbidden_if(step->may_fail || (status < 0 && state->gates->len > 0 &&
                                           !may_terminate_commands(state, event)));
}

/* Any call may fail there, so only those that clean up are made. */
static Legality check_broken_context(const SequenceState *state, const CallStep *step)
{
    if (signatures[step->call].action == ACTION_RELEASE)
        return legality_worse(STEP_WRONG, check_release(state, (Handle)step->arguments[0].number));
    return step->call == CALL_clFinish || step->call == CALL_clWaitForEvents ||
                   step->call == CALL_clGetEventInfo
               ? STEP_WRONG
               : STEP_FORBIDDEN;
}

bool call_must_succeed(CallId call)
{
    const Action action = signatures[call].action;
    return action == ACTION_RETAIN || action == ACTION_RELEASE || call == CALL_clFlush ||
           call == CALL_clSVMFree || call == CALL_clEnqueueUnmapMemObject ||
           call == CALL_clEnqueueSVMFree || call == CALL_clEnqueueSVMMap ||
           call == CALL_clEnqueueSVMUnmap;
}

Legality lifetime_legality(const SequenceState *state, const CallStep *step)
{
    const ModelObject *first = state_argument(state, step, 0);
    if (state_object(state, state_context_of(state, step))->broken)
        return check_broken_context(state, step);
    if (step->may_fail && call_must_succeed(step->call))
        return STEP_FORBIDDEN;
    if (signatures[step->call].action == ACTION_RELEASE)
        return check_release(state, (Handle)step->arguments[0].number);
    /* On an object that outlives the iteration, callbacks would pile up by our own doing. */
    if (call_adds_callback(step->call))
        return forbidden_if(first->shared || first->stage != state->stage);
    switch (step->call) {
    case CALL_clFinish:
        return forbidden_if(step->may_fail);
    case CALL_clWaitForEvents:
        return forbidden_if(step->may_fail && !value_is_null(step->arguments[1]));
    case CALL_clSVMFree:
        return legality_worse(check_release(state, (Handle)step->arguments[1].number),
                              forbidden_if(state_argument(state, step, 1)->commands));
    case CALL_clEnqueueSVMFree:
        return check_enqueued_free(state, step);
    case CALL_clEnqueueUnmapMemObject:
        return forbidden_if(state_argument(state, step, 2)->parent != step->arguments[1].number);
    case CALL_clEnqueueSVMMap:
        return forbidden_if(state_argument(state, step, 3)->mapped_by);
    case CALL_clEnqueueSVMUnmap:
        return forbidden_if(!state_argument(state, step, 1)->mapped_by);
    case CALL_clSetUserEventStatus:
        return check_status(state, step);
    default:
        return STEP_LEGAL;
    }
}
