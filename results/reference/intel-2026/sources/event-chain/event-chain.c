#include <clleak/scenario.h>

extern const char stamp_cl[];

static cl_event previous;

static void setup(struct clleak *t)
{
    if (clleak_open_kernel(t, stamp_cl, "stamp") && clleak_launch(t, &previous))
        CLLEAK_OK(t, clFinish(t->queue));
}

/* The application only ever holds the newest event, so the driver may free all the others. */
static void iterate(struct clleak *t)
{
    const cl_uint seed = (cl_uint)t->iteration;
    const size_t items = CLLEAK_ITEMS;
    cl_event next;
    if (!CLLEAK_OK(t, clSetKernelArg(t->kernel, 1, sizeof seed, &seed)) ||
        !CLLEAK_OK(t, clEnqueueNDRangeKernel(t->queue, t->kernel, 1, NULL, &items, NULL, 1,
                                             &previous, &next)))
        return;
    CLLEAK_OK(t, clReleaseEvent(previous));
    previous = next;
    CLLEAK_OK(t, clFinish(t->queue));
}

static void teardown(struct clleak *t)
{
    if (clleak_running(t))
        clleak_verify(t);
    if (previous)
        CLLEAK_OK(t, clReleaseEvent(previous));
    previous = NULL;
    clleak_close(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel that waits on the launch before, then release the older event",
    .per = "launch",
    .setup = setup,
    .iterate = iterate,
    .teardown = teardown,
    .calls = "clEnqueueNDRangeKernel",
};
