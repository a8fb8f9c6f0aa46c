#include <clleak/scenario.h>

static void CL_CALLBACK on_running(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

static void iterate(struct clleak *t)
{
    cl_int error;
    cl_event event = clCreateUserEvent(t->context, &error);
    if (!clleak_ok(t, "clCreateUserEvent", error))
        return;
    CLLEAK_OK(t, clSetEventCallback(event, CL_RUNNING, on_running, NULL));
    CLLEAK_OK(t, clSetUserEventStatus(event, CL_COMPLETE));
    CLLEAK_OK(t, clReleaseEvent(event));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "set a callback for CL_RUNNING on a user event, which skips that status",
    .per = "event",
    .opencl = 120,
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateUserEvent clSetEventCallback",
};
