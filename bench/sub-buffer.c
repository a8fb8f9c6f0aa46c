#include <clleak/scenario.h>

static cl_buffer_region region = {.size = 4096};

static void setup(struct clleak *t)
{
    cl_uint bits;
    clleak_open(t);
    if (!clleak_running(t) ||
        !CLLEAK_OK(
            t, clGetDeviceInfo(t->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL)))
        return;
    region.origin = bits; /* a multiple of the alignment, whether read as bits or as bytes */
    cl_int error;
    t->buffer =
        clCreateBuffer(t->context, CL_MEM_READ_WRITE, region.origin + region.size, NULL, &error);
    clleak_ok(t, "clCreateBuffer", error);
}

static void iterate(struct clleak *t)
{
    cl_int error;
    cl_mem part = clCreateSubBuffer(t->buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                    &region, &error);
    if (!clleak_ok(t, "clCreateSubBuffer", error))
        return;
    const cl_uint value = (cl_uint)t->iteration;
    cl_uint out;
    if (CLLEAK_OK(t, clEnqueueWriteBuffer(t->queue, part, CL_TRUE, 0, sizeof value, &value, 0, NULL,
                                          NULL)) &&
        CLLEAK_OK(t, clEnqueueReadBuffer(t->queue, t->buffer, CL_TRUE, region.origin, sizeof out,
                                         &out, 0, NULL, NULL)))
        clleak_expect(t, out == value, "the buffer lacks what was written to its sub-buffer");
    CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, clReleaseMemObject(part));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a sub-buffer of a long-lived buffer, write through it and release it",
    .per = "sub-buffer",
    .opencl = 110,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateSubBuffer",
};
