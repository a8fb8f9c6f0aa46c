#include <clleak/scenario.h>

enum { BYTES = 64 * 1024 };

static void setup(struct clleak *t)
{
    clleak_open(t);
    if (!clleak_running(t))
        return;
    cl_int error;
    t->buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, BYTES, NULL, &error);
    clleak_ok(t, "clCreateBuffer", error);
}

static cl_uchar *map(struct clleak *t, cl_map_flags flags)
{
    cl_int error;
    cl_uchar *data =
        clEnqueueMapBuffer(t->queue, t->buffer, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, &error);
    return clleak_ok(t, "clEnqueueMapBuffer", error) ? data : NULL;
}

static bool unmap(struct clleak *t, cl_uchar *data)
{
    return CLLEAK_OK(t, clEnqueueUnmapMemObject(t->queue, t->buffer, data, 0, NULL, NULL)) &&
           CLLEAK_OK(t, clFinish(t->queue));
}

static void iterate(struct clleak *t)
{
    const cl_uchar value = (cl_uchar)t->iteration;
    cl_uchar *data = map(t, CL_MAP_WRITE);
    if (!data)
        return;
    memset(data, value, BYTES);
    if (!unmap(t, data))
        return;
    data = map(t, CL_MAP_READ);
    if (!data)
        return;
    clleak_expect(t, data[0] == value && data[BYTES - 1] == value, "a mapped write was lost");
    unmap(t, data);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "map a buffer to write and to read, and unmap it",
    .per = "round",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clEnqueueMapBuffer clEnqueueUnmapMemObject",
};
