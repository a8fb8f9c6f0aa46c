#include "repro_short.h"

static void find_device(void)
{
    cl_platform_id all[16];
    cl_uint count = 0;
    char name[256] = "";
    CHECK(clGetPlatformIDs(16, all, &count));
    for (cl_uint i = 0; i < count && i < 16 && !strstr(name, REPRO_PLATFORM); i++)
        clGetPlatformInfo(platform = all[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    CHECK(!strstr(name, REPRO_PLATFORM) && (count > 1 || !getenv("OCL_ICD_VENDORS")));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
}
