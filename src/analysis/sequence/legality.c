/* The checks of a step's arguments and of extensions. The other rules have files by subject. */
#include "analysis/sequence/sequence.h"

#include "protocol/mistakes.h"

static bool gives_up(const CallStep *step, size_t index)
{
    return signatures[step->call].action == ACTION_RELEASE ||
           (step->call == CALL_clSVMFree && index == 1) ||
           (step->call == CALL_clEnqueueUnmapMemObject && index == 2 &&
            value_is_null(step_argument(step, PARAM_NEW_EVENT)) && step->closing);
}

static Legality check_input(const SequenceState *state, const CallStep *step, size_t index,
                            Value value)
{
    const Signature *signature = &signatures[step->call];
    const Parameter *parameter = &signature->parameters[index];
    if (value.kind != VALUE_HANDLE && value.kind != VALUE_BINARY)
        return forbidden_if(parameter->kind == PARAM_HANDLE && !state->sequence->recorded);
    const ModelObject *object = state_object(state, value.number);
    if (object->references == 0 || (object->optional && !gives_up(step, index)) ||
        (parameter->type && !handle_fits(object->type, step_parameter_type(step, index))))
        return STEP_FORBIDDEN;
    const Handle context = state_context_of(state, step);
    if (state->sequence->recorded || !context)
        return STEP_LEGAL;
    if (object->type == OBJECT_SVM && object_is_unified(object) != step_takes_unified(step))
        return STEP_FORBIDDEN;
    if (object->type == OBJECT_DEVICE)
        return forbidden_if(!context_has_device(state_object(state, context), value.number));
    if (object->context == context || value.kind == VALUE_BINARY)
        return STEP_LEGAL;
    const bool names_error = step_enqueues(step) && !signature->extension && !signature->makes &&
                             object->type != OBJECT_SVM && !object->unset && !object->commands;
    return names_error ? STEP_WRONG : STEP_FORBIDDEN;
}

static Legality check_argument(const SequenceState *state, const CallStep *step, size_t index)
{
    const Parameter *parameter = &signatures[step->call].parameters[index];
    const Value *value = &step->arguments[index];
    if (parameter->kind == PARAM_NEW_EVENT || parameter->kind == PARAM_NEW_HANDLES)
        return STEP_LEGAL;
    if (parameter->kind == PARAM_COUNT && value->number != value[1].length)
        return value_is_null(value[1]) && parameter[1].kind == PARAM_WAITS ? STEP_WRONG
                                                                           : STEP_FORBIDDEN;
    if (parameter->kind == PARAM_DATA && parameter->extent && !value_is_null(*value)) {
        const uint64_t size = value->kind == VALUE_HANDLE ? sizeof(cl_mem) : value->length;
        if (step->arguments[parameter->extent].number > size)
            return STEP_FORBIDDEN;
    }
    Legality legality = STEP_LEGAL;
    for (size_t i = 0; i < value_count(value); i++)
        legality = legality_worse(
            legality, check_input(state, step, index, value_at(state->sequence, value, i)));
    return legality;
}

/* Pointers and lists that the call cannot do without. */
static Legality check_required(const CallStep *step)
{
    if (call_adds_callback(step->call) || step->call == CALL_clEnqueueNativeKernel)
        return forbidden_if(value_is_null(step_argument(step, PARAM_CALLBACK)));
    switch (step->call) {
    case CALL_clEnqueueMarker:
        return wrong_if(value_is_null(step_argument(step, PARAM_NEW_EVENT)));
    case CALL_clWaitForEvents:
    case CALL_clEnqueueWaitForEvents:
        return wrong_if(value_is_null(step_argument(step, PARAM_WAITS)));
    case CALL_clCreateContext:
    case CALL_clCreateProgramWithBinary:
    case CALL_clCreateProgramWithBuiltInKernels:
    case CALL_clEnqueueMigrateMemObjects:
    case CALL_clEnqueueSVMMigrateMem:
    case CALL_clEnqueueSVMFree:
    case CALL_clCreateCommandBufferKHR:
        return forbidden_if(value_is_null(step_argument(step, PARAM_HANDLES)));
    case CALL_clSetDefaultDeviceCommandQueue:
        return STEP_WRONG; /* no queue on the device is ever used */
    default:
        return STEP_LEGAL;
    }
}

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

