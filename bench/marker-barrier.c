#include <clleak/scenario.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

static void iterate(struct clleak *t)
{
    cl_event marker, barrier;
    if (!clleak_launch(t, NULL) ||
        !CLLEAK_OK(t, clEnqueueMarkerWithWaitList(t->queue, 0, NULL, &marker)))
        return;
    if (CLLEAK_OK(t, clEnqueueBarrierWithWaitList(t->queue, 1, &marker, &barrier))) {
        if (CLLEAK_OK(t, clWaitForEvents(1, &barrier)))
            clleak_verify(t);
        CLLEAK_OK(t, clReleaseEvent(barrier));
    }
    CLLEAK_OK(t, clReleaseEvent(marker));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "follow a launch with a marker and a barrier, and wait for the barrier",
    .per = "round",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList",
};
