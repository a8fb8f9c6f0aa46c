/* Builds, kernels, their arguments and their launches. */
#include "analysis/sequence/sequence.h"

#include "protocol/mistakes.h"

#include <string.h>

static bool has_option(const SequenceState *state, const CallStep *step, const char *option)
{
    return strstr(value_as_text(state->sequence, step_argument(step, PARAM_TEXT)), option);
}

static void add_part(ModelObject *program, const KernelShape *shape, unsigned flaws,
                     bool has_function)
{
    program->shape = program->shape ? program->shape : shape;
    program->flaws |= flaws;
    program->has_function |= has_function;
}

ModelObject state_new_program(const SequenceState *state, const CallStep *step)
{
    ModelObject program = {0};
    const Value texts = step_argument(step, PARAM_TEXTS);
    for (size_t i = 0; i < texts.length; i++) {
        const char *text = value_as_text(state->sequence, value_at(state->sequence, &texts, i));
        add_part(&program, kernel_shape_in(text), kernel_flaws_in(text),
                 strstr(text, missing_function));
    }
    const StepHandles inputs = step_inputs(state->sequence, step);
    for (size_t i = 0; i < inputs.count; i++) {
        const ModelObject *part = state_object(state, inputs.handles[i]);
        add_part(&program, part->shape, part->flaws & FLAW_MISSING_FUNCTION, part->has_function);
    }
    if (program.has_function)
        program.flaws &= ~(unsigned)FLAW_MISSING_FUNCTION;
    if (step_argument(step, PARAM_BINARIES).kind == VALUE_BINARY) {
        const ModelObject *original = state_argument(state, step, 4);
        program.options = original->options;
        program.has_original =
            original->made_by != CALL_clLinkProgram && original->options.kind != VALUE_VARYING;
    }
    if (step->call == CALL_clLinkProgram)
        program.built =
            has_option(state, step, "-create-library") ? BUILT_OBJECT : BUILT_EXECUTABLE;
    return program;
}

/* A source without a known kernel may be any part of one that the shrinker has left. */
static bool may_not_compile(const SequenceState *state, const CallStep *step,
                            const ModelObject *program)
{
    const bool compiles_only = step->call == CALL_clCompileProgram;
    const unsigned harmless =
        (has_option(state, step, "-Werror") ? 0 : FLAW_WARNING) |
        (compiles_only ? FLAW_MISSING_FUNCTION : 0) |
        (compiles_only && step->arguments[5].length ? FLAW_MISSING_HEADER : 0);
    const bool is_unknown = program->made_by == CALL_clCreateProgramWithSource && !program->shape &&
                            !program->has_function;
    return program->flaws & ~harmless || is_unknown;
}

/* The implementation defines what other options than the original's do to a binary. */
static bool repeats_options(const SequenceState *state, const CallStep *step,
                            const ModelObject *program)
{
    const Value options = step_given(step, (size_t)parameter_index(step->call, PARAM_TEXT));
    return program->has_original && options.kind != VALUE_VARYING &&
           strcmp(value_as_text(state->sequence, program->options),
                  value_as_text(state->sequence, options)) == 0;
}

/* A released kernel counts too: a command may still hold it. */
static Legality check_build(const SequenceState *state, const CallStep *step)
{
    const ModelObject *program = state_argument(state, step, 0);
    if ((program->shared != 0 && step->shared == 0) ||
        (program->made_by == CALL_clCreateProgramWithBinary &&
         !repeats_options(state, step, program)))
        return STEP_FORBIDDEN;
    Legality legality = wrong_if(program->made_by == CALL_clLinkProgram ||
                                 program->made_by == CALL_clCreateProgramWithBuiltInKernels ||
                                 may_not_compile(state, step, program));
    for (const ModelObject *kernel = state->objects; kernel < state->objects + state->count;
         kernel++)
        if (kernel->type == OBJECT_KERNEL && kernel->parent == step->arguments[0].number &&
            (kernel->references > 0 || state->pending))
            return STEP_FORBIDDEN;
    if (step->call == CALL_clCompileProgram) {
        if (step->arguments[5].length != step->arguments[6].length)
            return STEP_FORBIDDEN;
        legality =
            legality_worse(legality, wrong_if(program->made_by == CALL_clCreateProgramWithBinary));
    }
    return legality;
}

static Legality check_link(const SequenceState *state, const CallStep *step)
{
    const Value inputs = step->arguments[5];
    for (size_t i = 0; i < inputs.length; i++)
        if (state_object(state, value_item(state->sequence, inputs, i))->built != BUILT_OBJECT)
            return STEP_WRONG;
    const ModelObject linked = state_new_program(state, step);
    return wrong_if(inputs.length == 0 || (linked.flaws && linked.built == BUILT_EXECUTABLE));
}

static Legality check_new_kernel(const SequenceState *state, const CallStep *step)
{
    const ModelObject *program = state_argument(state, step, 0);
    const char *name = value_as_text(state->sequence, step_argument(step, PARAM_TEXT));
    /* These have no known shape, so they are never launched. */
    if (program->made_by == CALL_clCreateProgramWithBuiltInKernels)
        return STEP_LEGAL;
    if (program->made_by == CALL_clCreateProgramWithIL)
        return wrong_if(program->built != BUILT_EXECUTABLE);
    return wrong_if(program->built != BUILT_EXECUTABLE || !program->shape ||
                    (step->call == CALL_clCreateKernel && strcmp(name, program->shape->name) != 0));
}

