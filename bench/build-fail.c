#include <clleak/scenario.h>

extern const char broken_cl[];

static void read_log(struct clleak *t, cl_program program)
{
    size_t size;
    if (!CLLEAK_OK(t,
                   clGetProgramBuildInfo(program, t->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)))
        return;
    char *text = malloc(size + 1);
    if (clleak_expect(t, text != NULL, "out of memory"))
        CLLEAK_OK(t, clGetProgramBuildInfo(program, t->device, CL_PROGRAM_BUILD_LOG, size + 1, text,
                                           NULL));
    free(text);
}

static void iterate(struct clleak *t)
{
    cl_int error;
    const char *source = broken_cl;
    cl_program program = clCreateProgramWithSource(t->context, 1, &source, NULL, &error);
    if (!clleak_ok(t, "clCreateProgramWithSource", error))
        return;
    error = clBuildProgram(program, 1, &t->device, NULL, NULL, NULL);
    if (error == CL_BUILD_PROGRAM_FAILURE)
        read_log(t, program);
    else if (clleak_ok(t, "clBuildProgram", error))
        clleak_expect(t, false, "a source with an error was built");
    CLLEAK_OK(t, clReleaseProgram(program));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "build a source that has an error, read the log and release the program",
    .per = "build",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clBuildProgram clGetProgramBuildInfo",
};
