/* Arguments that the table of calls describes well enough, and those of the simpler calls. */
#include "analysis/generate/generator.h"

#include "model/sequence/sequence.h"

enum { ANSWER_ROOM = 16384, OUT_ROOM = 16, LONGEST_WAIT_LIST = 6 };

Value random_bytes(Generator *g, size_t size)
{
    if (size == sizeof(cl_uint) && varies(g))
        return (Value){VALUE_VARYING, sizeof(cl_uint), 0};
    g_autofree guint8 *bytes = g_malloc0(size);
    if (chance(g, 0.7))
        bytes[0] = (guint8)between(g, 1, 9);
    return value_bytes(g->sequence, bytes, size);
}

static uint64_t random_constant(Generator *g, ConstantSet set)
{
    return constant_sets[set].members[below(g, constant_sets[set].count)].value;
}

static uint64_t random_flags(Generator *g, ConstantSet set)
{
    uint64_t flags = 0;
    for (uint64_t count = ONE_OF(g, 0, 1, 1, 2); count > 0; count--)
        flags |= random_constant(g, set);
    return flags;
}

static void fill_answer(Generator *g, CallStep *step, size_t index)
{
    const bool size_only = chance(g, 0.25);
    const size_t room = g->wants_wrong ? 1 : ANSWER_ROOM;
    step->arguments[index - 1] = value_number(size_only ? 0 : room);
    step->arguments[index] = size_only ? value_number(0) : value_host(room);
    step->arguments[index + 1] =
        size_only || chance(g, 0.5) ? value_host(OUT_ROOM) : value_number(0);
}

void fill_by_table(Generator *g, CallStep *step)
{
    const Signature *signature = &signatures[step->call];
    for (size_t i = 0; signature->parameters[i].kind; i++) {
        const Parameter *parameter = &signature->parameters[i];
        Value *value = &step->arguments[i];
        if (parameter->kind == PARAM_CONSTANT || parameter->kind == PARAM_BLOCKING) {
            *value = value_number(random_constant(g, parameter->set));
        } else if (parameter->kind == PARAM_FLAGS) {
            *value = value_number(random_flags(g, parameter->set));
        } else if (parameter->kind == PARAM_CALLBACK && chance(g, signature->makes ? 0.25 : 0.6)) {
            value->kind = VALUE_CALLBACK;
        } else if (parameter->kind == PARAM_PROPERTIES && step->mistake.row &&
                   i == step->mistake.argument) {
            *value = VALUE_NUMBERS_OF(g->sequence, 0, 0, 0); /* the mistake fills in a name */
        } else if (parameter->kind == PARAM_OUT) {
            *value = value_host(OUT_ROOM);
        } else if (parameter->kind == PARAM_MEMORY && signature->action == ACTION_QUERY) {
            fill_answer(g, step, i++);
        } else if (parameter->kind == PARAM_HANDLES && parameter->type == OBJECT_DEVICE &&
                   (signature->action != ACTION_BUILD || step->mistake.row || chance(g, 0.7))) {
            const Handle *devices = state_object(g->state, g->context)->devices;
            const Value both[] = {value_handle(devices[0]), value_handle(devices[1])};
            step_set(step, i, value_list(g->sequence, both, devices[0] == devices[1] ? 1 : 2));
        }
    }
}

static void flush_queue_of(Generator *g, const CallStep *step, Handle event)
{
    const CommandSet command = state_object(g->state, event)->commands & g->state->unflushed;
    for (size_t i = 0; command && i < g->state->count; i++) {
        const ModelObject *queue = &g->state->objects[i];
        if (queue->type == OBJECT_QUEUE && queue->commands & command &&
            i != state_queue(g->state, step))
            add_exactly(g,
                        (CallStep){.call = CALL_clFlush, .arguments = {value_handle((Handle)i)}});
    }
}

