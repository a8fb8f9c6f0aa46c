#include <clleak/scenario.h>

extern const char scale_cl[];

static void setup(struct clleak *t)
{
    clleak_open(t);
    if (!clleak_running(t))
        return;
    cl_int error;
    const char *source = scale_cl;
    t->program = clCreateProgramWithSource(t->context, 1, &source, NULL, &error);
    clleak_ok(t, "clCreateProgramWithSource", error);
}

/* A driver may skip a build whose options have not changed. */
static void iterate(struct clleak *t)
{
    if (CLLEAK_OK(t, clBuildProgram(t->program, 1, &t->device, "-D FACTOR=2", NULL, NULL)))
        CLLEAK_OK(t, clBuildProgram(t->program, 1, &t->device, "-D FACTOR=3", NULL, NULL));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "build one program again, with one set of options and then another",
    .per = "pair",
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clBuildProgram",
};
