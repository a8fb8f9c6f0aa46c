#include <clleak/scenario.h>

static void iterate(struct clleak *t)
{
    static char data[64 * 1024];
    cl_int error;
    cl_mem buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   sizeof data, data, &error);
    clleak_expect(t, buffer != NULL, "no buffer");
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a buffer and forget it",
    .per = "buffer",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
};
