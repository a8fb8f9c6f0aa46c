/* The sample program's OpenCL: how it makes, uses and releases an item of each kind. */
#include "sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARENT_BYTES = 1 << 18, LARGEST_PART = 1024, WORK_ITEMS = SMALLEST_ITEM / sizeof(cl_uint) };

static const char kernels[] =
    "kernel void stamp(global uint *out, uint seed) { out[get_global_id(0)] = seed; }\n"
    "kernel void sampling(global uint *out, sampler_t sampler) { out[get_global_id(0)] = 1; }\n";

static cl_device_id device;
static cl_context context;
static cl_program program;

void must(cl_int error)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "sample: OpenCL error %d\n", error);
        exit(1);
    }
}

static void *made(void *item)
{
    must(item ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    return item;
}

/* Each number gives another source. */
static cl_program program_make(int number)
{
    char source[sizeof kernels + 32];
    snprintf(source, sizeof source, "%s// %d\n", kernels, number);
    cl_program built =
        made(clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL));
    must(clBuildProgram(built, 1, &device, "", NULL, NULL));
    return built;
}

void opencl_open(void)
{
    cl_platform_id platform;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    if (plan.kind == KIND_SVM && !svm)
        exit(STATUS_UNSUPPORTED);
    context = made(clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    program = program_make(0);
}

void opencl_close(void)
{
    must(clReleaseProgram(program));
    must(clReleaseContext(context));
}

void worker_open(Worker *worker)
{
    worker->queue = queue_make();
    worker->stamp = made(clCreateKernel(program, "stamp", NULL));
    worker->sampling = made(clCreateKernel(program, "sampling", NULL));
    worker->out = made(clCreateBuffer(context, 0, SMALLEST_ITEM, NULL, NULL));
    worker->parent = made(clCreateBuffer(context, 0, PARENT_BYTES, NULL, NULL));
    /* The table is touched now, so that filling it adds no resident memory. */
    memset(worker->items, 0, sizeof worker->items);
}

void worker_close(Worker *worker)
{
    must(clFinish(worker->queue));
    must(clReleaseMemObject(worker->parent));
    must(clReleaseMemObject(worker->out));
    must(clReleaseKernel(worker->sampling));
    must(clReleaseKernel(worker->stamp));
    must(clReleaseCommandQueue(worker->queue));
}

cl_command_queue queue_make(void)
{
    return made(clCreateCommandQueue(context, device, 0, NULL));
}

cl_event user_event_make(void)
{
    return made(clCreateUserEvent(context, NULL));
}

static void enqueue(cl_command_queue queue, cl_kernel kernel, cl_event gate)
{
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){WORK_ITEMS}, NULL, gate ? 1 : 0,
                                gate ? &gate : NULL, NULL));
}

static cl_kernel writing_to(cl_kernel stamp, cl_mem out)
{
    must(clSetKernelArg(stamp, 0, sizeof out, &out));
    must(clSetKernelArg(stamp, 1, sizeof(cl_uint), &(cl_uint){1}));
    return stamp;
}

void launch(Worker *worker, cl_command_queue queue, cl_event gate)
{
    enqueue(queue, writing_to(worker->stamp, worker->out), gate);
}

static void *create(Worker *worker)
{
    const size_t size = (size_t)worker->size, part = size < LARGEST_PART ? size : LARGEST_PART;
    const size_t offset = (size_t)worker->made * SMALLEST_ITEM % (PARENT_BYTES - LARGEST_PART);
    cl_event event = NULL;
    switch (plan.kind) {
    case KIND_BUFFER:
        return clCreateBuffer(context, 0, size, NULL, NULL);
    case KIND_SVM:
        return clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    case KIND_SUB_BUFFER:
        return clCreateSubBuffer(worker->parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                 &(cl_buffer_region){0, part}, NULL);
    case KIND_REGION:
        return clEnqueueMapBuffer(worker->queue, worker->parent, CL_TRUE, CL_MAP_READ, offset, part,
                                  0, NULL, NULL, NULL);
    case KIND_EVENT:
        must(clEnqueueMarkerWithWaitList(worker->queue, 0, NULL, &event));
        return event;
    case KIND_KERNEL:
        return clCreateKernel(program, "stamp", NULL);
    case KIND_PROGRAM:
        return program_make(worker->made);
    case KIND_QUEUE:
        return clCreateCommandQueue(context, device, 0, NULL);
    case KIND_CONTEXT:
        return clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    case KIND_SAMPLER:
        return clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    default:
        return memset(made(malloc(size)), 1, size);
    }
}

void *item_make(Worker *worker)
{
    worker->made++;
    void *item = made(create(worker));
    item_use(worker, item);
    return item;
}

void item_use(Worker *worker, void *item)
{
    cl_command_queue queue = plan.kind == KIND_QUEUE ? item : worker->queue;
    switch (plan.kind) {
    case KIND_BUFFER:
    case KIND_SUB_BUFFER:
        enqueue(queue, writing_to(worker->stamp, item), NULL);
        break;
    case KIND_SVM:
        must(clSetKernelArgSVMPointer(writing_to(worker->stamp, worker->out), 0, item));
        enqueue(queue, worker->stamp, NULL);
        break;
    case KIND_EVENT:
        launch(worker, queue, item);
        break;
    case KIND_QUEUE:
        launch(worker, queue, NULL);
        break;
    case KIND_KERNEL:
        enqueue(queue, writing_to(item, worker->out), NULL);
        break;
    case KIND_PROGRAM: {
        cl_kernel kernel = made(clCreateKernel(item, "stamp", NULL));
        enqueue(queue, writing_to(kernel, worker->out), NULL);
        must(clReleaseKernel(kernel));
        break;
    }
    case KIND_CONTEXT:
        must(clReleaseMemObject(made(clCreateBuffer(item, 0, SMALLEST_ITEM, NULL, NULL))));
        return;
    case KIND_SAMPLER:
        must(clSetKernelArg(worker->sampling, 0, sizeof(cl_mem), &worker->out));
        must(clSetKernelArg(worker->sampling, 1, sizeof(cl_sampler), &item));
        enqueue(queue, worker->sampling, NULL);
        break;
    default: /* The host reads a region or a block. */
        (void)*(volatile char *)item;
        return;
    }
    must(clFinish(queue));
}

void item_release(Worker *worker, void *item)
{
    switch (plan.kind) {
    case KIND_BUFFER:
    case KIND_SUB_BUFFER:
        must(clReleaseMemObject(item));
        break;
    case KIND_SVM:
        clSVMFree(context, item);
        break;
    case KIND_REGION:
        must(clEnqueueUnmapMemObject(worker->queue, worker->parent, item, 0, NULL, NULL));
        must(clFinish(worker->queue));
        break;
    case KIND_EVENT:
        must(clReleaseEvent(item));
        break;
    case KIND_KERNEL:
        must(clReleaseKernel(item));
        break;
    case KIND_PROGRAM:
        must(clReleaseProgram(item));
        break;
    case KIND_QUEUE:
        must(clReleaseCommandQueue(item));
        break;
    case KIND_CONTEXT:
        must(clReleaseContext(item));
        break;
    case KIND_SAMPLER:
        must(clReleaseSampler(item));
        break;
    default:
        free(item);
    }
}
