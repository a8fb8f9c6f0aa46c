#include <clleak/scenario.h>

extern const char stamp_cl[];

static void setup(struct clleak *t)
{
    clleak_open_kernel(t, stamp_cl, "stamp");
}

static void iterate(struct clleak *t)
{
    if (clleak_launch(t, NULL))
        CLLEAK_OK(t, clFinish(t->queue));
}

/* The output is checked here, so that the loop holds launches and nothing else. */
static void teardown(struct clleak *t)
{
    if (clleak_running(t) && t->iteration > 0)
        clleak_verify(t);
    clleak_close(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "launch a kernel and wait for the queue to finish",
    .per = "launch",
    .setup = setup,
    .iterate = iterate,
    .teardown = teardown,
};
