#include "analysis/sequence/sequence.h"

#include <string.h>

static ModelObject *add_object(SequenceState *state, Handle handle)
{
    if (handle >= state->count) {
        state->objects = g_renew(ModelObject, state->objects, handle + 1);
        memset(state->objects + state->count, 0, (handle + 1 - state->count) * sizeof(ModelObject));
        state->count = handle + 1U;
    }
    return &state->objects[handle];
}

SequenceState *state_new(const Sequence *sequence)
{
    SequenceState *state = g_new0(SequenceState, 1);
    state->sequence = sequence;
    state->gates = g_array_new(FALSE, FALSE, sizeof(Handle));
    state->settings = g_array_new(FALSE, FALSE, sizeof(KernelSetting));
    const ModelObject given = {.type = OBJECT_PLATFORM, .references = 1, .inherited = 1};
    *add_object(state, THE_PLATFORM) = given;
    *add_object(state, THE_DEVICE) = given;
    state->objects[THE_DEVICE].type = OBJECT_DEVICE;
    return state;
}

void state_free(SequenceState *state)
{
    g_array_unref(state->gates);
    g_array_unref(state->settings);
    g_free(state->objects);
    g_free(state);
}

const ModelObject *state_object(const SequenceState *state, uint64_t handle)
{
    return &state->objects[handle < state->count ? handle : NO_HANDLE];
}

const ModelObject *state_argument(const SequenceState *state, const CallStep *step, size_t index)
{
    const Value value = value_at(state->sequence, &step->arguments[index], 0);
    const bool names = value.kind == VALUE_HANDLE || value.kind == VALUE_BINARY;
    return state_object(state, names ? value.number : NO_HANDLE);
}

Handle state_root(const SequenceState *state, Handle memory)
{
    while (state_object(state, memory)->parent)
        memory = state_object(state, memory)->parent;
    return memory;
}

Handle state_context_of(const SequenceState *state, const CallStep *step)
{
    const StepHandles inputs = step_inputs(state->sequence, step);
    for (size_t i = 0; i < inputs.count; i++)
        if (state_object(state, inputs.handles[i])->context)
            return state_object(state, inputs.handles[i])->context;
    return NO_HANDLE;
}

Handle state_queue(const SequenceState *state, const CallStep *step)
{
    return step->call == CALL_clEnqueueCommandBufferKHR ? state_argument(state, step, 2)->parent
                                                        : (Handle)step->arguments[0].number;
}

CommandSet state_with_predecessors(const SequenceState *state, CommandSet commands)
{
    CommandSet all = 0;
    for (size_t i = 0; i < MOST_COMMANDS && commands >> i; i++)
        all |= commands >> i & 1 ? state->after[i] : 0;
    return all;
}

static bool is_barrier(CallId call)
{
    return call == CALL_clEnqueueBarrierWithWaitList || call == CALL_clEnqueueBarrier ||
           call == CALL_clEnqueueWaitForEvents;
}

CommandSet state_awaited(const SequenceState *state, const CallStep *step)
{
    const Value waits = step_argument(step, PARAM_WAITS);
    CommandSet awaited = 0;
    for (size_t i = 0; i < waits.length; i++)
        awaited |= state_object(state, value_item(state->sequence, waits, i))->commands;
    if (step->call != CALL_clWaitForEvents) {
        const ModelObject *queue = state_object(state, state_queue(state, step));
        const bool synchronises = is_barrier(step->call) || step->call == CALL_clFinish ||
                                  step->call == CALL_clEnqueueMarkerWithWaitList ||
                                  step->call == CALL_clEnqueueMarker;
        const bool follows_all = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
                                 (synchronises && waits.length == 0);
        awaited |= follows_all ? queue->commands : queue->barriers;
    }
    return state_with_predecessors(state, awaited);
}

bool step_blocks(const CallStep *step)
{
    return step->call == CALL_clFinish || step->call == CALL_clWaitForEvents ||
           step_argument(step, PARAM_BLOCKING).number;
}

