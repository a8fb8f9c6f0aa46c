#include <clleak/scenario.h>

static void setup(struct clleak *t)
{
    cl_uint count = 0;
    clGetDeviceIDs(t->platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &count);
    clleak_require(t, count == 0, "the platform does have custom devices");
}

/* A context that comes with an error is not the caller's to release. */
static void iterate(struct clleak *t)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)t->platform, 0};
    cl_int error;
    cl_context context =
        clCreateContextFromType(properties, CL_DEVICE_TYPE_CUSTOM, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        CLLEAK_OK(t, clReleaseContext(context));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "fail to create a context, since no device has its type",
    .per = "call",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .calls = "clCreateContextFromType",
};
