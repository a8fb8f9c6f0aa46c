/* Command buffers. They retain nothing, so all that they use has to outlive their runs. */
#include "strict/strict.h"

static void add_use(const Call *call, Object *buffer, Object *object)
{
    if (buffer->uses == RECORDED_USES)
        violation(call, "records more than this driver can follow");
    buffer->used[buffer->uses] = object;
    buffer->used_serials[buffer->uses] = object ? object->serial : 0;
    buffer->uses += object != NULL;
}

static cl_int run(Call *call, Object *buffer)
{
    if (!buffer->is_final)
        return CL_INVALID_OPERATION;
    if (commands_use(buffer))
        violation(call, "runs a command buffer that may still be running");
    for (unsigned i = 0; i < buffer->uses; i++)
        if (buffer->used[i]->references == 0 || buffer->used[i]->serial != buffer->used_serials[i])
            violation(call, "runs a command buffer whose object is released");
    call->objects[0] = buffer->used[0];
    call->objects[1] = NULL;
    return commands_enqueue(call);
}

cl_int recording_change(Call *call)
{
    Object *buffer = call->objects[0];
    if (call->id == CALL_clEnqueueCommandBufferKHR)
        return run(call, call->objects[2]);
    if (call->id == CALL_clCreateCommandBufferKHR) {
        if (!call->objects[1])
            return CL_INVALID_VALUE;
        call->objects[0] = call->objects[1];
        call->made = object_new(call, OBJECT_COMMAND_BUFFER);
        add_use(call, call->made, call->objects[1]);
        return CL_SUCCESS;
    }
    if (buffer->is_final)
        return CL_INVALID_OPERATION;
    buffer->is_final = call->id == CALL_clFinalizeCommandBufferKHR;
    for (size_t i = 1; i < MOST_PARAMETERS; i++)
        add_use(call, buffer, call->objects[i]);
    for (size_t i = 0; call_is_launch(call->id) && i < KERNEL_ARGUMENTS; i++)
        add_use(call, buffer, call->objects[1]->arguments[i]);
    return CL_SUCCESS;
}
