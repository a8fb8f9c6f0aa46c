/* Creates and releases a buffer, and keeps a block of 64 bytes: in every iteration, which is a
 * planted leak, or with -DCACHE=N only until there are N, which is a harmless cache. */
#include <clleak/scenario.h>

static void keep_a_block(struct clleak *t)
{
#ifdef CACHE
    static char *blocks[CACHE];
    if (t->iteration <= CACHE)
        blocks[t->iteration - 1] = malloc(64);
#else
    clleak_expect(t, malloc(64) != NULL, "out of memory");
#endif
}

static void iterate(struct clleak *t)
{
    keep_a_block(t);
    cl_int error;
    cl_mem buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, 4096, NULL, &error);
    if (clleak_ok(t, "clCreateBuffer", error))
        CLLEAK_OK(t, clReleaseMemObject(buffer));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
};
