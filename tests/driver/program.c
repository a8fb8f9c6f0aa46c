/* Programs and kernels. Any source builds, and every kernel does what kernels/stamp.cl does. */
#include "driver/driver.h"

struct _cl_program {
    Object object;
    char *code; /* set once it is built */
};

struct _cl_kernel {
    Object object;
    cl_mem out;
    cl_uint seed;
};

static void destroy_program(Object *object)
{
    free(((cl_program)object)->code);
}

cl_program do_clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                        const size_t *lengths, cl_int *errcode_ret)
{
    if (!context || count == 0 || !strings || !strings[0])
        return no_object(context ? CL_INVALID_VALUE : CL_INVALID_CONTEXT, errcode_ret);
    if (memmem(strings[0], lengths && lengths[0] ? lengths[0] : strlen(strings[0]), "atomic_", 7))
        faults_strike("atomics");
    cl_program program = object_new(sizeof *program, &context->object, errcode_ret);
    if (program)
        program->object.destroy = destroy_program;
    return program;
}

cl_int do_clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                         const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                         void *data)
{
    if (!program)
        return CL_INVALID_PROGRAM;
    if (!program->code)
        program->code = calloc(1, 256);
    if (notify)
        notify(program, data);
    return program->code ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_int do_clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                                size_t size, void *value, size_t *size_ret)
{
    const Query query = {size, value, size_ret};
    if (name == CL_PROGRAM_BUILD_STATUS)
        return ANSWER(query, cl_build_status, program->code ? CL_BUILD_SUCCESS : CL_BUILD_NONE);
    return name == CL_PROGRAM_BUILD_LOG ? answer_text(query, "") : CL_INVALID_VALUE;
}

cl_int do_clRetainProgram(cl_program program)
{
    return object_retain(program, CL_INVALID_PROGRAM);
}

cl_int do_clReleaseProgram(cl_program program)
{
    if (program && fault_write_to_freed) {
        free(program->code);
        program->code = NULL;
    }
    return object_release(program, CL_INVALID_PROGRAM);
}

cl_kernel do_clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    if (!program || !program->code)
        return no_object(CL_INVALID_PROGRAM_EXECUTABLE, errcode_ret);
    return object_new(sizeof(struct _cl_kernel), &program->object, errcode_ret);
}

cl_int do_clRetainKernel(cl_kernel kernel)
{
    return object_retain(kernel, CL_INVALID_KERNEL);
}

cl_int do_clReleaseKernel(cl_kernel kernel)
{
    return object_release(kernel, CL_INVALID_KERNEL);
}

cl_int do_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (!kernel || index > 1)
        return kernel ? CL_INVALID_ARG_INDEX : CL_INVALID_KERNEL;
    if (full_driver && index == 1 && value && size == sizeof(cl_sampler))
        return CL_SUCCESS; /* A sampler may stand in place of the seed. */
    if (!value || size != (index == 0 ? sizeof kernel->out : sizeof kernel->seed))
        return value ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE;
    memcpy(index == 0 ? (void *)&kernel->out : &kernel->seed, value, size);
    return CL_SUCCESS;
}

cl_int do_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *value)
{
    if (!full_driver)
        return CL_INVALID_OPERATION;
    return do_clSetKernelArg(kernel, index, sizeof(cl_mem),
                             value ? &(cl_mem){svm_buffer(value)} : NULL);
}

cl_int do_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                                 const size_t *global_offset, const size_t *global_size,
                                 const size_t *local_size, cl_uint waits, const cl_event *wait_list,
                                 cl_event *event)
{
    if (!kernel || !kernel->out)
        return kernel ? CL_INVALID_KERNEL_ARGS : CL_INVALID_KERNEL;
    if (work_dim != 1)
        return CL_INVALID_WORK_DIMENSION;
    if (!global_size || *global_size > kernel->out->size / sizeof(cl_uint))
        return CL_INVALID_GLOBAL_WORK_SIZE;
    const cl_uint seed = kernel->seed + fault_wrong_output;
    cl_uint *out = (cl_uint *)kernel->out->data;
    for (cl_uint i = 0; i < *global_size; i++)
        out[i] = seed + i;
    if (fault_write_to_freed)
        kernel->out->code = ((cl_program)kernel->object.parent)->code;
    return enqueue(queue, CL_FALSE, waits, wait_list, event);
}
