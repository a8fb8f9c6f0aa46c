/* The preload's filter for --device, on a driver with three platforms of two devices each. */
#include "support/check.h"
#include "target/preload/devices.c" /* NOLINT(bugprone-suspicious-include) */

enum { PLATFORMS = 3, DEVICES = 2 };

static char the_platforms[PLATFORMS], the_devices[PLATFORMS][DEVICES];

static cl_int CL_API_CALL all_platforms(cl_uint room, cl_platform_id *list, cl_uint *found)
{
    for (cl_uint i = 0; i < PLATFORMS && i < room; i++)
        list[i] = (cl_platform_id)&the_platforms[i];
    *found = PLATFORMS;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL all_devices(cl_platform_id platform, G_GNUC_UNUSED cl_device_type type,
                                      cl_uint room, cl_device_id *list, cl_uint *found)
{
    for (cl_uint i = 0; i < DEVICES && i < room; i++)
        list[i] = (cl_device_id)&the_devices[(char *)platform - the_platforms][i];
    *found = DEVICES;
    return CL_SUCCESS;
}

TEST(devices_are_numbered_across_platforms)
{
    cl_icd_dispatch cl = {.clGetPlatformIDs = all_platforms, .clGetDeviceIDs = all_devices};
    g_setenv(DEVICES_VARIABLE, "18", TRUE); /* the devices 3 and 4 */
    devices_filter(&cl);
    cl_platform_id platforms[PLATFORMS] = {NULL};
    cl_device_id device = NULL;
    cl_uint count = 0;
    CHECK_INT(cl.clGetPlatformIDs(PLATFORMS, platforms, &count), CL_SUCCESS);
    CHECK_INT(count, 2);
    cl.clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, &count);
    CHECK(count == 1 && (char *)device == &the_devices[1][1]);
    cl.clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_ALL, 1, &device, &count);
    CHECK(count == 1 && (char *)device == &the_devices[2][0]);
    cl.clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &device, &count);
    CHECK(count == 1 && (char *)device == &the_devices[1][1]);
    CHECK_INT(
        cl.clGetDeviceIDs((cl_platform_id)the_platforms, CL_DEVICE_TYPE_ALL, 1, &device, NULL),
        CL_DEVICE_NOT_FOUND);
}
