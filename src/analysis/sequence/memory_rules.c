/* Flags, sizes and bounds. */
#include "analysis/sequence/sequence.h"

enum {
    DEVICE_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    FROM_HOST_PTR = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

static bool has_several(cl_bitfield flags, cl_bitfield group)
{
    return (flags & group & ((flags & group) - 1)) != 0;
}

static uint64_t item(const SequenceState *state, const CallStep *step, size_t index, size_t at)
{
    return index ? value_item(state->sequence, step->arguments[index], at) : 0;
}

static uint64_t number(const CallStep *step, size_t index)
{
    return index && step->arguments[index].kind == VALUE_NUMBER ? step->arguments[index].number : 0;
}

/* A region counts pixels where the call takes an image, and otherwise bytes. */
static uint64_t row_bytes(const SequenceState *state, const CallStep *step, size_t region)
{
    const uint64_t pixel =
        MAX(state_argument(state, step, 1)->pixel, state_argument(state, step, 2)->pixel);
    return item(state, step, region, 0) * MAX(pixel, 1);
}

uint64_t memory_reach(const SequenceState *state, const CallStep *step, size_t index)
{
    const Parameter *where = &signatures[step->call].parameters[index];
    if (!where->extent)
        return where->kind == PARAM_MEMORY ? state_new_memory(state, step).size : 0;
    const uint64_t offset = number(step, where->origin);
    if (step->arguments[where->extent].kind != VALUE_LIST)
        return offset + number(step, where->extent);
    const uint64_t row = MAX(number(step, where->pitch), row_bytes(state, step, where->extent));
    const uint64_t slice = MAX(where->pitch ? number(step, where->pitch + 1U) : 0,
                               row * item(state, step, where->extent, 1));
    return offset + item(state, step, where->origin, 0) +
           item(state, step, where->origin, 1) * row +
           (item(state, step, where->origin, 2) + item(state, step, where->extent, 2)) * slice;
}

bool memory_overruns(const SequenceState *state, const CallStep *step, size_t index)
{
    const Signature *signature = &signatures[step->call];
    const ModelObject *memory = state_argument(state, step, index);
    const Value value = step->arguments[index];
    if (value.kind == VALUE_HOST && signature->parameters[index].kind == PARAM_MEMORY)
        return memory_reach(state, step, index) > value.length;
    return memory->type == OBJECT_SVM && signature->action == ACTION_ENQUEUE &&
           value.length + memory_reach(state, step, index) > memory->size;
}

static bool is_empty(const SequenceState *state, const CallStep *step, size_t extent)
{
    if (step->arguments[extent].kind != VALUE_LIST)
        return number(step, extent) == 0;
    return !item(state, step, extent, 0) || !item(state, step, extent, 1) ||
           !item(state, step, extent, 2);
}

static bool has_bad_pitch(const SequenceState *state, const CallStep *step, const Parameter *where)
{
    const uint64_t least = row_bytes(state, step, where->extent);
    const uint64_t row = number(step, where->pitch) ? number(step, where->pitch) : least;
    const uint64_t slice = number(step, where->pitch + 1U);
    return row < least ||
           (slice && (slice < row * item(state, step, where->extent, 1) || slice % row));
}

static Legality check_bounds(const SequenceState *state, const CallStep *step, size_t index)
{
    const Parameter *where = &signatures[step->call].parameters[index];
    const ModelObject *memory = state_argument(state, step, index);
    const Value value = step->arguments[index];
    const bool enqueues = signatures[step->call].action == ACTION_ENQUEUE;
    if (memory_overruns(state, step, index))
        return STEP_FORBIDDEN;
    if (!enqueues || !where->extent)
        return STEP_LEGAL;
    if (value_is_null(value) || is_empty(state, step, where->extent) ||
        (where->pitch && has_bad_pitch(state, step, where)))
        return STEP_WRONG;
    if (memory->type != OBJECT_IMAGE)
        return wrong_if(memory->type && memory_reach(state, step, index) > memory->size);
    for (size_t i = 0; i < 3; i++)
        if (item(state, step, where->origin, i) + item(state, step, where->extent, i) >
            memory->extent[i])
            return STEP_WRONG;
    return STEP_LEGAL;
}

/* A sub-buffer has the flags of a group from its buffer, unless it was given its own. */
static cl_bitfield inherited_flags(const SequenceState *state, const ModelObject *memory,
                                   cl_bitfield group)
{
    while (!(memory->flags & group) && memory->parent)
        memory = state_object(state, memory->parent);
    return memory->flags & group;
}

static Legality check_view(const SequenceState *state, const ModelObject *view)
{
    const ModelObject *parent = state_object(state, view->parent);
    const cl_bitfield device = inherited_flags(state, parent, DEVICE_ACCESS) & ~CL_MEM_READ_WRITE;
    const cl_bitfield host = inherited_flags(state, parent, HOST_ACCESS);
    return wrong_if(parent->type != OBJECT_BUFFER || view->offset + view->size > parent->size ||
                    (view->type == OBJECT_BUFFER && parent->parent) ||
                    view->flags & (FROM_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) ||
                    (device && view->flags & DEVICE_ACCESS & ~device) ||
                    (host && view->flags & HOST_ACCESS & ~(host | CL_MEM_HOST_NO_ACCESS)));
}

static Legality check_creation(const SequenceState *state, const CallStep *step)
{
    const ModelObject made = state_new_memory(state, step);
    const bool has_pointer = !value_is_null(step_argument(step, PARAM_MEMORY));
    const bool wrong =
        made.size == 0 || has_several(made.flags, DEVICE_ACCESS) ||
        has_several(made.flags, HOST_ACCESS) || has_several(made.flags, FROM_HOST_PTR) ||
        has_several(made.flags, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) ||
        has_pointer != ((made.flags & FROM_HOST_PTR) != 0) ||
        (made.flags & CL_MEM_SVM_ATOMICS && !(made.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)) ||
        (made.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER && !made.parent);
    return legality_worse(wrong_if(wrong), made.parent ? check_view(state, &made) : STEP_LEGAL);
}

static Legality check_host_access(const SequenceState *state, const CallStep *step)
{
    const cl_bitfield limit = inherited_flags(state, state_argument(state, step, 1), HOST_ACCESS);
    const int host = parameter_index(step->call, PARAM_MEMORY);
    const bool maps = signatures[step->call].makes || step->call == CALL_clEnqueueSVMMap;
    cl_bitfield use = maps ? step_argument(step, PARAM_FLAGS).number : 0;
    if (host >= 0)
        use = signatures[step->call].parameters[host].access == ACCESS_WRITE ? CL_MAP_READ
                                                                             : CL_MAP_WRITE;
    if (maps && use == 0)
        return STEP_FORBIDDEN; /* the specification gives it no meaning */
    return wrong_if(
        (use & CL_MAP_WRITE_INVALIDATE_REGION && use != CL_MAP_WRITE_INVALIDATE_REGION) ||
        (use & CL_MAP_READ && limit & ~CL_MEM_HOST_READ_ONLY) ||
        (use & ~CL_MAP_READ && limit & ~CL_MEM_HOST_WRITE_ONLY));
}

static Legality check_overlap(const SequenceState *state, const CallStep *step)
{
    MemoryUse uses[MOST_STEP_HANDLES];
    const size_t count = state_uses(state, step, uses);
    bool shared = false;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            shared |= state_root(state, uses[i].memory) == state_root(state, uses[k].memory);
    if (!shared || step->call != CALL_clEnqueueCopyBuffer)
        return forbidden_if(shared);
    const ModelObject *from = state_argument(state, step, 1), *to = state_argument(state, step, 2);
    if (from->parent != to->parent)
        return STEP_FORBIDDEN; /* a buffer and its own sub-buffer */
    if (from != to) /* two sub-buffers must not overlap, whichever parts of them are copied */
        return forbidden_if(from->offset < to->offset + to->size &&
                            to->offset < from->offset + from->size);
    const uint64_t one = number(step, 3), other = number(step, 4);
    return wrong_if(MAX(one, other) - MIN(one, other) < number(step, 5));
}

static Legality check_command(const SequenceState *state, const CallStep *step)
{
    const ModelObject *first = state_argument(state, step, 1);
    if (step->call == CALL_clEnqueueFillBuffer || step->call == CALL_clEnqueueSVMMemFill) {
        const Parameter *where = &signatures[step->call].parameters[1];
        const uint64_t pattern = number(step, 3);
        const uint64_t start = number(step, where->origin) + step->arguments[1].length;
        return wrong_if(!pattern || has_several(pattern, UINT64_MAX) || start % pattern ||
                        number(step, where->extent) % pattern);
    }
    if (step->call == CALL_clEnqueueCopyImage)
        return wrong_if(first->format != state_argument(state, step, 2)->format);
    MemoryUse uses[MOST_STEP_HANDLES];
    const bool launches = first->type == OBJECT_KERNEL;
    for (size_t i = state_uses(state, step, uses); i-- > 0;) {
        const ModelObject *memory = state_object(state, uses[i].memory);
        const cl_bitfield bar =
            uses[i].access == ACCESS_WRITE ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
        if (memory->type == OBJECT_PIPE ||
            (launches && (inherited_flags(state, memory, DEVICE_ACCESS) & bar ||
                          memory->size < sizeof(cl_uint))))
            return STEP_FORBIDDEN;
    }
    return check_host_access(state, step);
}

Legality memory_legality(const SequenceState *state, const CallStep *step)
{
    const Signature *signature = &signatures[step->call];
    Legality legality = STEP_LEGAL;
    for (size_t i = 0; signature->parameters[i].kind; i++)
        if (signature->parameters[i].kind == PARAM_MEMORY || signature->parameters[i].access)
            legality = legality_worse(legality, check_bounds(state, step, i));
    if (signature->action == ACTION_ENQUEUE && step->call != CALL_clEnqueueCommandBufferKHR)
        return legality_worse(legality_worse(legality, check_overlap(state, step)),
                              check_command(state, step));
    const bool creates =
        handle_fits(signature->makes, OBJECT_MEM) || signature->makes == OBJECT_SVM;
    return creates ? legality_worse(legality, check_creation(state, step)) : legality;
}
