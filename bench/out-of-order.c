#include <clleak/scenario.h>

extern const char stamp_cl[];

enum { BYTES = CLLEAK_ITEMS * sizeof(cl_uint) };

static cl_mem other;

static void setup(struct clleak *t)
{
    const cl_command_queue_properties unordered = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_command_queue_properties offered;
    if (!CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered,
                                      &offered, NULL)) ||
        !clleak_require(t, offered & unordered, "the device has no out-of-order queues") ||
        !clleak_open_kernel(t, stamp_cl, "stamp"))
        return;
    cl_int error;
    CLLEAK_OK(t, clReleaseCommandQueue(t->queue));
    t->queue = clCreateCommandQueue(t->context, t->device, unordered, &error);
    if (!clleak_ok(t, "clCreateCommandQueue", error))
        return;
    other = clCreateBuffer(t->context, CL_MEM_READ_WRITE, BYTES, NULL, &error);
    clleak_ok(t, "clCreateBuffer", error);
}

static void iterate(struct clleak *t)
{
    const cl_uint zero = 0;
    cl_event both[2];
    if (!clleak_launch(t, &both[0]))
        return;
    if (CLLEAK_OK(t, clEnqueueFillBuffer(t->queue, other, &zero, sizeof zero, 0, BYTES, 0, NULL,
                                         &both[1]))) {
        CLLEAK_OK(t, clEnqueueCopyBuffer(t->queue, t->buffer, other, 0, 0, BYTES, 2, both, NULL));
        CLLEAK_OK(t, clReleaseEvent(both[1]));
    }
    CLLEAK_OK(t, clReleaseEvent(both[0]));
    if (CLLEAK_OK(t, clFinish(t->queue)) && clleak_running(t))
        clleak_verify(t);
}

static void teardown(struct clleak *t)
{
    if (other)
        CLLEAK_OK(t, clReleaseMemObject(other));
    other = NULL;
    clleak_close(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "on an out-of-order queue, run a launch beside a fill and join them by their events",
    .per = "round",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .teardown = teardown,
    .calls = "clEnqueueNDRangeKernel clEnqueueFillBuffer clEnqueueCopyBuffer",
};
