/* The program of docs/first-leak.md. It clears a scratch area for each of 2,000 frames, and forgets
 * an event every time.
 *
 *     cc -g frames.c -o frames -lOpenCL
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

enum { FRAMES = 2000, SCRATCH_BYTES = 4096 };

static void draw_frame(cl_context context, cl_command_queue queue)
{
    const cl_uint zero = 0;
    void *scratch = clSVMAlloc(context, CL_MEM_READ_WRITE, SCRATCH_BYTES, 0);
    clEnqueueSVMMemFill(queue, scratch, &zero, sizeof zero, SCRATCH_BYTES, 0, NULL, NULL);
    cl_event done;
    clEnqueueSVMFree(queue, 1, &scratch, NULL, NULL, 0, NULL, &done);
    clFinish(queue);
    /* The fix: clReleaseEvent(done); */
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    for (int frame = 0; frame < FRAMES; frame++)
        draw_frame(context, queue);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
