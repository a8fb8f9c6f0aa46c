/* Reference counts, answers to queries, and contexts. */
#include "driver/driver.h"

static _Atomic(cl_context) newest_context;

void *no_object(cl_int error, cl_int *errcode)
{
    if (errcode)
        *errcode = error;
    return NULL;
}

void *object_new(size_t size, Object *parent, cl_int *errcode)
{
    Object *object = calloc(1, size);
    if (!object)
        return no_object(CL_OUT_OF_HOST_MEMORY, errcode);
    object->dispatch = &dispatch;
    object->references = 1;
    object->parent = parent;
    object_retain(parent, CL_SUCCESS);
    if (errcode)
        *errcode = CL_SUCCESS;
    return object;
}

cl_int object_retain(void *handle, cl_int invalid)
{
    Object *object = handle;
    if (!object)
        return invalid;
    object->references++;
    return CL_SUCCESS;
}

cl_int object_release(void *handle, cl_int invalid)
{
    for (Object *object = handle, *parent; object && --object->references == 0; object = parent) {
        parent = object->parent;
        if (object->destroy)
            object->destroy(object);
        free(object);
    }
    return handle ? CL_SUCCESS : invalid;
}

cl_context object_context(void *handle)
{
    Object *object = handle;
    while (object->parent)
        object = object->parent;
    return (cl_context)object;
}

cl_int answer(Query query, const void *data, size_t size)
{
    if (query.value && query.room < size)
        return CL_INVALID_VALUE;
    if (query.value)
        memcpy(query.value, data, size);
    if (query.size_ret)
        *query.size_ret = size;
    return CL_SUCCESS;
}

cl_int answer_text(Query query, const char *text)
{
    return answer(query, text, strlen(text) + 1);
}

void pin_newest_context(void)
{
    object_retain(newest_context, CL_SUCCESS);
}

enum { CONTEXT_DEVICE_MEMORY = 8 << 20 };

static void destroy_context(Object *object)
{
    device_memory_add(-CONTEXT_DEVICE_MEMORY);
    cl_context context = (cl_context)object;
    atomic_compare_exchange_strong(&newest_context, &context, NULL);
}

cl_context do_clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                              const cl_device_id *devices,
                              void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                              void *data, cl_int *errcode_ret)
{
    if (num_devices == 0 || !devices)
        return no_object(CL_INVALID_VALUE, errcode_ret);
    cl_context context = object_new(sizeof *context, NULL, errcode_ret);
    if (context) {
        context->object.destroy = destroy_context;
        context->device = devices[0];
        newest_context = context;
        device_memory_add(CONTEXT_DEVICE_MEMORY);
    }
    return context;
}

cl_context
do_clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *errcode_ret)
{
    cl_device_id device;
    const cl_int error = do_clGetDeviceIDs(NULL, device_type, 1, &device, NULL);
    return error ? no_object(error, errcode_ret)
                 : do_clCreateContext(properties, 1, &device, notify, data, errcode_ret);
}

cl_int do_clRetainContext(cl_context context)
{
    return object_retain(context, CL_INVALID_CONTEXT);
}

cl_int do_clReleaseContext(cl_context context)
{
    return object_release(context, CL_INVALID_CONTEXT);
}

cl_int do_clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value,
                           size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(query, cl_uint, 1);
    case CL_CONTEXT_DEVICES:
        return ANSWER(query, cl_device_id, context->device);
    default:
        return CL_INVALID_VALUE;
    }
}
