/* Uses every name of version 1 of the header, as C or C++, and loses 48 B in each iteration. */
#ifndef CLLEAK_SCENARIO_H
#include <clleak/scenario.h>
#endif

#ifndef OPENCL
#define OPENCL 120
#endif
#ifndef EXTENSION
#define EXTENSION NULL
#endif
#ifndef TROUBLE
#define TROUBLE (void)0
#endif

static const char source[] = "kernel void stamp(global uint *out, uint seed)"
                             "{ out[get_global_id(0)] = seed + get_global_id(0); }";
static unsigned long iterations;

static void setup(struct clleak *t)
{
    const enum clleak_status status = t->status;
    clleak_expect(t,
                  status == CLLEAK_RUNNING && t->error == CL_SUCCESS && !t->message[0] &&
                      t->iteration == 0,
                  "the start is not clean");
    char name[64] = "";
    CLLEAK_OK(t, clGetPlatformInfo(t->platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    clleak_ok(t, "clGetDeviceInfo",
              clGetDeviceInfo(t->device, CL_DEVICE_NAME, sizeof name, name, NULL));
    clleak_require(t, strcmp(name, "Test Device") == 0, "needs the test driver");
    clleak_open(t);
    clleak_close(t);
    if (clleak_open_kernel(t, source, "stamp"))
        clleak_expect(t,
                      t->context && t->queue && t->program && t->kernel && t->buffer &&
                          CLLEAK_ITEMS == 1024,
                      "an object is missing");
}

static void iterate(struct clleak *t)
{
    static void *volatile lost;
    lost = malloc(48);
    clleak_expect(t, lost && t->iteration == ++iterations, "the iteration is wrong");
    t->guard_freed(t->iteration % 2 ? "odd" : "even");
    if (clleak_running(t) && clleak_launch(t, NULL))
        clleak_verify(t);
    if (t->iteration == 5)
        TROUBLE;
}

static void teardown(struct clleak *t)
{
    clleak_close(t);
    fputs("torn down\n", stderr);
}

/* By position, which holds the order of the members as well. */
/* Version 1 ends with teardown. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
const struct clleak_scenario clleak_scenario = {CLLEAK_SCENARIO_VERSION,
                                                "use everything",
                                                "round",
                                                OPENCL,
                                                EXTENSION,
                                                2,
                                                setup,
                                                iterate,
                                                teardown};
