#include <clleak/scenario.h>

static cl_uint units;

static void setup(struct clleak *t)
{
    cl_device_partition_property ways[16] = {0};
    if (!CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units,
                                      NULL)) ||
        !CLLEAK_OK(
            t, clGetDeviceInfo(t->device, CL_DEVICE_PARTITION_PROPERTIES, sizeof ways, ways, NULL)))
        return;
    bool equally = false;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        equally = equally || ways[i] == CL_DEVICE_PARTITION_EQUALLY;
    clleak_require(t, equally && units >= 2, "the device cannot be partitioned into equal parts");
}

static void iterate(struct clleak *t)
{
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, units / 2, 0};
    cl_device_id parts[3]; /* three units make three parts of one */
    cl_uint count;
    if (!CLLEAK_OK(t, clCreateSubDevices(t->device, halves, units / (units / 2), parts, &count)))
        return;
    for (cl_uint i = 0; i < count; i++)
        CLLEAK_OK(t, clReleaseDevice(parts[i]));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "partition the device in halves and release the sub-devices",
    .per = "partition",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .calls = "clCreateSubDevices clReleaseDevice",
};
