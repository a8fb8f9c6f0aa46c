/* The calls on queues and events. commands.c decides when a command is complete. */
#include "driver/driver.h"

cl_command_queue do_clCreateCommandQueue(cl_context context, cl_device_id device,
                                         cl_command_queue_properties properties,
                                         cl_int *errcode_ret)
{
    if (!context)
        return no_object(CL_INVALID_CONTEXT, errcode_ret);
    return queue_new(context, errcode_ret);
}

cl_int do_clRetainCommandQueue(cl_command_queue queue)
{
    return object_retain(queue, CL_INVALID_COMMAND_QUEUE);
}

cl_int do_clReleaseCommandQueue(cl_command_queue queue)
{
    queue_finish(queue);
    return object_release(queue, CL_INVALID_COMMAND_QUEUE);
}

cl_int do_clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
                                void *value, size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    switch (name) {
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, ((Object *)queue)->references);
    case CL_QUEUE_CONTEXT:
        return ANSWER(query, cl_context, object_context(queue));
    case CL_QUEUE_DEVICE:
        return ANSWER(query, cl_device_id, object_context(queue)->device);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int do_clFlush(cl_command_queue queue)
{
    return queue_finish(queue);
}

cl_int do_clFinish(cl_command_queue queue)
{
    return queue_finish(queue);
}

cl_int do_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits,
                                      const cl_event *wait_list, cl_event *event)
{
    return enqueue(queue, CL_FALSE, waits, wait_list, event);
}

cl_int do_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waits,
                                       const cl_event *wait_list, cl_event *event)
{
    return enqueue(queue, CL_FALSE, waits, wait_list, event);
}

cl_int do_clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    if (num_events == 0 || !event_list)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_events; i++) {
        /* Only the event of a command is ever CL_QUEUED, and its parent is the queue. */
        if (event_status(event_list[i]) == CL_QUEUED)
            queue_finish((cl_command_queue)((Object *)event_list[i])->parent);
    }
    return CL_SUCCESS;
}

cl_int do_clRetainEvent(cl_event event)
{
    return object_retain(event, CL_INVALID_EVENT);
}

cl_int do_clReleaseEvent(cl_event event)
{
    return object_release(event, CL_INVALID_EVENT);
}

cl_int do_clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                         size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    switch (name) {
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, ((Object *)event)->references);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return ANSWER(query, cl_int, event_status(event));
    default:
        return CL_INVALID_VALUE;
    }
}
