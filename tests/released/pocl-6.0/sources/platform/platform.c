#include <clleak/scenario.h>

static void iterate(struct clleak *t)
{
    cl_uint count;
    cl_ulong memory;
    char text[1024];
    CLLEAK_OK(t, clGetPlatformIDs(0, NULL, &count));
    CLLEAK_OK(t, clGetPlatformInfo(t->platform, CL_PLATFORM_NAME, sizeof text, text, NULL));
    CLLEAK_OK(t, clGetPlatformInfo(t->platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
    CLLEAK_OK(t, clGetDeviceIDs(t->platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_NAME, sizeof text, text, NULL));
    CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DRIVER_VERSION, sizeof text, text, NULL));
    CLLEAK_OK(t,
              clGetDeviceInfo(t->device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "query the platform and the device",
    .per = "round",
    .iterate = iterate,
};
