#include <clleak/scenario.h>

/* Drivers use host memory in place only where it is well aligned. */
static _Alignas(4096) cl_uchar host[64 * 1024];

static void round_trip(struct clleak *t, cl_mem_flags flags)
{
    static cl_uchar out[sizeof host];
    cl_int error;
    cl_mem buffer =
        clCreateBuffer(t->context, CL_MEM_READ_WRITE | flags, sizeof host, host, &error);
    if (!clleak_ok(t, "clCreateBuffer", error))
        return;
    if (CLLEAK_OK(
            t, clEnqueueReadBuffer(t->queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL)))
        clleak_expect(t, memcmp(out, host, sizeof out) == 0, "the buffer lacks the host's data");
    CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, clReleaseMemObject(buffer));
}

static void iterate(struct clleak *t)
{
    static const cl_mem_flags kinds[] = {
        CL_MEM_USE_HOST_PTR,
        CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        CL_MEM_COPY_HOST_PTR,
    };
    for (size_t i = 0; i < 3 && clleak_running(t); i++) {
        memset(host, (cl_uchar)(3 * t->iteration + i), sizeof host);
        round_trip(t, kinds[i]);
    }
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create, read and release buffers that use, allocate and copy host memory",
    .per = "round",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateBuffer clEnqueueReadBuffer",
};
