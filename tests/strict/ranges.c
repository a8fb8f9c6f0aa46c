/* The sizes of memory objects, and whether a call stays within them. */
#include "strict/strict.h"

static void describe_image(const Call *call, Object *image)
{
    const cl_image_desc *desc = AS(const cl_image_desc *, word_of(call, PARAM_IMAGE_DESC));
    size_t *extent = image->extent;
    if (!desc) {
        extent[0] = call->words[3];
        extent[1] = call->words[4];
        extent[2] = call->id == CALL_clCreateImage3D ? call->words[5] : 1;
        return;
    }
    const cl_mem_object_type type = desc->image_type;
    const bool is_line = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    extent[0] = desc->image_width;
    extent[1] = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? desc->image_array_size
                : is_line                           ? 1
                                                    : desc->image_height;
    extent[2] = type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? desc->image_array_size
                : type == CL_MEM_OBJECT_IMAGE3D     ? desc->image_depth
                                                    : 1;
    const Object *buffer = object_at(call, (Word)desc->buffer, OBJECT_MEM);
    if (buffer)
        image->storage = buffer->storage;
}

void ranges_describe(const Call *call, Object *memory)
{
    const cl_buffer_region *part = AS(const cl_buffer_region *, word_of(call, PARAM_BUFFER_REGION));
    memory->size = part ? part->size : word_of(call, PARAM_NUMBER);
    if (part) {
        memory->storage = call->objects[0]->storage;
        memory->origin = part->origin;
        memory->parent_flags = call->objects[0]->flags;
    }
    if (memory->type == OBJECT_IMAGE)
        describe_image(call, memory);
}

static bool within(size_t start, size_t length, size_t size)
{
    return start <= size && length <= size - start;
}

static bool rectangle_fits(const Call *call, const Parameter *where, const Object *memory)
{
    const size_t *origin = AS(const size_t *, call->words[where->origin]);
    const size_t *region = AS(const size_t *, call->words[where->extent]);
    if (!origin || !region || !region[0] || !region[1] || !region[2])
        return false;
    if (memory->type == OBJECT_IMAGE)
        return within(origin[0], region[0], memory->extent[0]) &&
               within(origin[1], region[1], memory->extent[1]) &&
               within(origin[2], region[2], memory->extent[2]);
    const size_t row = call->words[where->pitch] ? call->words[where->pitch] : region[0];
    const size_t slice =
        call->words[where->pitch + 1] ? call->words[where->pitch + 1] : row * region[1];
    return row >= region[0] && slice >= row * region[1] && slice % row == 0 &&
           within((origin[2] + region[2] - 1) * slice + (origin[1] + region[1] - 1) * row +
                      origin[0],
                  region[0], memory->size);
}

static bool fits(const Call *call, size_t index)
{
    const Parameter *where = &call->parameters[index];
    const Object *memory = call->objects[index];
    const bool is_linear = call->parameters[where->extent].kind == PARAM_NUMBER;
    if (memory->type == OBJECT_SVM && is_linear &&
        !within(call->words[index] - object_word(memory), call->words[where->extent], memory->size))
        violation(call, "reaches past the end of shared virtual memory");
    if (memory->type == OBJECT_SVM)
        return true;
    if (is_linear)
        return within(call->words[where->origin], call->words[where->extent], memory->size);
    return call->parameters[where->origin].kind != PARAM_SIZES ||
           rectangle_fits(call, where, memory);
}

cl_int ranges_check(const Call *call)
{
    const cl_buffer_region *part = AS(const cl_buffer_region *, word_of(call, PARAM_BUFFER_REGION));
    if (part && !within(part->origin, part->size, call->objects[0]->size))
        return CL_INVALID_VALUE;
    const Object *from = call->objects[1], *to = call->objects[2];
    const bool copies =
        call->id == CALL_clEnqueueCopyBuffer || call->id == CALL_clEnqueueCopyBufferRect;
    if (copies && from != to && from->storage == to->storage &&
        from->origin < to->origin + to->size && to->origin < from->origin + from->size)
        violation(call, "copies between buffers that overlap");
    for (size_t i = 0; call->parameters[i].kind; i++)
        if (call->objects[i] && call->parameters[i].access && call->parameters[i].extent &&
            !fits(call, i))
            return CL_INVALID_VALUE;
    return CL_SUCCESS;
}
