#include <clleak/scenario.h>

static void iterate(struct clleak *t)
{
    cl_device_type type;
    if (!CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_TYPE, sizeof type, &type, NULL)))
        return;
    type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)t->platform, 0};
    cl_int error;
    cl_context context = clCreateContextFromType(properties, type, NULL, NULL, &error);
    if (clleak_ok(t, "clCreateContextFromType", error))
        CLLEAK_OK(t, clReleaseContext(context));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a context from the device's type and release it",
    .per = "context",
    .iterate = iterate,
    .calls = "clCreateContextFromType",
};