size_t state_uses(const SequenceState *state, const CallStep *step,
                  MemoryUse uses[MOST_STEP_HANDLES])
{
    size_t count = 0;
    const Parameter *parameters = signatures[step->call].parameters;
    const int flags = parameter_index(step->call, PARAM_FLAGS);
    const bool maps_to_write = flags >= 0 && parameters[flags].set == SET_MAP_FLAGS &&
                               step->arguments[flags].number != CL_MAP_READ;
    for (size_t i = 0; parameters[i].kind; i++) {
        const Access access = maps_to_write ? ACCESS_WRITE : parameters[i].access;
        for (size_t k = 0; parameters[i].access && k < value_count(&step->arguments[i]); k++) {
            const Value item = value_at(state->sequence, &step->arguments[i], k);
            if (item.kind == VALUE_HANDLE && count < MOST_STEP_HANDLES)
                uses[count++] = (MemoryUse){(Handle)item.number, access};
        }
    }
    const ModelObject *kernel = state_argument(state, step, 1);
    for (size_t i = 0; kernel->type == OBJECT_KERNEL && i < MOST_KERNEL_ARGUMENTS; i++) {
        const Handle memory = kernel->arguments[i].handle;
        if (memory && state_object(state, memory)->type != OBJECT_SAMPLER)
            uses[count++] = (MemoryUse){memory, i == 0 ? ACCESS_WRITE : ACCESS_READ};
    }
    const Handle *needs = state_argument(state, step, 2)->needs;
    for (size_t i = 0; i < MOST_NEEDS && needs[i]; i++) {
        const ObjectType type = state_object(state, needs[i])->type;
        if (type == OBJECT_SVM || handle_fits(type, OBJECT_MEM))
            uses[count++] = (MemoryUse){needs[i], ACCESS_WRITE};
    }
    return count;
}

static void describe_image(const SequenceState *state, const CallStep *step, ModelObject *image)
{
    const Value format = step_argument(step, PARAM_FORMAT);
    const Value list = step_argument(step, PARAM_IMAGE_DESC);
    const Value *given = step->arguments;
    uint64_t desc[DESC_FIELDS];
    for (size_t i = 0; i < DESC_FIELDS; i++)
        desc[i] = value_item(state->sequence, list, i);
    if (step->call == CALL_clCreateImage2D || step->call == CALL_clCreateImage3D) {
        const bool flat = step->call == CALL_clCreateImage2D;
        desc[DESC_TYPE] = flat ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
        desc[DESC_WIDTH] = given[3].number;
        desc[DESC_HEIGHT] = given[4].number;
        desc[DESC_DEPTH] = given[5].number;
        desc[DESC_ROW_PITCH] = given[flat ? 5 : 6].number;
    }
    const uint64_t type = image->image_type = desc[DESC_TYPE];
    const bool has_rows = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D ||
                          type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    image->extent[0] = desc[DESC_WIDTH];
    image->extent[1] = has_rows                              ? desc[DESC_HEIGHT]
                       : type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? desc[DESC_ARRAY_SIZE]
                                                             : 1;
    image->extent[2] = type == CL_MEM_OBJECT_IMAGE3D         ? desc[DESC_DEPTH]
                       : type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? desc[DESC_ARRAY_SIZE]
                                                             : 1;
    const uint64_t order = value_item(state->sequence, format, 0);
    const uint64_t channel = value_item(state->sequence, format, 1);
    image->format = order << 32 | channel;
    image->pixel = pixel_size(order, channel);
    image->size = MAX(desc[DESC_ROW_PITCH], image->extent[0] * image->pixel) * image->extent[1] *
                  image->extent[2];
    image->parent = (Handle)desc[DESC_BUFFER];
}

ModelObject state_new_memory(const SequenceState *state, const CallStep *step)
{
    ModelObject memory = {.type = signatures[step->call].makes,
                          .flags = step_argument(step, PARAM_FLAGS).number};
    if (step->call == CALL_clCreateSubBuffer) {
        const Value region = step_argument(step, PARAM_BUFFER_REGION);
        memory.parent = (Handle)step->arguments[0].number;
        memory.offset = value_item(state->sequence, region, 0);
        memory.size = value_item(state->sequence, region, 1);
    } else if (memory.type == OBJECT_IMAGE) {
        describe_image(state, step, &memory);
    } else {
        memory.size = step_argument(step, PARAM_NUMBER).number;
    }
    return memory;
}

void state_enter(SequenceState *state, Stage stage)
{
    state->stage = stage;
    state->latest_recorder = NO_HANDLE;
    for (size_t i = THE_PLATFORM; i < state->count; i++) {
        const unsigned for_good = i < FIRST_HANDLE;
        ModelObject *object = &state->objects[i];
        object->inherited = stage == STAGE_TEARDOWN ? for_good : object->references;
    }
}

static void complete(SequenceState *state, CommandSet done)
{
    state->pending &= ~done;
    state->unflushed &= ~done;
    for (size_t i = 0; i < MOST_COMMANDS; i++)
        state->after[i] &= ~done;
    for (ModelObject *object = state->objects; object < state->objects + state->count; object++) {
        object->commands &= ~done;
        object->writers &= ~done;
        object->barriers &= ~done;
    }
}

