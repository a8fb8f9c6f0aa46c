/* Buffers. They live on the heap, and also count as device memory. */
#include "driver/driver.h"
#include "driver/mock_nvml.h"

#include <unistd.h>

#define NVML_STEP (INT64_C(2) << 20)
#define LARGEST_BUFFER (1 << 30)

void device_memory_add(int64_t bytes)
{
    /* As on real hardware, the figure moves in steps, and a process that holds nothing is absent.
     */
    static _Atomic int64_t held;
    const int64_t steps = ((held += bytes) + NVML_STEP / 2) / NVML_STEP;
    mock_nvml.processes[0] =
        (MockProcess){.pid = held > 0 ? (unsigned)getpid() : 0, .bytes = steps * NVML_STEP};
}

static void destroy_buffer(Object *object)
{
    cl_mem buffer = (cl_mem)object;
    if (buffer->code)
        buffer->code[32]++;
    if (buffer->owns_data)
        free(buffer->data);
    device_memory_add(-(int64_t)buffer->size);
}

cl_mem do_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                         cl_int *errcode_ret)
{
    if (!context || size == 0 || size > LARGEST_BUFFER)
        return no_object(context ? CL_INVALID_BUFFER_SIZE : CL_INVALID_CONTEXT, errcode_ret);
    if (!host_ptr != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return no_object(CL_INVALID_HOST_PTR, errcode_ret);
    cl_mem buffer = object_new(sizeof *buffer, &context->object, errcode_ret);
    if (!buffer)
        return NULL;
    buffer->owns_data = !(flags & CL_MEM_USE_HOST_PTR);
    buffer->data = buffer->owns_data ? calloc(1, size) : host_ptr;
    if (!buffer->data) {
        object_release(buffer, CL_SUCCESS);
        return no_object(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    }
    if (host_ptr && buffer->owns_data)
        memcpy(buffer->data, host_ptr, size);
    buffer->size = size;
    buffer->object.destroy = destroy_buffer;
    device_memory_add((int64_t)size);
    return buffer;
}

cl_int do_clRetainMemObject(cl_mem memobj)
{
    return object_retain(memobj, CL_INVALID_MEM_OBJECT);
}

cl_int do_clReleaseMemObject(cl_mem memobj)
{
    return object_release(memobj, CL_INVALID_MEM_OBJECT);
}

cl_int do_clGetMemObjectInfo(cl_mem memobj, cl_mem_info name, size_t size, void *value,
                             size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    switch (name) {
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, memobj->object.references);
    case CL_MEM_SIZE:
        return ANSWER(query, size_t, memobj->size);
    default:
        return CL_INVALID_VALUE;
    }
}

bool buffer_holds(cl_mem buffer, size_t offset, size_t size)
{
    return buffer && offset <= buffer->size && size <= buffer->size - offset;
}

cl_int do_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                              size_t offset, size_t size, void *ptr, cl_uint waits,
                              const cl_event *wait_list, cl_event *event)
{
    if (!buffer_holds(buffer, offset, size) || !ptr)
        return CL_INVALID_VALUE;
    memmove(ptr, buffer->data + offset, size);
    return enqueue(queue, blocking, waits, wait_list, event);
}

cl_int do_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               size_t offset, size_t size, const void *ptr, cl_uint waits,
                               const cl_event *wait_list, cl_event *event)
{
    if (!buffer_holds(buffer, offset, size) || !ptr)
        return CL_INVALID_VALUE;
    memmove(buffer->data + offset, ptr, size);
    return enqueue(queue, blocking, waits, wait_list, event);
}
