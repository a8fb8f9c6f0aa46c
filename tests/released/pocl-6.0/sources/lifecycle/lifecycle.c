#include <clleak/scenario.h>

extern const char stamp_cl[];

static void iterate(struct clleak *t)
{
    if (clleak_open_kernel(t, stamp_cl, "stamp") && clleak_launch(t, NULL) &&
        CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
    clleak_close(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "everything: context, queue, build, buffer, launch, read back, release",
    .per = "lifecycle",
    .iterate = iterate,
};