static void close_gates(SequenceState *state, const CallStep *step)
{
    const Value waits = step_argument(step, PARAM_WAITS);
    for (size_t i = 0; i < waits.length; i++) {
        const Handle event = (Handle)value_item(state->sequence, waits, i);
        if (state_object(state, event)->unset)
            g_array_append_val(state->gates, event);
    }
}

/* Only a recording has more commands under way than there are bits. Its last ones share a bit. */
static CommandSet enqueue(SequenceState *state, const CallStep *step)
{
    size_t index = 0;
    while (index < MOST_COMMANDS - 1 && state->pending >> index & 1)
        index++;
    const CommandSet command = UINT64_C(1) << index;
    state->after[index] |= command | (step->may_fail ? 0 : state_awaited(state, step));
    state->pending |= command;
    state->unflushed |= command;
    ModelObject *queue = &state->objects[state_queue(state, step)];
    queue->commands |= command;
    if (step->call == CALL_clEnqueueCommandBufferKHR)
        state->objects[step->arguments[2].number].commands |= command;
    queue->barriers |= is_barrier(step->call) ? command : 0;
    MemoryUse uses[MOST_STEP_HANDLES];
    for (size_t i = state_uses(state, step, uses); i-- > 0;) {
        ModelObject *root = &state->objects[state_root(state, uses[i].memory)];
        root->commands |= command;
        root->writers |= uses[i].access == ACCESS_WRITE ? command : 0;
    }
    close_gates(state, step);
    return command;
}

static ModelObject new_object(const SequenceState *state, const CallStep *step, ObjectType type)
{
    const ModelObject *first = state_argument(state, step, 0);
    switch (type) {
    case OBJECT_CONTEXT: {
        const Value devices = step_argument(step, PARAM_HANDLES);
        if (devices.length == 0)
            return (ModelObject){.devices = {THE_DEVICE, THE_DEVICE}};
        return (ModelObject){.devices = {value_item(state->sequence, devices, 0),
                                         value_item(state->sequence, devices, devices.length - 1)}};
    }
    case OBJECT_COMMAND_BUFFER:
        return (ModelObject){.parent = value_item(state->sequence, step->arguments[1], 0)};
    case OBJECT_QUEUE:
        return (ModelObject){.flags = step_queue_flags(state->sequence, step)};
    case OBJECT_BUFFER:
    case OBJECT_IMAGE:
    case OBJECT_PIPE:
    case OBJECT_SVM:
        return state_new_memory(state, step);
    case OBJECT_REGION:
        return (ModelObject){.parent = step->arguments[1].number,
                             .mapped_by = step->arguments[0].number,
                             .flags = step_argument(step, PARAM_FLAGS).number};
    case OBJECT_PROGRAM:
        return state_new_program(state, step);
    case OBJECT_KERNEL:
        return first->type == OBJECT_KERNEL
                   ? *first
                   : (ModelObject){.parent = step->arguments[0].number, .shape = first->shape};
    default:
        return (ModelObject){.unset = step->call == CALL_clCreateUserEvent && !step->may_fail};
    }
}

static void add_outputs(SequenceState *state, const CallStep *step, CommandSet command)
{
    const Signature *signature = &signatures[step->call];
    const StepHandles outputs = step_outputs(state->sequence, step, NULL);
    const int list = parameter_index(step->call, PARAM_NEW_HANDLES);
    for (size_t i = 0; i < outputs.count; i++) {
        const Handle handle = outputs.handles[i];
        const ObjectType type = handle == step->result ? signature->makes
                                : list >= 0            ? signature->parameters[list].type
                                                       : OBJECT_EVENT;
        ModelObject object = new_object(state, step, type);
        object.type = type;
        object.made_by = step->call;
        object.stage = state->stage;
        object.shared = step->shared;
        object.optional = step->may_fail;
        object.references = 1;
        object.inherited = step->shared != 0;
        object.context = type == OBJECT_CONTEXT ? handle : state_context_of(state, step);
        object.commands = type == OBJECT_EVENT ? command : 0;
        *add_object(state, handle) = object;
    }
}

static void set_status(SequenceState *state, Handle event, bool failed)
{
    state->objects[event].unset = false;
    for (guint i = state->gates->len; i-- > 0;) {
        if (g_array_index(state->gates, Handle, i) != event)
            continue;
        g_array_remove_index(state->gates, i);
        state->objects[state->objects[event].context].broken |= failed;
    }
    state->objects[event].broken = failed;
}

static void note_setting(SequenceState *state, const CallStep *step, Value value)
{
    const KernelSetting new = {(Handle)step->arguments[0].number,
                               value.kind == VALUE_HANDLE ? (Handle)value.number : NO_HANDLE,
                               step->arguments[1].number, state->stage};
    for (guint i = state->settings->len; i-- > 0;) {
        const KernelSetting *old = &g_array_index(state->settings, KernelSetting, i);
        if (old->kernel == new.kernel && old->index == new.index)
            g_array_remove_index_fast(state->settings, i);
    }
    g_array_append_val(state->settings, new);
}

