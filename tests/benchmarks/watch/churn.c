/* Two threads that do little but allocate, in a process that has an OpenCL context. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <pthread.h>
#include <stdlib.h>

enum { ALLOCATIONS = 30 * 1000 * 1000, LIVE = 64, LARGEST = 512 };

static void *churn(void *unused)
{
    void *volatile blocks[LIVE] = {0};
    for (size_t i = 0; i < ALLOCATIONS + LIVE; i++) {
        free(blocks[i % LIVE]);
        blocks[i % LIVE] = i < ALLOCATIONS ? malloc(1 + i * 37 % LARGEST) : NULL;
    }
    return unused;
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return EXIT_FAILURE;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    pthread_t other;
    pthread_create(&other, NULL, churn, NULL);
    churn(NULL);
    pthread_join(other, NULL);
    return clReleaseContext(context);
}
