#include <clleak/scenario.h>

static void iterate(struct clleak *t)
{
    static const cl_uchar data[64 * 1024] = {1};
    cl_int error;
    cl_mem buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, sizeof data, NULL, &error);
    if (!clleak_ok(t, "clCreateBuffer", error))
        return;
    /* Lazy drivers allocate nothing until the buffer is first used. */
    if (CLLEAK_OK(t, clEnqueueWriteBuffer(t->queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL,
                                          NULL)))
        CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, clReleaseMemObject(buffer));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a buffer, write to it and release it",
    .per = "buffer",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
};
