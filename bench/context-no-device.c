#include <clleak/scenario.h>

/* An object that comes with an error is not the caller's to release. */
static void iterate(struct clleak *t)
{
    const cl_context_properties on[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)t->platform, 0};
    cl_int error;
    cl_context context = clCreateContextFromType(on, CL_DEVICE_TYPE_CUSTOM, NULL, NULL, &error);
    if (!clleak_require(t, error != CL_SUCCESS, "the platform has a custom device"))
        CLLEAK_OK(t, clReleaseContext(context));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "ask for a context of a device type that the platform lacks",
    .per = "call",
    .opencl = 120,
    .iterate = iterate,
    .calls = "clCreateContextFromType",
};
