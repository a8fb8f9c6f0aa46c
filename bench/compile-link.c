#include <clleak/scenario.h>

extern const char callee_cl[];
extern const char caller_cl[];

static void setup(struct clleak *t)
{
    cl_bool linker;
    if (CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_LINKER_AVAILABLE, sizeof linker, &linker,
                                     NULL)) &&
        clleak_require(t, linker, "the device has no linker"))
        clleak_open(t);
}

static bool compile(struct clleak *t, const char *source, cl_program *program)
{
    cl_int error;
    *program = clCreateProgramWithSource(t->context, 1, &source, NULL, &error);
    return clleak_ok(t, "clCreateProgramWithSource", error) &&
           CLLEAK_OK(t, clCompileProgram(*program, 1, &t->device, NULL, 0, NULL, NULL, NULL, NULL));
}

static void iterate(struct clleak *t)
{
    cl_program parts[2] = {NULL, NULL};
    if (compile(t, callee_cl, &parts[0]) && compile(t, caller_cl, &parts[1])) {
        cl_int error;
        cl_program linked =
            clLinkProgram(t->context, 1, &t->device, NULL, 2, parts, NULL, NULL, &error);
        clleak_ok(t, "clLinkProgram", error);
        /* A link that fails may still return a program, to hold the log. */
        if (linked)
            CLLEAK_OK(t, clReleaseProgram(linked));
    }
    for (size_t i = 0; i < 2; i++)
        if (parts[i])
            CLLEAK_OK(t, clReleaseProgram(parts[i]));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "compile two sources, link them and release all three programs",
    .per = "link",
    .opencl = 120,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCompileProgram clLinkProgram",
};
