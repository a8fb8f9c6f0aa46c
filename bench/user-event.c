#include <clleak/scenario.h>

/* Once a command has been terminated, the specification lets its whole context be unusable, so
 * no later call has to succeed. */
static void check(struct clleak *t, bool terminated, const char *call, cl_int error)
{
    if (!terminated)
        clleak_ok(t, call, error);
}

static void hold_back(struct clleak *t, cl_context context, cl_command_queue queue, cl_int outcome)
{
    cl_int error;
    cl_event gate = clCreateUserEvent(context, &error);
    if (!clleak_ok(t, "clCreateUserEvent", error))
        return;
    cl_event held;
    const bool queued = CLLEAK_OK(t, clEnqueueMarkerWithWaitList(queue, 1, &gate, &held));
    const bool set = CLLEAK_OK(t, clSetUserEventStatus(gate, outcome));
    const bool terminated = outcome != CL_COMPLETE;
    if (set && queued)
        check(t, terminated, "clWaitForEvents", clWaitForEvents(1, &held));
    if (queued)
        check(t, terminated, "clReleaseEvent", clReleaseEvent(held));
    check(t, terminated, "clReleaseEvent", clReleaseEvent(gate));
}

static void fail_in_own_context(struct clleak *t)
{
    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &t->device, NULL, NULL, &error);
    if (!clleak_ok(t, "clCreateContext", error))
        return;
    cl_command_queue queue = clCreateCommandQueue(context, t->device, 0, &error);
    if (clleak_ok(t, "clCreateCommandQueue", error)) {
        hold_back(t, context, queue, -1);
        clReleaseCommandQueue(queue);
    }
    clReleaseContext(context);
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
