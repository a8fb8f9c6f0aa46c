#include "target/preload/preload.h"

#include <stdlib.h>

static __typeof__(&clGetPlatformIDs) get_platforms;
static __typeof__(&clGetDeviceIDs) get_ids;
static unsigned long long chosen_bits;

static cl_uint list_devices(cl_platform_id platform, cl_device_type type, cl_device_id *list,
                            cl_int *error)
{
    cl_uint count = 0;
    *error = get_ids(platform, type, MOST_WATCHED_DEVICES, list, &count);
    if (*error != CL_SUCCESS)
        return 0;
    return count < MOST_WATCHED_DEVICES ? count : MOST_WATCHED_DEVICES;
}

typedef struct {
    cl_uint count;
    cl_device_id devices[MOST_WATCHED_DEVICES];
    cl_platform_id platforms[MOST_WATCHED_DEVICES]; /* of each */
} Chosen;

/* --device counts through all platforms in turn. */
static Chosen list_chosen(void)
{
    Chosen chosen = {0};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint total = 0;
    get_platforms(MOST_PLATFORMS, platforms, &total);
    unsigned long long bits = chosen_bits;
    for (cl_uint i = 0; bits && i < total && i < MOST_PLATFORMS; i++) {
        cl_device_id devices[MOST_WATCHED_DEVICES];
        cl_int error;
        const cl_uint count = list_devices(platforms[i], CL_DEVICE_TYPE_ALL, devices, &error);
        for (cl_uint k = 0; k < count; k++, bits >>= 1) {
            if (bits & 1) {
                chosen.devices[chosen.count] = devices[k];
                chosen.platforms[chosen.count++] = platforms[i];
            }
        }
    }
    return chosen;
}

/* Many programs take the first platform, and give up where it has no device. */
static cl_int CL_API_CALL get_chosen_platforms(cl_uint room, cl_platform_id *platforms,
                                               cl_uint *found)
{
    const Chosen chosen = list_chosen();
    if (chosen.count == 0 || (platforms ? room == 0 : !found))
        return get_platforms(room, platforms, found);
    cl_uint count = 0;
    for (cl_uint i = 0; i < chosen.count; i++) {
        count += i == 0 || chosen.platforms[i] != chosen.platforms[i - 1];
        if (platforms && count <= room)
            platforms[count - 1] = chosen.platforms[i];
    }
    if (found)
        *found = count;
    return CL_SUCCESS;
}

static bool is_chosen(const Chosen *chosen, cl_device_id device)
{
    for (cl_uint i = 0; i < chosen->count; i++)
        if (chosen->devices[i] == device)
            return true;
    return false;
}

/* The first device that is chosen becomes the default one, and so does its platform. */
static cl_int CL_API_CALL get_chosen_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                                         cl_device_id *devices, cl_uint *found)
{
    if (devices ? room == 0 : !found)
        return CL_INVALID_VALUE;
    const bool wants_default = type == CL_DEVICE_TYPE_DEFAULT;
    const Chosen chosen = list_chosen();
    cl_device_id fitting[MOST_WATCHED_DEVICES];
    cl_int error;
    const cl_uint total = list_devices(platform ? platform : chosen.platforms[0],
                                       wants_default ? CL_DEVICE_TYPE_ALL : type, fitting, &error);
    cl_uint count = 0;
    for (cl_uint i = 0; i < total && !(wants_default && count > 0); i++) {
        if (!is_chosen(&chosen, fitting[i]))
            continue;
        if (devices && count < room)
            devices[count] = fitting[i];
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
    chosen_bits = strtoull(bits, NULL, 16);
    get_platforms = cl->clGetPlatformIDs;
    cl->clGetPlatformIDs = get_chosen_platforms;
    get_ids = cl->clGetDeviceIDs;
    cl->clGetDeviceIDs = get_chosen_ids;
}
