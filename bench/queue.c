#include <clleak/scenario.h>

static void iterate(struct clleak *t)
{
    cl_int error;
    cl_command_queue queue = clCreateCommandQueue(t->context, t->device, 0, &error);
    if (!clleak_ok(t, "clCreateCommandQueue", error))
        return;
    /* Lazy drivers set a queue up when its first command arrives. */
    if (CLLEAK_OK(t, clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL)))
        CLLEAK_OK(t, clFinish(queue));
    CLLEAK_OK(t, clReleaseCommandQueue(queue));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a command queue, send a marker through it and release it",
    .per = "queue",
    .opencl = 120,
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateCommandQueue clReleaseCommandQueue",
};
