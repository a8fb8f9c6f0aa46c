/* The parts of memory that commands use. */
#include "analysis/generate/generator.h"

enum { LONGEST_LIST = 3 };

static bool fill_list(Generator *g, CallStep *step)
{
    const int index = parameter_index(step->call, PARAM_HANDLES);
    Value items[LONGEST_LIST];
    size_t count = 0;
    for (uint64_t left = ONE_OF(g, 1, 1, 2, LONGEST_LIST); left > 0; left--) {
        const Handle memory = pick_object(g, step, signatures[step->call].parameters[index].type);
        if (memory && (count == 0 || items[count - 1].number != memory))
            items[count++] = value_handle(memory);
    }
    step_set(step, (size_t)index, value_list(g->sequence, items, count));
    if (step->call == CALL_clEnqueueSVMFree && step->arguments[3].kind == VALUE_CALLBACK)
        step->arguments[4] = value_handle(g->context);
    return count > 0;
}

static void fill_span(Generator *g, CallStep *step, size_t extent)
{
    const Parameter *parameters = signatures[step->call].parameters;
    const int data = parameter_index(step->call, PARAM_DATA);
    const uint64_t unit = data >= 0 ? ONE_OF(g, 1, 2, 4, 4, 8, 16, 64, 128) : 1;
    uint64_t room = UINT64_MAX;
    for (size_t i = 0; parameters[i].kind; i++)
        if (parameters[i].extent == extent && state_argument(g->state, step, i)->type)
            room = MIN(room, state_argument(g->state, step, i)->size / unit);
    uint64_t size = chance(g, 0.4) ? room : chance(g, 0.5) ? between(g, 1, room) : MIN(room, 4);
    if (g->wants_wrong)
        size = ONE_OF(g, 0, size, size, room + 1);
    step->arguments[extent] = value_number(size * unit);
    for (size_t i = 0; parameters[i].kind; i++) {
        const uint64_t whole = state_argument(g->state, step, i)->size / unit;
        if (parameters[i].extent != extent || whole <= size || chance(g, 0.5))
            continue;
        const uint64_t offset = between(g, 0, whole - size) * unit;
        if (parameters[i].origin)
            step->arguments[parameters[i].origin] = value_number(offset);
        else if (step->call == CALL_clEnqueueSVMMemcpy || step->call == CALL_clEnqueueSVMMemFill)
            step->arguments[i].length = (uint32_t)offset;
    }
    if (data >= 0) {
        step->arguments[data] = random_bytes(g, unit);
        step->arguments[parameters[data].extent] = value_number(unit);
    }
}

static void fill_corner(Generator *g, CallStep *step, size_t index, const uint64_t region[3])
{
    const Parameter *where = &signatures[step->call].parameters[index];
    const ModelObject *memory = state_argument(g->state, step, index);
    const uint64_t pixel = state_argument(g->state, step, 1)->pixel;
    uint64_t origin[3] = {0};
    for (size_t axis = 0; axis < 3 && chance(g, 0.5); axis++)
        if (memory->type != OBJECT_IMAGE || memory->extent[axis] > region[axis])
            origin[axis] = between(
                g, 0, memory->type == OBJECT_IMAGE ? memory->extent[axis] - region[axis] : 1);
    if (where->origin && signatures[step->call].parameters[where->origin].kind == PARAM_SIZES)
        step->arguments[where->origin] = value_numbers(g->sequence, origin, 3);
    else if (where->origin)
        step->arguments[where->origin] = value_number(ONE_OF(g, 0, 0, 16));
    const bool has_rows =
        !pixel || state_argument(g->state, step, 1)->image_type == CL_MEM_OBJECT_IMAGE2D;
    if (!where->pitch || !has_rows || chance(g, 0.4))
        return;
    const uint64_t row = (region[0] + ONE_OF(g, 0, 4, 16)) * MAX(pixel, 1);
    step->arguments[where->pitch] = value_number(row);
    if (!pixel && chance(g, 0.5))
        step->arguments[where->pitch + 1] = value_number(row * (region[1] + below(g, 2)));
}

static void fill_box(Generator *g, CallStep *step, size_t extent)
{
    const Parameter *parameters = signatures[step->call].parameters;
    uint64_t region[3] = {ONE_OF(g, 1, 4, 16, 64), between(g, 1, 4), ONE_OF(g, 1, 1, 2)};
    const bool whole = chance(g, 0.4);
    for (size_t i = 0; parameters[i].kind; i++) {
        const ModelObject *image = state_argument(g->state, step, i);
        for (size_t axis = 0; image->type == OBJECT_IMAGE && axis < 3; axis++)
            region[axis] = whole ? image->extent[axis] : MIN(region[axis], image->extent[axis]);
    }
    if (g->wants_wrong)
        region[0] = ONE_OF(g, 0, region[0], region[0] + 257);
    step->arguments[extent] = value_numbers(g->sequence, region, 3);
    for (size_t i = 0; parameters[i].kind; i++)
        if (parameters[i].extent == extent)
            fill_corner(g, step, i, region);
    if (step->call == CALL_clEnqueueFillImage)
        step->arguments[2] = random_bytes(g, sizeof(cl_float4));
}

static bool fill_parts(Generator *g, CallStep *step)
{
    const Parameter *parameters = signatures[step->call].parameters;
    size_t extent = 0;
    for (size_t i = 0; parameters[i].kind; i++) {
        extent = parameters[i].access && parameters[i].extent ? parameters[i].extent : extent;
        if (parameters[i].set == SET_MAP_FLAGS && !g->wants_wrong)
            step->arguments[i] =
                value_number(ONE_OF(g, CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                    CL_MAP_WRITE_INVALIDATE_REGION));
    }
    if (extent)
        (parameters[extent].kind == PARAM_SIZES ? fill_box : fill_span)(g, step, extent);
    for (size_t i = 0; parameters[i].kind; i++)
        if (parameters[i].kind == PARAM_MEMORY && value_is_null(step->arguments[i]))
            step->arguments[i] = host_memory(g, memory_reach(g->state, step, i));
    return true;
}

static bool fill_svm_copy(Generator *g, CallStep *step)
{
    const uint64_t sides = step_records(step) ? 3 : between(g, 1, 3);
    for (size_t side = 0; side < 2; side++) {
        if (!(sides >> side & 1))
            continue;
        const Handle memory = pick_object(g, step, OBJECT_SVM);
        if (!memory)
            return false;
        step->arguments[2 + side] = value_handle(memory);
    }
    return fill_parts(g, step);
}

bool fill_transfer(Generator *g, CallStep *step)
{
    if (signatures[step->call].action != ACTION_ENQUEUE ||
        step->call == CALL_clEnqueueCommandBufferKHR)
        return true;
    if (step->call == CALL_clEnqueueSVMMemcpy)
        return fill_svm_copy(g, step);
    return parameter_index(step->call, PARAM_HANDLES) >= 0 ? fill_list(g, step)
                                                           : fill_parts(g, step);
}
