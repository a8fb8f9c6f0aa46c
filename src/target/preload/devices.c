#include "target/preload/preload.h"

#include <stdlib.h>

enum { MOST_PLATFORMS = 32 };

static __typeof__(&clGetPlatformIDs) get_platforms;
static __typeof__(&clGetDeviceIDs) get_ids;
static unsigned long long chosen;

static cl_uint list_devices(cl_platform_id platform, cl_device_type type, cl_device_id *list,
                            cl_int *error)
{
    cl_uint count = 0;
    *error = get_ids(platform, type, MOST_WATCHED_DEVICES, list, &count);
    if (*error != CL_SUCCESS)
        return 0;
    return count < MOST_WATCHED_DEVICES ? count : MOST_WATCHED_DEVICES;
}

static bool is_among(cl_device_id device, const cl_device_id *list, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        if (list[i] == device)
            return true;
    return false;
}

typedef struct {
    cl_platform_id id;
    unsigned long long chosen; /* a bit for each of its own devices */
} Platform;

/* Lists the platforms that have a chosen device. --device counts through all platforms in turn. */
static cl_uint list_platforms(Platform list[MOST_PLATFORMS])
{
    cl_platform_id all[MOST_PLATFORMS];
    cl_uint total = 0, count = 0;
    get_platforms(MOST_PLATFORMS, all, &total);
    for (cl_uint i = 0, first = 0; i < total && i < MOST_PLATFORMS && first < MOST_WATCHED_DEVICES;
         i++) {
        cl_device_id devices[MOST_WATCHED_DEVICES];
        cl_int error;
        const cl_uint own = list_devices(all[i], CL_DEVICE_TYPE_ALL, devices, &error);
        list[count] =
            (Platform){all[i], own ? chosen >> first & ~0ULL >> (MOST_WATCHED_DEVICES - own) : 0};
        count += list[count].chosen != 0;
        first += own;
    }
    return count;
}

/* Many programs take the first platform, and give up where it has no device. */
static cl_int CL_API_CALL get_chosen_platforms(cl_uint room, cl_platform_id *platforms,
                                               cl_uint *found)
{
    Platform list[MOST_PLATFORMS];
    const cl_uint count = list_platforms(list);
    if (count == 0 || (platforms ? room == 0 : !found))
        return get_platforms(room, platforms, found);
    for (cl_uint i = 0; platforms && i < count && i < room; i++)
        platforms[i] = list[i].id;
    if (found)
        *found = count;
    return CL_SUCCESS;
}

/* NULL stands for the first that has a chosen device. */
static Platform find_platform(cl_platform_id id)
{
    Platform list[MOST_PLATFORMS];
    const cl_uint count = list_platforms(list);
    for (cl_uint i = 0; i < count; i++)
        if (!id || list[i].id == id)
            return list[i];
    return (Platform){id, 0};
}

/* The first of those chosen becomes the default device. */
static cl_int CL_API_CALL get_chosen_ids(cl_platform_id id, cl_device_type type, cl_uint room,
                                         cl_device_id *devices, cl_uint *found)
{
    if (devices ? room == 0 : !found)
        return CL_INVALID_VALUE;
    const bool wants_default = type == CL_DEVICE_TYPE_DEFAULT;
    const Platform platform = find_platform(id);
    cl_device_id all[MOST_WATCHED_DEVICES], fitting[MOST_WATCHED_DEVICES];
    cl_int error;
    const cl_uint total = list_devices(platform.id, CL_DEVICE_TYPE_ALL, all, &error);
    const cl_uint fit =
        list_devices(platform.id, wants_default ? CL_DEVICE_TYPE_ALL : type, fitting, &error);
    cl_uint count = 0;
    for (cl_uint i = 0; i < total && !(wants_default && count > 0); i++) {
        if (!(platform.chosen >> i & 1) || !is_among(all[i], fitting, fit))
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
    get_platforms = cl->clGetPlatformIDs;
    cl->clGetPlatformIDs = get_chosen_platforms;
    get_ids = cl->clGetDeviceIDs;
    cl->clGetDeviceIDs = get_chosen_ids;
}
