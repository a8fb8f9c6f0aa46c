/* What only the full driver has of memory: sub-buffers, samplers, SVM and mapped regions. */
#include "driver/driver.h"

#include <pthread.h>

/* SVM is a sub-buffer. The bytes of its parent that lie before it hold its handle. */
enum { SVM_HEADER = 128 };

/* Its parent is the buffer. */
typedef struct Region {
    Object object;
    struct Region *next;
    void *pointer;
} Region;

static Region *regions;
static pthread_mutex_t regions_lock = PTHREAD_MUTEX_INITIALIZER;

cl_mem do_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                            const void *info, cl_int *errcode_ret)
{
    const cl_buffer_region *part = info;
    if (!full_driver || !part || !buffer_holds(buffer, part->origin, part->size))
        return no_object(full_driver ? CL_INVALID_VALUE : CL_INVALID_OPERATION, errcode_ret);
    cl_mem child = object_new(sizeof *child, &buffer->object, errcode_ret);
    if (child) {
        child->data = buffer->data + part->origin;
        child->size = part->size;
    }
    return child;
}

cl_sampler do_clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                              cl_filter_mode filter, cl_int *errcode_ret)
{
    if (!full_driver || !context)
        return no_object(full_driver ? CL_INVALID_CONTEXT : CL_INVALID_OPERATION, errcode_ret);
    return object_new(sizeof(Object), &context->object, errcode_ret);
}

cl_int do_clRetainSampler(cl_sampler sampler)
{
    return full_driver ? object_retain(sampler, CL_INVALID_SAMPLER) : CL_INVALID_OPERATION;
}

cl_int do_clReleaseSampler(cl_sampler sampler)
{
    return full_driver ? object_release(sampler, CL_INVALID_SAMPLER) : CL_INVALID_OPERATION;
}

cl_mem svm_buffer(const void *pointer)
{
    return *(const cl_mem *)((const char *)pointer - SVM_HEADER);
}

void *do_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (!full_driver || size == 0 || size > SIZE_MAX - SVM_HEADER)
        return NULL;
    cl_mem whole = do_clCreateBuffer(context, 0, SVM_HEADER + size, NULL, NULL);
    cl_mem part = do_clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){SVM_HEADER, size}, NULL);
    if (part)
        *(cl_mem *)whole->data = part;
    object_release(whole, CL_SUCCESS);
    return part ? part->data : NULL;
}

void do_clSVMFree(cl_context context, void *svm_pointer)
{
    if (full_driver && svm_pointer)
        object_release(svm_buffer(svm_pointer), CL_SUCCESS);
}

void *do_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                            cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                            const cl_event *wait_list, cl_event *event, cl_int *errcode_ret)
{
    if (!full_driver || !buffer_holds(buffer, offset, size))
        return no_object(full_driver ? CL_INVALID_VALUE : CL_INVALID_OPERATION, errcode_ret);
    const cl_int error = enqueue(queue, blocking, waits, wait_list, event);
    Region *region = error ? no_object(error, errcode_ret)
                           : object_new(sizeof *region, &buffer->object, errcode_ret);
    if (!region)
        return NULL;
    region->pointer = buffer->data + offset;
    pthread_mutex_lock(&regions_lock);
    region->next = regions;
    regions = region;
    pthread_mutex_unlock(&regions_lock);
    return buffer->data + offset;
}

cl_int do_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr,
                                  cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    pthread_mutex_lock(&regions_lock);
    Region **link = &regions;
    while (*link && ((*link)->pointer != mapped_ptr || (*link)->object.parent != (Object *)memobj))
        link = &(*link)->next;
    Region *region = *link;
    if (region)
        *link = region->next;
    pthread_mutex_unlock(&regions_lock);
    if (!region)
        return full_driver ? CL_INVALID_VALUE : CL_INVALID_OPERATION;
    object_release(region, CL_SUCCESS);
    return enqueue(queue, CL_FALSE, waits, wait_list, event);
}
