/* Finds or makes the objects that a step takes. */
#include "analysis/generate/generator.h"

static const double REUSE = 0.85;

static bool is_wanted_program(const Generator *g, CallId call, const ModelObject *program)
{
    if (program->shape && program->shape->arguments[1] == ARGUMENT_IMAGE && !g->device->images)
        return false;
    switch (call) {
    case CALL_clBuildProgram:
        return !program->shared && (g->wants_wrong || program->made_by != CALL_clLinkProgram);
    case CALL_clCompileProgram:
        return !program->shared && program->made_by == CALL_clCreateProgramWithSource;
    case CALL_clLinkProgram:
        return program->built == BUILT_OBJECT;
    case CALL_clCreateKernel:
    case CALL_clCreateKernelsInProgram:
    case CALL_clCreateProgramWithBinary:
        return program->built == BUILT_EXECUTABLE || g->wants_wrong;
    case CALL_clSetProgramReleaseCallback:
    case CALL_clSetProgramSpecializationConstant:
        return !program->shared;
    default:
        return true;
    }
}

static bool is_wanted(const Generator *g, const CallStep *step, Handle handle)
{
    const ModelObject *object = state_object(g->state, handle);
    if (signatures[step->call].action == ACTION_RELEASE)
        return object->references > object->inherited;
    if (object->optional || (object->context && object->context != g->context && !g->wants_wrong))
        return false;
    if (object->type == OBJECT_SVM && object_is_unified(object) != step_takes_unified(step))
        return false;
    if (object->type == OBJECT_COMMAND_BUFFER && step_records(step))
        return !object->is_final || g->wants_wrong;
    switch (step->call) {
    case CALL_clCreateCommandBufferKHR:
        return !object->flags;
    case CALL_clSetUserEventStatus:
        return object->unset || g->wants_wrong;
    case CALL_clEnqueueSVMUnmap:
        return object->type != OBJECT_SVM || object->mapped_by;
    case CALL_clCreateSubBuffer:
        return !object->parent || g->wants_wrong;
    case CALL_clSetKernelArg:
        return object->type != OBJECT_IMAGE || object->image_type == CL_MEM_OBJECT_IMAGE2D;
    case CALL_clEnqueueUnmapMemObject:
        if (object->type == OBJECT_REGION)
            return object->parent == step->arguments[1].number;
        return true;
    default:
        return object->type != OBJECT_PROGRAM || is_wanted_program(g, step->call, object);
    }
}

/* Going from the newest back makes steps act on what the last ones did. */
Handle pick_existing(Generator *g, const CallStep *step, ObjectType type)
{
    Handle found = NO_HANDLE;
    for (size_t i = g->state->count; i-- > 0;) {
        const ModelObject *object = &g->state->objects[i];
        if (object->references == 0 || !handle_fits(object->type, type) ||
            !is_wanted(g, step, (Handle)i))
            continue;
        found = (Handle)i;
        /* Each shared program is as new as the others, and the first is the cheapest. */
        if (chance(g, object->shared ? 0.12 : 0.7))
            break;
    }
    return found;
}

static CallId maker_of(Generator *g, ObjectType type)
{
    switch (type) {
    case OBJECT_QUEUE:
        return ONE_OF(g, CALL_clCreateCommandQueue, CALL_clCreateCommandQueueWithProperties);
    case OBJECT_BUFFER:
        return ONE_OF(g, CALL_clCreateBuffer, CALL_clCreateBuffer, CALL_clCreateBuffer,
                      CALL_clCreateSubBuffer, CALL_clCreateBufferWithProperties);
    case OBJECT_IMAGE:
        return ONE_OF(g, CALL_clCreateImage, CALL_clCreateImage, CALL_clCreateImage,
                      CALL_clCreateImageWithProperties, CALL_clCreateImage2D, CALL_clCreateImage3D);
    case OBJECT_MEM:
        return maker_of(g, chance(g, 0.7) ? OBJECT_BUFFER : OBJECT_IMAGE);
    case OBJECT_PIPE:
        return CALL_clCreatePipe;
    case OBJECT_SAMPLER:
        return ONE_OF(g, CALL_clCreateSampler, CALL_clCreateSamplerWithProperties);
    case OBJECT_KERNEL:
        return ONE_OF(g, CALL_clCreateKernel, CALL_clCreateKernel, CALL_clCreateKernelsInProgram);
    case OBJECT_SVM:
        return CALL_clSVMAlloc;
    case OBJECT_COMMAND_BUFFER:
        return CALL_clCreateCommandBufferKHR;
    case OBJECT_DEVICE:
        return CALL_clCreateSubDevices;
    case OBJECT_EVENT:
        return ONE_OF(g, CALL_clCreateUserEvent, CALL_clEnqueueMarkerWithWaitList,
                      CALL_clEnqueueWriteBuffer, CALL_clEnqueueMarker);
    default:
        return IN_APPLICATION;
    }
}

