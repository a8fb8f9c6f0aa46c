#include <clleak/scenario.h>

/* The buffer holds three parts: the first is filled, and each is copied to the next. */
enum { ROW = 256, ROWS = 64, PART = ROW * ROWS };

static void setup(struct clleak *t)
{
    clleak_open(t);
    if (!clleak_running(t))
        return;
    cl_int error;
    t->buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, 3 * PART, NULL, &error);
    clleak_ok(t, "clCreateBuffer", error);
}

static void iterate(struct clleak *t)
{
    const cl_uint pattern = (cl_uint)t->iteration;
    const size_t from[] = {0, 0, 1}, to[] = {0, 0, 2}, region[] = {ROW, ROWS, 1};
    cl_uint last;
    if (CLLEAK_OK(t, clEnqueueFillBuffer(t->queue, t->buffer, &pattern, sizeof pattern, 0, PART, 0,
                                         NULL, NULL)) &&
        CLLEAK_OK(
            t, clEnqueueCopyBuffer(t->queue, t->buffer, t->buffer, 0, PART, PART, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clEnqueueCopyBufferRect(t->queue, t->buffer, t->buffer, from, to, region, ROW,
                                             PART, ROW, PART, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clEnqueueReadBuffer(t->queue, t->buffer, CL_TRUE, 3 * PART - sizeof last,
                                         sizeof last, &last, 0, NULL, NULL)))
        clleak_expect(t, last == pattern, "the copy lacks the pattern");
    CLLEAK_OK(t, clFinish(t->queue));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "fill a buffer, copy it as a range and as a rectangle, and read it",
    .per = "round",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clEnqueueFillBuffer clEnqueueCopyBuffer clEnqueueCopyBufferRect",
};
