#include <clleak/scenario.h>

static void wait_for(struct clleak *t, cl_event held, cl_int outcome)
{
    const cl_int error = clWaitForEvents(1, &held);
    if (outcome == CL_COMPLETE || error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        clleak_ok(t, "clWaitForEvents", error);
}

static void hold_back(struct clleak *t, cl_context context, cl_command_queue queue, cl_int outcome)
{
    cl_int error;
    cl_event gate = clCreateUserEvent(context, &error);
    if (!clleak_ok(t, "clCreateUserEvent", error))
        return;
    cl_event held;
    const bool queued = CLLEAK_OK(t, clEnqueueMarkerWithWaitList(queue, 1, &gate, &held));
    if (CLLEAK_OK(t, clSetUserEventStatus(gate, outcome)) && queued)
        wait_for(t, held, outcome);
    if (queued)
        CLLEAK_OK(t, clReleaseEvent(held));
    CLLEAK_OK(t, clReleaseEvent(gate));
}

/* Once a command has been terminated, the specification lets its whole context be unusable. */
static void fail_in_own_context(struct clleak *t)
{
    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &t->device, NULL, NULL, &error);
    if (!clleak_ok(t, "clCreateContext", error))
        return;
    cl_command_queue queue = clCreateCommandQueue(context, t->device, 0, &error);
    if (clleak_ok(t, "clCreateCommandQueue", error)) {
        hold_back(t, context, queue, -1);
        CLLEAK_OK(t, clReleaseCommandQueue(queue));
    }
    CLLEAK_OK(t, clReleaseContext(context));
}

static void iterate(struct clleak *t)
{
    hold_back(t, t->context, t->queue, CL_COMPLETE);
    if (clleak_running(t))
        fail_in_own_context(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "hold commands back with user events, of which one completes and one fails",
    .per = "pair",
    .opencl = 120,
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateUserEvent clSetUserEventStatus",
};
