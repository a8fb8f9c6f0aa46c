#include <clleak/scenario.h>

static void iterate(struct clleak *t)
{
    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &t->device, NULL, NULL, &error);
    if (clleak_ok(t, "clCreateContext", error))
        CLLEAK_OK(t, clReleaseContext(context));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create and release a context",
    .per = "context",
    .iterate = iterate,
};