static void set_argument(SequenceState *state, const CallStep *step)
{
    ModelObject *kernel = &state->objects[step->arguments[0].number];
    const uint64_t index = step->arguments[1].number;
    const Value value = step->arguments[parameter_count(step->call) - 1];
    if (state->sequence->recorded)
        note_setting(state, step, value);
    if (index >= MOST_KERNEL_ARGUMENTS || state->sequence->recorded)
        return;
    kernel->arguments[index].set = !step->may_fail;
    kernel->arguments[index].stage = state->stage;
    kernel->arguments[index].handle = value.kind == VALUE_HANDLE ? value.number : NO_HANDLE;
    if (step->may_fail)
        kernel->shape = NULL; /* it is not launched again */
}

static void add_need(ModelObject *buffer, Handle handle)
{
    size_t at = 0;
    while (at < MOST_NEEDS - 1 && buffer->needs[at] && buffer->needs[at] != handle)
        at++;
    buffer->needs[at] = handle;
}

/* The specification only recommends that a command buffer retains what its commands use. */
static void record_command(SequenceState *state, const CallStep *step)
{
    const StepHandles inputs = step_inputs(state->sequence, step);
    ModelObject *buffer = &state->objects[inputs.handles[0]];
    for (size_t i = 1; i < inputs.count; i++)
        add_need(buffer, inputs.handles[i]);
    for (size_t i = 0; i < MOST_KERNEL_ARGUMENTS; i++)
        add_need(buffer, state_argument(state, step, 1)->arguments[i].handle);
    for (guint i = 0; call_is_launch(step->call) && i < state->settings->len; i++)
        if (g_array_index(state->settings, KernelSetting, i).kernel == inputs.handles[1])
            add_need(buffer, g_array_index(state->settings, KernelSetting, i).object);
    state->latest_recorder = step->may_fail ? NO_HANDLE : inputs.handles[0];
}

/* What the table cannot say. */
static void apply_special(SequenceState *state, const CallStep *step)
{
    const Value *given = step->arguments;
    ModelObject *objects = state->objects;
    switch (step->call) {
    case CALL_clSetUserEventStatus:
        if (!step->may_fail)
            set_status(state, (Handle)given[0].number, (cl_int)given[1].number < 0);
        break;
    case CALL_clSetKernelArg:
    case CALL_clSetKernelArgSVMPointer:
        set_argument(state, step);
        break;
    case CALL_clBuildProgram:
    case CALL_clCompileProgram:
        objects[given[0].number].built = step->may_fail                      ? BUILT_NOTHING
                                         : step->call == CALL_clBuildProgram ? BUILT_EXECUTABLE
                                                                             : BUILT_OBJECT;
        objects[given[0].number].options = step_argument(step, PARAM_TEXT);
        break;
    case CALL_clEnqueueUnmapMemObject:
        objects[given[2].number].mapped_by = NO_HANDLE;
        objects[given[2].number].references = 0;
        break;
    case CALL_clEnqueueSVMMap:
        objects[given[3].number].mapped_by = (Handle)given[0].number;
        break;
    case CALL_clEnqueueSVMUnmap:
        objects[given[1].number].mapped_by = NO_HANDLE;
        break;
    case CALL_clFinalizeCommandBufferKHR:
        objects[given[0].number].is_final = true;
        break;
    case CALL_clSVMFree:
        objects[given[1].number].references = 0;
        break;
    case CALL_clEnqueueSVMFree:
        for (size_t i = 0; i < given[2].length; i++)
            objects[value_item(state->sequence, given[2], i)].references = 0;
        break;
    default:
        break;
    }
}

void state_apply(SequenceState *state, const CallStep *step)
{
    const Action action = signatures[step->call].action;
    const CommandSet command = step_enqueues(step) ? enqueue(state, step) : 0;
    if (step_records(step))
        record_command(state, step);
    const CommandSet awaited = step_blocks(step) ? state_awaited(state, step) | command : 0;
    add_outputs(state, step, command);
    apply_special(state, step);
    if (action == ACTION_RETAIN)
        state->objects[step->arguments[0].number].references++;
    if (action == ACTION_RELEASE)
        state->objects[step->arguments[0].number].references--;
    if (step->call == CALL_clFlush)
        state->unflushed &= ~state_argument(state, step, 0)->commands;
    /* A wait for terminated commands reports an error, but has waited. */
    if (awaited && (!step->may_fail || action != ACTION_ENQUEUE))
        complete(state, awaited);
}
