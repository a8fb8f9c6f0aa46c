/* Kernels: their arguments and launches. */
#include "analysis/generate/generator.h"

static const KernelShape *shape_of(const Generator *g, const CallStep *step, size_t index)
{
    return state_argument(g->state, step, index)->shape;
}

static bool fill_object_argument(Generator *g, CallStep *step, ObjectType type)
{
    Handle object = pick_object(g, step, type);
    const bool unfit =
        type == OBJECT_IMAGE && state_object(g->state, object)->image_type != CL_MEM_OBJECT_IMAGE2D;
    if (unfit)
        object = add_object(g, (CallStep){.call = CALL_clCreateImage2D});
    step->arguments[2] = value_number(sizeof(cl_mem));
    step->arguments[3] = value_handle(object);
    return object;
}

static bool fill_value(Generator *g, CallStep *step, ArgumentKind kind)
{
    switch (kind) {
    case ARGUMENT_OUT:
    case ARGUMENT_IN:
        step->arguments[2] = value_number(sizeof(cl_mem));
        return chance(g, 0.05) || fill_object_argument(g, step, OBJECT_BUFFER);
    case ARGUMENT_IMAGE:
        return fill_object_argument(g, step, OBJECT_IMAGE);
    case ARGUMENT_SAMPLER:
        return fill_object_argument(g, step, OBJECT_SAMPLER);
    case ARGUMENT_LOCAL:
        step->arguments[2] = value_number(ONE_OF(g, 4, 256, 4096));
        return true;
    default:
        step->arguments[2] = value_number((kind == ARGUMENT_PAIR ? 2 : 1) * sizeof(cl_uint));
        step->arguments[3] = random_bytes(g, step->arguments[2].number);
        return true;
    }
}

/* For a launch, the index is given. */
static bool fill_argument(Generator *g, CallStep *step)
{
    const KernelShape *shape = shape_of(g, step, 0);
    if (!shape)
        return false;
    if (g->depth == 1)
        step->arguments[1] = value_number(below(g, kernel_argument_count(shape) + g->wants_wrong));
    if (step->call == CALL_clSetKernelArgSVMPointer)
        return true;
    if (!fill_value(g, step, shape->arguments[step->arguments[1].number]))
        return false;
    if (g->wants_wrong && chance(g, 0.5))
        step->arguments[2].number /= 2;
    return true;
}

static bool set_arguments(Generator *g, Handle kernel)
{
    const KernelShape *shape = state_object(g->state, kernel)->shape;
    for (size_t i = 0; shape && i < kernel_argument_count(shape); i++) {
        const ModelObject *now = state_object(g->state, kernel);
        const Handle held = now->arguments[i].handle;
        const bool usable =
            now->arguments[i].set && (!held || state_object(g->state, held)->references);
        if (usable ? chance(g, 0.8) : g->wants_wrong && chance(g, 0.3))
            continue;
        const CallId pointer =
            ONE_OF(g, CALL_clSetKernelArgSVMPointer, CALL_clSetKernelArgMemPointerINTEL);
        const bool by_pointer = shape->arguments[i] <= ARGUMENT_IN && g->device->svm &&
                                call_is_offered(g, pointer) && chance(g, 0.3);
        CallStep set = step_of(by_pointer ? pointer : CALL_clSetKernelArg);
        set.arguments[0] = value_handle(kernel);
        set.arguments[1] = value_number(i);
        if (!add_step(g, set) && !usable)
            return false;
    }
    return shape;
}

/* Some drivers compile a kernel anew for each size of work-group, so there are few of those. */
static void fill_range(Generator *g, CallStep *step)
{
    const uint64_t dimensions = ONE_OF(g, 1, 1, 1, 2, 3);
    const bool varied = shape_of(g, step, 1) == &kernel_shapes[0] && chance(g, 0.6);
    uint64_t global[] = {ONE_OF(g, 1, 4, 16), between(g, 1, 2), between(g, 1, 2), 1};
    uint64_t local[] = {1, 1, 1, 1};
    bool has_local = chance(g, 0.7);
    if (varied) {
        global[0] = has_local ? ONE_OF(g, 16, 64, 1024) : 16;
        local[0] = 16;
    }
    if (!has_local) {
        global[0] = local[0];
        global[1] = global[2] = 1;
    }
    const uint64_t count = g->wants_wrong && chance(g, 0.3) ? G_N_ELEMENTS(global) : dimensions;
    step->arguments[2] = value_number(count);
    step->arguments[4] = value_numbers(g->sequence, global, count);
    if (has_local)
        step->arguments[5] = value_numbers(g->sequence, local, count);
    if (varied && chance(g, 0.4))
        step->arguments[3] =
            value_numbers(g->sequence, (uint64_t[]){ONE_OF(g, 0, 1, 16), 0, 0, 0}, count);
}

static bool fill_exec_info(Generator *g, CallStep *step)
{
    /* A list of pointers would outlive the memory that it names. */
    const cl_bool off = CL_FALSE;
    step->arguments[1] = value_number(CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM);
    step->arguments[2] = value_number(sizeof off);
    step->arguments[3] = value_bytes(g->sequence, &off, sizeof off);
    return true;
}

static bool fill_name(Generator *g, CallStep *step)
{
    const ModelObject *program = state_argument(g->state, step, 0);
    const char *name = program->shape ? program->shape->name
                       : program->made_by == CALL_clCreateProgramWithIL
                           ? "idle"
                           : g->device->built_in_kernel;
    step->arguments[1] = value_text(g->sequence, name);
    return *name;
}

bool fill_kernel(Generator *g, CallStep *step)
{
    switch (step->call) {
    case CALL_clCreateKernel:
        return fill_name(g, step);
    case CALL_clCreateKernelsInProgram:
        if (g->depth > 1 || chance(g, 0.8))
            step_set(step, 2, new_handles(g, 1));
        return true;
    case CALL_clSetKernelArg:
    case CALL_clSetKernelArgSVMPointer:
        return fill_argument(g, step);
    case CALL_clSetKernelExecInfo:
        return fill_exec_info(g, step);
    case CALL_clGetKernelArgInfo:
        step->arguments[1] = value_number(below(g, MOST_KERNEL_ARGUMENTS));
        return true;
    case CALL_clGetKernelSubGroupInfo:
        step->arguments[3] = value_number(sizeof(size_t));
        step->arguments[4] = value_bytes(g->sequence, &(size_t){16}, sizeof(size_t));
        return true;
    case CALL_clEnqueueNDRangeKernel:
        fill_range(g, step);
        /* fall through */
    case CALL_clEnqueueTask:
        return set_arguments(g, (Handle)step->arguments[1].number);
    default:
        return true;
    }
}
