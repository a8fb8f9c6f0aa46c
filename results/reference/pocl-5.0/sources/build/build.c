#include <clleak/scenario.h>

extern const char stamp_cl[];

static void iterate(struct clleak *t)
{
    cl_int error;
    const char *source = stamp_cl;
    cl_program program = clCreateProgramWithSource(t->context, 1, &source, NULL, &error);
    if (!clleak_ok(t, "clCreateProgramWithSource", error))
        return;
    CLLEAK_OK(t, clBuildProgram(program, 1, &t->device, NULL, NULL, NULL));
    CLLEAK_OK(t, clReleaseProgram(program));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a program from the same source, build it and release it",
    .per = "build",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateProgramWithSource clBuildProgram clReleaseProgram",
};
