#include <clleak/scenario.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

static void iterate(struct clleak *t)
{
    const cl_uint seed = (cl_uint)t->iteration;
    if (!CLLEAK_OK(t, clSetKernelArg(t->kernel, 1, sizeof seed, &seed)))
        return;
    cl_int error;
    cl_kernel copy = clCloneKernel(t->kernel, &error);
    if (!clleak_ok(t, "clCloneKernel", error))
        return;
    const size_t items = CLLEAK_ITEMS;
    if (CLLEAK_OK(t,
                  clEnqueueNDRangeKernel(t->queue, copy, 1, NULL, &items, NULL, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
    CLLEAK_OK(t, clReleaseKernel(copy));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "clone a kernel with its arguments, launch the clone and release it",
    .per = "clone",
    .opencl = 210,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCloneKernel",
};
