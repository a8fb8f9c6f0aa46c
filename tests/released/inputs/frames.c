/* A program to watch: `frames events|heap|clean`. Each frame launches a kernel and reads its
 * result. The reading forgets an event, or a block of heap, or nothing. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clleak/marks.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 100 };

static void *volatile lost;

static void save(cl_command_queue queue, cl_mem buffer, const char *forgets)
{
    cl_uint value;
    cl_event event;
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, &event);
    if (strcmp(forgets, "events") != 0)
        clReleaseEvent(event);
    if (strcmp(forgets, "heap") == 0)
        lost = malloc(80);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const char *source = "kernel void stamp(global uint *out, uint seed) { *out = seed; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "stamp", NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1});

    for (int frame = 0; frame < FRAMES; frame++) {
        clleak_mark_iteration("frame");
        clleak_mark_phase("draw");
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
        clFinish(queue);
        clleak_mark_phase("save");
        save(queue, buffer, argv[1]);
    }

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