static Legality check_value(ArgumentKind kind, uint64_t size, Value value,
                            const ModelObject *object)
{
    const bool is_null = value_is_null(value);
    switch (kind) {
    case ARGUMENT_OUT:
    case ARGUMENT_IN:
        return legality_worse(forbidden_if(!is_null && object->type != OBJECT_BUFFER),
                              wrong_if(size != sizeof(cl_mem)));
    case ARGUMENT_IMAGE:
        return legality_worse(
            forbidden_if(object->image_type != CL_MEM_OBJECT_IMAGE2D),
            wrong_if(size != sizeof(cl_mem) || object->flags & CL_MEM_WRITE_ONLY));
    case ARGUMENT_SAMPLER:
        return legality_worse(forbidden_if(object->type != OBJECT_SAMPLER),
                              wrong_if(size != sizeof(cl_sampler)));
    case ARGUMENT_LOCAL:
        return wrong_if(!is_null || size == 0);
    default:
        return legality_worse(
            forbidden_if(object->type),
            wrong_if(is_null || size != (kind == ARGUMENT_PAIR ? 2 : 1) * sizeof(cl_uint)));
    }
}

static Legality check_argument(const SequenceState *state, const CallStep *step)
{
    const ModelObject *kernel = state_argument(state, step, 0);
    const uint64_t index = step->arguments[1].number;
    if (!kernel->shape)
        return STEP_FORBIDDEN;
    if (index >= kernel_argument_count(kernel->shape))
        return STEP_WRONG;
    /* The second iteration would begin with what the first has set, and perhaps released. */
    if (kernel->arguments[index].set && kernel->arguments[index].stage != state->stage)
        return STEP_FORBIDDEN;
    const ArgumentKind kind = kernel->shape->arguments[index];
    if (step->call == CALL_clSetKernelArgSVMPointer)
        return forbidden_if(kind != ARGUMENT_OUT && kind != ARGUMENT_IN);
    return check_value(kind, step->arguments[2].number, step->arguments[3],
                       state_argument(state, step, 3));
}

/* A kernel holds no reference to its arguments. */
static Legality check_arguments_live(const SequenceState *state, const ModelObject *kernel,
                                     bool all_needed)
{
    if (!kernel->shape)
        return STEP_FORBIDDEN;
    Legality legality = STEP_LEGAL;
    for (size_t i = 0; i < kernel_argument_count(kernel->shape); i++) {
        const Handle handle = kernel->arguments[i].handle;
        if (handle && state_object(state, handle)->references == 0)
            return STEP_FORBIDDEN;
        if (!kernel->arguments[i].set)
            legality = legality_worse(legality, kernel->stage == state->stage ? wrong_if(all_needed)
                                                                              : STEP_FORBIDDEN);
    }
    return legality;
}

static Legality check_range(const CallStep *step)
{
    const uint64_t dimensions = step->arguments[2].number;
    const Value offset = step->arguments[3], global = step->arguments[4],
                local = step->arguments[5];
    if (global.length < dimensions || (offset.length && offset.length < dimensions) ||
        (local.length && local.length < dimensions))
        return STEP_FORBIDDEN;
    return wrong_if(dimensions < 1 || dimensions > 3);
}

static bool has_two_devices(const SequenceState *state, Handle context)
{
    return state_object(state, context)->devices[0] != state_object(state, context)->devices[1];
}

/* With two devices, a program is built for both and has no binary, and no extension is used. */
static bool needs_one_device(const CallStep *step)
{
    const Signature *signature = &signatures[step_function(step)];
    const bool lists_one =
        signature->parameters[2].type == OBJECT_DEVICE && step->arguments[2].length == 1;
    return lists_one || signature->extension || step->call == CALL_clCreateProgramWithBinary ||
           (signature->action == ACTION_BUILD &&
            !value_is_null(step_argument(step, PARAM_CALLBACK)));
}

Legality program_legality(const SequenceState *state, const CallStep *step)
{
    if (has_two_devices(state, state_context_of(state, step)) && needs_one_device(step))
        return STEP_FORBIDDEN;
    switch (step->call) {
    case CALL_clCreateProgramWithSource:
        return forbidden_if(value_is_null(step->arguments[2]));
    case CALL_clCreateProgramWithBinary:
        return step->arguments[4].kind == VALUE_BINARY
                   ? forbidden_if(state_argument(state, step, 4)->built != BUILT_EXECUTABLE ||
                                  has_two_devices(state, state_argument(state, step, 4)->context))
                   : STEP_WRONG;
    case CALL_clBuildProgram:
    case CALL_clCompileProgram:
        return check_build(state, step);
    case CALL_clLinkProgram:
        return check_link(state, step);
    case CALL_clSetProgramSpecializationConstant:
        return wrong_if(state_argument(state, step, 0)->made_by != CALL_clCreateProgramWithIL);
    case CALL_clCreateKernel:
    case CALL_clCreateKernelsInProgram:
        return check_new_kernel(state, step);
    case CALL_clCloneKernel:
        return check_arguments_live(state, state_argument(state, step, 0), false);
    case CALL_clSetKernelArg:
    case CALL_clSetKernelArgSVMPointer:
        return check_argument(state, step);
    case CALL_clEnqueueTask:
        return check_arguments_live(state, state_argument(state, step, 1), true);
    case CALL_clEnqueueNDRangeKernel:
        return legality_worse(check_arguments_live(state, state_argument(state, step, 1), true),
                              check_range(step));
    default:
        return STEP_LEGAL;
    }
}
