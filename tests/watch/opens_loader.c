/* Finds OpenCL with dlopen, and forgets 100 buffers. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>

#define CALL(name) ((__typeof__(&(name)))dlsym(loader, #name))

int main(void)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    cl_platform_id platform;
    cl_device_id device;
    if (!loader || CALL(clGetPlatformIDs)(1, &platform, NULL) != CL_SUCCESS)
        return 1;
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    for (int i = 0; i < 100; i++)
        CALL(clCreateBuffer)(context, 0, 1024, NULL, NULL);
    return CALL(clReleaseContext)(context);
}