static void fill_waits(Generator *g, CallStep *step, size_t index)
{
    const bool needed = parameter_index(step->call, PARAM_NEW_EVENT) < 0 ||
                        (step->mistake.row && step->mistake.argument == index);
    const uint64_t wanted =
        needed || chance(g, 0.45) ? ONE_OF(g, 1, 1, 1, 2, 2, 3, LONGEST_WAIT_LIST) : 0;
    Value events[LONGEST_WAIT_LIST];
    size_t count = 0;
    if (g->gate && g->depth == 1)
        events[count++] = value_handle(g->gate);
    for (uint64_t i = count; i < wanted; i++) {
        const bool may_make = g->depth == 1 && chance(g, needed && i == 0 ? 1 : 0.3);
        const Handle event =
            may_make ? pick_object(g, step, OBJECT_EVENT) : pick_existing(g, step, OBJECT_EVENT);
        if (!event || (count > 0 && events[count - 1].number == event && chance(g, 0.8)))
            continue;
        events[count++] = value_handle(event);
        if (signatures[step->call].action == ACTION_ENQUEUE)
            flush_queue_of(g, step, event);
    }
    step_set(step, index, value_list(g->sequence, events, count));
}

void fill_command(Generator *g, CallStep *step)
{
    const int waits = parameter_index(step->call, PARAM_WAITS);
    const int event = parameter_index(step->call, PARAM_NEW_EVENT);
    if (step_records(step))
        return;
    if (waits >= 0)
        fill_waits(g, step, (size_t)waits);
    if (event < 0)
        return;
    if (chance(g, g->chain ? 0.9 : 0.5))
        step->arguments[event] = value_handle(FIRST_HANDLE); /* it is numbered as it is added */
    if (g->depth == 1 && g->chain)
        step->repeats = g->chain;
    else if (chance(g, 0.02) && state_argument(g->state, step, 1)->size <= HOST_ALIGNMENT)
        step->repeats = (uint32_t)ONE_OF(g, 2, 9, 39, 149);
}

static bool fill_queue(Generator *g, CallStep *step)
{
    const uint64_t offered = g->wants_wrong ? UINT64_MAX : g->device->queue_properties;
    uint64_t flags = below(g, 4) & offered; /* out of order, profiling, both or neither */
    step->may_fail = (flags & ~g->device->queue_properties) != 0;
    if (step->call == CALL_clCreateCommandQueue) {
        step->arguments[2] = value_number(flags);
        return true;
    }
    if (g->wants_wrong && chance(g, 0.5)) {
        flags |= CL_QUEUE_ON_DEVICE;
        step->may_fail = true;
    }
    if (flags || chance(g, 0.5))
        step->arguments[2] = VALUE_NUMBERS_OF(g->sequence, CL_QUEUE_PROPERTIES, flags, 0);
    return true;
}

/* A context holds every device of its type, and no device but ours may be used. */
static bool fill_device_type(Generator *g, CallStep *step)
{
    const uint64_t own = g->device->type & ~(uint64_t)CL_DEVICE_TYPE_DEFAULT;
    const uint64_t others = g->device->other_types;
    const uint64_t absent =
        ONE_OF(g, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR);
    step->may_fail = g->wants_wrong && !(absent & (own | others));
    step->arguments[1] = value_number(step->may_fail             ? absent
                                      : others || chance(g, 0.5) ? own
                                                                 : CL_DEVICE_TYPE_ALL);
    return !(step->arguments[1].number & others);
}

static bool fill_context(Generator *g, CallStep *step)
{
    const bool from_type = step->call == CALL_clCreateContextFromType;
    const Value properties[5] = {value_number(CL_CONTEXT_PLATFORM), value_handle(THE_PLATFORM)};
    if (from_type || step->mistake.row || chance(g, 0.5))
        step->arguments[0] = value_list(g->sequence, properties, step->mistake.row ? 5 : 3);
    if (from_type)
        return fill_device_type(g, step);
    const Handle device = pick_existing(g, step, OBJECT_DEVICE);
    const ModelObject *sibling = state_object(g->state, device - 1U);
    const bool takes_both =
        device > FIRST_HANDLE && sibling->type == OBJECT_DEVICE && sibling->references;
    step_set(step, 2,
             value_list(g->sequence, (Value[]){value_handle(device), value_handle(device - 1)},
                        takes_both ? 2 : 1));
    return true;
}