static Handle make_program(Generator *g, CallId user)
{
    const bool takes_any = user == CALL_clBuildProgram || user == CALL_clRetainProgram ||
                           user == CALL_clSetProgramSpecializationConstant;
    CallStep create = {.call = CALL_clCreateProgramWithSource};
    if (takes_any && chance(g, 0.3))
        create.call = g->device->spirv && chance(g, 0.5) ? CALL_clCreateProgramWithIL
                                                         : CALL_clCreateProgramWithBinary;
    const bool to_compile = user == CALL_clLinkProgram;
    const bool to_build = user == CALL_clCreateKernel || user == CALL_clCreateKernelsInProgram ||
                          user == CALL_clCreateProgramWithBinary;
    if (!to_compile && !to_build)
        return add_object(g, create);
    const Handle program = g->builds_left > 0 ? add_object(g, create) : NO_HANDLE;
    const CallStep build = {.call = to_compile ? CALL_clCompileProgram : CALL_clBuildProgram,
                            .arguments = {value_handle(program)}};
    return program && add_step(g, build) ? program : NO_HANDLE;
}

static Handle make(Generator *g, const CallStep *user, ObjectType type)
{
    enum { MAKERS_TRIED = 4 };
    if (signatures[user->call].action == ACTION_RELEASE)
        return NO_HANDLE;
    if (type == OBJECT_PROGRAM)
        return make_program(g, user->call);
    for (size_t tries = 0; tries < MAKERS_TRIED; tries++) {
        CallStep step = {.call = maker_of(g, type)};
        if (user->call == CALL_clSetUserEventStatus)
            step.call = CALL_clCreateUserEvent;
        if (user->call == CALL_clCreateSubBuffer)
            step.call = CALL_clCreateBuffer;
        if (type == OBJECT_SVM && step_takes_unified(user))
            step.call = ONE_OF(g, CALL_clSharedMemAllocINTEL, CALL_clSharedMemAllocINTEL,
                               CALL_clHostMemAllocINTEL, CALL_clDeviceMemAllocINTEL);
        const int event = parameter_index(step.call, PARAM_NEW_EVENT);
        if (event >= 0)
            step.arguments[event] = value_handle(FIRST_HANDLE);
        const Handle made = add_object(g, step);
        if (made)
            return made;
    }
    return NO_HANDLE;
}

Handle make_wrong_object(Generator *g, ObjectType type, bool is_foreign)
{
    const Handle context = g->context;
    g->context = is_foreign ? OTHER_CONTEXT : context;
    g->depth++;
    CallStep user = {.call = type == OBJECT_EVENT ? CALL_clSetUserEventStatus : IN_APPLICATION};
    const Handle made = make(g, &user, type);
    user.arguments[0] = value_handle(made);
    if (user.call)
        add_exactly(g, user);
    g->depth--;
    g->context = context;
    return made;
}

/* An unmap takes a pair, so its region is chosen along with its memory. */
static Handle pick_mapped(Generator *g, ObjectType type)
{
    for (size_t i = g->state->count; i-- > 0;) {
        const ModelObject *mapped = &g->state->objects[i];
        if (mapped->mapped_by && !mapped->optional &&
            (mapped->type == OBJECT_SVM) == (type == OBJECT_SVM))
            return type == OBJECT_SVM ? (Handle)i : mapped->parent;
    }
    const CallId map = type == OBJECT_SVM ? CALL_clEnqueueSVMMap
                       : chance(g, 0.7)   ? CALL_clEnqueueMapBuffer
                                          : CALL_clEnqueueMapImage;
    if (!add_call(g, map))
        return NO_HANDLE;
    const CallStep *added = &g->sequence->steps[g->sequence->step_count - 1];
    return (Handle)added->arguments[type == OBJECT_SVM ? 3 : 1].number;
}

static bool is_taken(const CallStep *step, Handle handle)
{
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        if (step->arguments[i].kind == VALUE_HANDLE && step->arguments[i].number == handle)
            return true;
    return false;
}

Handle pick_object(Generator *g, const CallStep *step, ObjectType type)
{
    const Action action = signatures[step->call].action;
    const bool counts = action == ACTION_RETAIN || action == ACTION_RELEASE;
    if (type == OBJECT_PLATFORM)
        return THE_PLATFORM;
    if (type == OBJECT_CONTEXT && !counts)
        return g->context;
    if (type == OBJECT_DEVICE && !counts && step->call != CALL_clGetDeviceInfo)
        return step->call == CALL_clCreateSubDevices
                   ? THE_DEVICE
                   : state_object(g->state, g->context)->devices[below(g, 2)];
    if ((step->call == CALL_clEnqueueUnmapMemObject && type == OBJECT_MEM) ||
        (step->call == CALL_clEnqueueSVMUnmap && type == OBJECT_SVM))
        return pick_mapped(g, type);
    const Handle existing = pick_existing(g, step, type);
    /* Two arguments of one call are seldom the same object. */
    const double reuse = is_taken(step, existing) ? 1 - REUSE : REUSE;
    const Handle made = existing && chance(g, reuse) ? NO_HANDLE : make(g, step, type);
    return made ? made : existing;
}
