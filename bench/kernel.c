#include <clleak/scenario.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

/* Each kernel replaces the one before it. */
static void iterate(struct clleak *t)
{
    cl_int error;
    CLLEAK_OK(t, clReleaseKernel(t->kernel));
    t->kernel = clCreateKernel(t->program, "stamp", &error);
    if (clleak_ok(t, "clCreateKernel", error) &&
        CLLEAK_OK(t, clSetKernelArg(t->kernel, 0, sizeof t->buffer, &t->buffer)) &&
        clleak_launch(t, NULL) && CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a kernel, set its arguments, launch it and release it",
    .per = "kernel",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateKernel clReleaseKernel",
};