static bool fill_sub_devices(Generator *g, CallStep *step)
{
    const uint64_t units = MAX(g->device->compute_units, 1);
    uint64_t count = MIN(ONE_OF(g, 1, 2, 2), units);
    if (chance(g, 0.5)) {
        const uint64_t each = units / count;
        count = units / each;
        step->arguments[1] = VALUE_NUMBERS_OF(g->sequence, CL_DEVICE_PARTITION_EQUALLY, each, 0);
    } else {
        const uint64_t list[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, count - 1, 0, 0};
        step->arguments[1] = value_numbers(g->sequence, list, 3 + count);
    }
    step->may_fail = count > g->device->most_sub_devices;
    if (g->depth > 1 || chance(g, 0.85))
        step_set(step, 3, new_handles(g, count));
    return true;
}

static bool fill_sampler(Generator *g, CallStep *step)
{
    const bool normalized = chance(g, 0.6);
    const uint64_t addressing = normalized ? random_constant(g, SET_ADDRESSING)
                                           : ONE_OF(g, CL_ADDRESS_NONE, CL_ADDRESS_CLAMP);
    if (step->call == CALL_clCreateSampler) {
        step->arguments[1] = value_number(normalized);
        step->arguments[2] = value_number(addressing);
    } else if (chance(g, 0.8)) {
        const uint64_t filter = random_constant(g, SET_FILTER);
        step->arguments[1] = VALUE_NUMBERS_OF(g->sequence, CL_SAMPLER_NORMALIZED_COORDS, normalized,
                                              CL_SAMPLER_ADDRESSING_MODE, addressing,
                                              CL_SAMPLER_FILTER_MODE, filter, 0);
    }
    return true;
}

static bool fill_extension_name(Generator *g, CallStep *step)
{
    static const char *const names[] = {"clIcdGetPlatformIDsKHR", "clCreateProgramWithILKHR",
                                        "clCreateCommandBufferKHR", "clNoSuchFunctionEXT"};
    step->arguments[parameter_index(step->call, PARAM_TEXT)] =
        value_text(g->sequence, ANY_IN(g, names));
    return true;
}

bool fill_other(Generator *g, CallStep *step)
{
    switch (step->call) {
    case CALL_clCreateCommandQueue:
    case CALL_clCreateCommandQueueWithProperties:
        return fill_queue(g, step);
    case CALL_clCreateContext:
    case CALL_clCreateContextFromType:
        return fill_context(g, step);
    case CALL_clCreateSubDevices:
        return fill_sub_devices(g, step);
    case CALL_clCreateSampler:
    case CALL_clCreateSamplerWithProperties:
        return fill_sampler(g, step);
    case CALL_clGetExtensionFunctionAddress:
    case CALL_clGetExtensionFunctionAddressForPlatform:
        return fill_extension_name(g, step);
    case CALL_clGetSupportedImageFormats:
        step->arguments[1] =
            value_number(ONE_OF(g, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY));
        /* fall through */
    case CALL_clGetPlatformIDs:
    case CALL_clGetDeviceIDs: {
        const int entries = parameter_index(step->call, PARAM_NUMBER);
        step->arguments[entries] = value_number(below(g, 2));
        if (step->arguments[entries].number == 0)
            step->arguments[entries + 1] = value_number(0);
        return true;
    }
    case CALL_clSetUserEventStatus:
        if (!g->wants_wrong)
            step->arguments[1] = value_number(chance(g, 0.7) ? CL_COMPLETE : (uint64_t)-1);
        return true;
    case CALL_clSetEventCallback:
        if (g->device->version < 120 || chance(g, 0.5))
            step->arguments[1] = value_number(CL_COMPLETE);
        return true;
    case CALL_clEnqueueNativeKernel:
        if (chance(g, 0.6)) {
            step->arguments[3] = value_number(ONE_OF(g, 4, 8, 64));
            step->arguments[2] = random_bytes(g, step->arguments[3].number);
        }
        return true;
    default:
        return true;
    }
}
