#include "target/probe/probe.h"

#include <stddef.h>
#include <unistd.h>

static enum { SOURCE_NONE, SOURCE_NVML, SOURCE_DRM } device_source;
static const char *device_problem = "no source of device memory figures was opened";

const char *device_memory_open(uint32_t vendor_id)
{
    const char *problem = vendor_id == VENDOR_NVIDIA ? nvml_memory_open() : NULL;
    if (problem) {
        device_source = SOURCE_NONE;
        device_problem = problem;
    } else {
        device_source = vendor_id == VENDOR_NVIDIA ? SOURCE_NVML : SOURCE_DRM;
    }
    return problem;
}

int64_t device_memory_read(void)
{
    if (device_source == SOURCE_NVML)
        return nvml_memory_read((unsigned)getpid(), &device_problem);
    if (device_source == SOURCE_DRM)
        return drm_memory_read("/proc/thread-self/fdinfo", &device_problem);
    return NOT_SAMPLED;
}

const char *device_memory_problem(void)
{
    return device_problem;
}
