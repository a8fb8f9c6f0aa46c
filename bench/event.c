#include <clleak/scenario.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

static void iterate(struct clleak *t)
{
    cl_event done;
    if (!clleak_launch(t, &done))
        return;
    cl_int status;
    if (CLLEAK_OK(t, clWaitForEvents(1, &done)) &&
        CLLEAK_OK(t, clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                    NULL)) &&
        clleak_expect(t, status == CL_COMPLETE, "an event is not complete after a wait for it"))
        clleak_verify(t);
    CLLEAK_OK(t, clReleaseEvent(done));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel, wait for its event, query the event and release it",
    .per = "launch",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clEnqueueNDRangeKernel clWaitForEvents clGetEventInfo clReleaseEvent",
};
