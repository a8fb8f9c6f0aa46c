#include <clleak/scenario.h>

enum { SIZE = 4096, PART = 1024 };

static void iterate(struct clleak *t)
{
    static const cl_uint word = 7;
    cl_int error;
    cl_mem buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, SIZE, NULL, &error);
    if (!clleak_ok(t, "clCreateBuffer", error))
        return;
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, PART}, &error);
    if (clleak_ok(t, "clCreateSubBuffer", error)) {
        CLLEAK_OK(t, clEnqueueWriteBuffer(t->queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL,
                                          NULL));
        CLLEAK_OK(t, clReleaseMemObject(part));
    }
    CLLEAK_OK(
        t, clEnqueueWriteBuffer(t->queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
    CLLEAK_OK(t, clReleaseMemObject(buffer));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "write to a buffer while it has a sub-buffer, and again once that is released",
    .per = "buffer",
    .opencl = 110,
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateSubBuffer clEnqueueWriteBuffer",
};