/* Command buffers and unified shared memory have rules beyond those of their core calls. The model
 * does not follow commands that race within a buffer, nor runs that overlap. */
static Legality check_extension(const SequenceState *state, const CallStep *step)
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

static Legality check_settings(const SequenceState *state, const CallStep *step)
{
    const bool sets = call_sets_argument(step->call);
    const bool launches = state_argument(state, step, 1)->type == OBJECT_KERNEL;
    const bool uses = launches || step->call == CALL_clCloneKernel;
    const uint64_t kernel = step->arguments[launches ? 1 : 0].number;
    for (guint i = 0; (sets || uses) && i < state->settings->len; i++) {
        const KernelSetting *setting = &g_array_index(state->settings, KernelSetting, i);
        if (setting->kernel != kernel)
            continue;
        /* The second iteration would begin with what the first has set, and perhaps released. */
        if (sets && setting->index == step->arguments[1].number && setting->stage != state->stage)
            return STEP_FORBIDDEN;
        if (uses && setting->object && state_object(state, setting->object)->references == 0)
            return STEP_FORBIDDEN;
    }
    return STEP_LEGAL;
}

/* A real program's steps were legal as it made them. Shrinking must not break these rules. */
static Legality check_recorded(const SequenceState *state, const CallStep *step)
{
    for (size_t i = 0; signatures[step->call].parameters[i].kind; i++)
        if (memory_overruns(state, step, i))
            return STEP_FORBIDDEN;
    return check_settings(state, step);
}

static Legality check_step(const SequenceState *state, const CallStep *step)
{
    Legality legality = forbidden_if(!signatures[step->call].since);
    for (size_t i = 0; signatures[step->call].parameters[i].kind; i++)
        legality = legality_worse(legality, check_argument(state, step, i));
    if (legality == STEP_FORBIDDEN)
        return legality;
    legality = legality_worse(legality, check_required(step));
    legality = legality_worse(legality, lifetime_legality(state, step));
    legality = legality_worse(legality, order_legality(state, step));
    legality = legality_worse(legality, check_extension(state, step));
    if (state->sequence->recorded)
        return legality_worse(legality, check_recorded(state, step));
    legality = legality_worse(legality, memory_legality(state, step));
    return legality_worse(legality, program_legality(state, step));
}

/* The object must not make the call wait or race, in a driver that accepts it. */
static bool has_wrong_object(const SequenceState *state, const CallStep *step)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const ModelObject *wrong = state_object(state, step->mistake.value.number);
    const Handle context = state_context_of(state, step);
    const bool is_foreign =
        wrong->type == OBJECT_DEVICE
            ? !context_has_device(state_object(state, context), step->mistake.value.number)
            : wrong->context != context;
    return wrong->type == row->object && is_foreign == row->is_foreign && wrong->references > 0 &&
           wrong->stage == step->stage && !wrong->optional && !wrong->unset && !wrong->broken &&
           !wrong->commands;
}

/* A mistake has to be the only thing that is wrong with its call, or its code would be in doubt. */
Legality step_legality(const SequenceState *state, const CallStep *step)
{
    const Legality legality = check_step(state, step);
    if (!step->mistake.row)
        return legality;
    const bool has_value =
        !mistake_table[step->mistake.row].object || has_wrong_object(state, step);
    return legality == STEP_LEGAL && has_value && step_can_be_mistaken(step) ? STEP_WRONG
                                                                             : STEP_FORBIDDEN;
}

bool step_is_allowed(const SequenceState *state, const CallStep *step)
{
    return step_legality(state, step) <= (step->may_fail ? STEP_WRONG : STEP_LEGAL);
}
