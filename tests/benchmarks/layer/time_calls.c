/* Prints what some patterns of OpenCL calls take on the first device, in nanoseconds per call: the
 * median batch, which has no sample in it, and the mean, which has its share of them. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "target/probe/probe.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP = 100000, BATCHES = 4000, BATCH = 50 };

static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;

static void must(cl_int error)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "time-calls: OpenCL error %d\n", error);
    exit(EXIT_FAILURE);
}

static void query(void)
{
    size_t size;
    must(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
}

static void retain_release(void)
{
    must(clRetainMemObject(buffer));
    must(clReleaseMemObject(buffer));
}

static void create_release(void)
{
    must(clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL)));
}

static void enqueue_release(void)
{
    const cl_uint value = 1;
    cl_event event;
    must(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, &event));
    must(clReleaseEvent(event));
}

static int by_value(const void *a, const void *b)
{
    const double one = *(const double *)a, other = *(const double *)b;
    return (one > other) - (one < other);
}

static void measure(const char *name, void (*pattern)(void), int calls)
{
    static double batches[BATCHES];
    double total = 0;
    for (int i = 0; i < WARM_UP; i++)
        pattern();
    for (size_t batch = 0; batch < BATCHES; batch++) {
        const int64_t start = probe_now_ns();
        for (int i = 0; i < BATCH; i++)
            pattern();
        batches[batch] = (double)(probe_now_ns() - start) / BATCH / calls;
        total += batches[batch];
    }
    qsort(batches, BATCHES, sizeof *batches, by_value);
    printf("%s %.0f %.0f\n", name, batches[BATCHES / 2], total / BATCHES);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    measure("query", query, 1);
    measure("retain-release", retain_release, 2);
    measure("create-release", create_release, 2);
    measure("enqueue-release", enqueue_release, 2);
    must(clReleaseMemObject(buffer));
    must(clReleaseCommandQueue(queue));
    must(clReleaseContext(context));
    return EXIT_SUCCESS;
}
