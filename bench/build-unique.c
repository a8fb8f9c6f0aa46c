#include <clleak/scenario.h>

extern const char scale_cl[];

/* A new comment would not do, since drivers cache by the preprocessed text. The odd multiplier
 * gives each iteration its own constant, unlike the small ones that a compiler already holds. */
static void iterate(struct clleak *t)
{
    char factor[64];
    snprintf(factor, sizeof factor, "#define FACTOR %uu\n", (cl_uint)t->iteration * 2654435761u);
    const char *sources[] = {factor, scale_cl};
    cl_int error;
    cl_program program = clCreateProgramWithSource(t->context, 2, sources, NULL, &error);
    if (!clleak_ok(t, "clCreateProgramWithSource", error))
        return;
    CLLEAK_OK(t, clBuildProgram(program, 1, &t->device, NULL, NULL, NULL));
    CLLEAK_OK(t, clReleaseProgram(program));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "build a source that the driver has never seen, and release it",
    .per = "build",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clBuildProgram",
};
