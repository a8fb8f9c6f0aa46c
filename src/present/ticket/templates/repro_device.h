#include "repro.h"

#include <limits.h>
#include <stdint.h>

#define NOT_SAMPLED INT64_MIN
const char *device_memory_open(uint32_t vendor_id);
int64_t device_memory_read(void);

static long long repro_device(struct clleak *t)
{
    if (t->iteration == 1) {
        cl_uint vendor = 0;
        clGetDeviceInfo(t->device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
        const char *problem = device_memory_open(vendor);
        clleak_require(t, !problem, problem ? problem : "");
    }
    const int64_t bytes = device_memory_read();
    return bytes == NOT_SAMPLED ? LLONG_MAX : bytes;
}
