/* A scenario with one of each flaw that the audit looks for. */
#include <clleak/scenario.h>

static char *volatile forgotten;

static void iterate(struct clleak *t)
{
    forgotten = strdup("never freed");
    clFlush(t->queue);
    cl_int error;
    cl_mem buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, 64, NULL, &error);
    if (!clleak_ok(t, "clCreateBuffer", error) || !CLLEAK_OK(t, clFinish(t->queue)))
        return;
    CLLEAK_OK(t, clReleaseMemObject(buffer));
    CLLEAK_OK(t, clRetainContext(t->context));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "get everything wrong",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateBuffer clCreateContext clEnqueueReadBuffer clMisspelt",
};
