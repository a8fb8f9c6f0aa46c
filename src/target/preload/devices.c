#include "target/preload/devices.h"

#include <stdlib.h>

static __typeof__(&clGetDeviceIDs) get_ids;
static unsigned long long chosen;

static cl_uint list_devices(cl_platform_id platform, cl_device_type type, cl_device_id *list,
                            cl_int *error)
{
    cl_uint count = 0;
    *error = get_ids(platform, type, MOST_DEVICES, list, &count);
    if (*error != CL_SUCCESS)
        return 0;
    return count < MOST_DEVICES ? count : MOST_DEVICES;
}

static bool is_among(cl_device_id device, const cl_device_id *list, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        if (list[i] == device)
            return true;
    return false;
}

/* The first of those chosen becomes the default device. */
static cl_int CL_API_CALL get_chosen_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                                         cl_device_id *devices, cl_uint *found)
{
    if (devices ? room == 0 : !found)
        return CL_INVALID_VALUE;
    const bool wants_default = type == CL_DEVICE_TYPE_DEFAULT;
    cl_device_id all[MOST_DEVICES], fitting[MOST_DEVICES];
    cl_int error;
    const cl_uint total = list_devices(platform, CL_DEVICE_TYPE_ALL, all, &error);
    const cl_uint fit =
        list_devices(platform, wants_default ? CL_DEVICE_TYPE_ALL : type, fitting, &error);
    cl_uint count = 0;
    for (cl_uint i = 0; i < total && !(wants_default && count > 0); i++) {
        if (!(chosen >> i & 1) || !is_among(all[i], fitting, fit))
            continue;
        if (devices && count < room)
            devices[count] = all[i];
        count++;
    }
    if (found)
        *found = count;
    return error == CL_SUCCESS && count == 0 ? CL_DEVICE_NOT_FOUND : error;
}

void devices_filter(cl_icd_dispatch *cl)
{
    const char *bits = getenv(DEVICES_VARIABLE);
    if (!bits)
        return;
    chosen = strtoull(bits, NULL, 16);
    get_ids = cl->clGetDeviceIDs;
    cl->clGetDeviceIDs = get_chosen_ids;
}
