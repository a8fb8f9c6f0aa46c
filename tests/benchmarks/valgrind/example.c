/* An application to run under valgrind: example ROUNDS [event|buffer|kernel|program|queue|context]
 *
 * Each round builds a program and launches it. It is correct, unless told to forget one object. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 64 };

static const char *to_forget = "";

static void require(cl_int error, const char *what)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed: %d\n", what, error);
    exit(1);
}

/* True once, for the type named on the command line. */
static bool forget(const char *type)
{
    const bool chosen = strcmp(type, to_forget) == 0;
    if (chosen)
        to_forget = "";
    return chosen;
}

static void launch(cl_context context, cl_command_queue queue, cl_kernel kernel)
{
    cl_int error;
    cl_uint out[ITEMS];
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof out, NULL, &error);
    require(error, "clCreateBuffer");
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");

    cl_event event;
    const size_t items = ITEMS;
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event),
            "clEnqueueNDRangeKernel");
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL),
            "clEnqueueReadBuffer");
    require(clFinish(queue), "clFinish");
    if (!forget("event"))
        clReleaseEvent(event);
    if (!forget("buffer"))
        clReleaseMemObject(buffer);
}

static void build_and_launch(cl_context context, cl_device_id device, cl_command_queue queue)
{
    cl_int error;
    const char *source = "kernel void count(global uint *out) { out[get_global_id(0)] = 1; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    require(error, "clCreateProgramWithSource");
    require(clBuildProgram(program, 1, &device, NULL, NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "count", &error);
    require(error, "clCreateKernel");
    launch(context, queue, kernel);
    if (!forget("kernel"))
        clReleaseKernel(kernel);
    if (!forget("program"))
        clReleaseProgram(program);
}

int main(int argc, char **argv)
{
    const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    if (argc > 2)
        to_forget = argv[2];

    cl_int error;
    cl_platform_id platform;
    cl_device_id device;
    require(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    require(error, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    require(error, "clCreateCommandQueue");

    for (long round = 0; round < rounds; round++)
        build_and_launch(context, device, queue);

    if (!forget("queue"))
        clReleaseCommandQueue(queue);
    if (!forget("context"))
        clReleaseContext(context);
    return 0;
}
