#include <clleak/scenario.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    if (!clleak_open_kernel(t, stamp_cl, "stamp"))
        return;
    cl_int error;
    CLLEAK_OK(t, clReleaseCommandQueue(t->queue));
    t->queue = clCreateCommandQueue(t->context, t->device, CL_QUEUE_PROFILING_ENABLE, &error);
    clleak_ok(t, "clCreateCommandQueue", error);
}

static bool read_time(struct clleak *t, cl_event event, cl_profiling_info moment)
{
    cl_ulong nanoseconds;
    return CLLEAK_OK(
        t, clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, NULL));
}

static void iterate(struct clleak *t)
{
    cl_event done;
    if (!clleak_launch(t, &done))
        return;
    if (CLLEAK_OK(t, clWaitForEvents(1, &done)) &&
        read_time(t, done, CL_PROFILING_COMMAND_QUEUED) &&
        read_time(t, done, CL_PROFILING_COMMAND_SUBMIT) &&
        read_time(t, done, CL_PROFILING_COMMAND_START) &&
        read_time(t, done, CL_PROFILING_COMMAND_END))
        clleak_verify(t);
    CLLEAK_OK(t, clReleaseEvent(done));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel on a profiling queue and read its event's four times",
    .per = "launch",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clGetEventProfilingInfo",
};
