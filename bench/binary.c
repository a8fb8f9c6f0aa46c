#include <clleak/scenario.h>

extern const char stamp_cl[];

static unsigned char *binary;
static size_t binary_size;

static void setup(struct clleak *t)
{
    if (!clleak_open_kernel(t, stamp_cl, "stamp") ||
        !CLLEAK_OK(t, clGetProgramInfo(t->program, CL_PROGRAM_BINARY_SIZES, sizeof binary_size,
                                       &binary_size, NULL)) ||
        !clleak_require(t, binary_size > 0, "the driver gives no program binaries"))
        return;
    binary = malloc(binary_size);
    if (clleak_expect(t, binary != NULL, "out of memory"))
        CLLEAK_OK(t,
                  clGetProgramInfo(t->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
}

static void run(struct clleak *t, cl_program program)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, "stamp", &error);
    if (!clleak_ok(t, "clCreateKernel", error))
        return;
    const cl_uint seed = (cl_uint)t->iteration;
    const size_t items = CLLEAK_ITEMS;
    if (CLLEAK_OK(t, clSetKernelArg(kernel, 0, sizeof t->buffer, &t->buffer)) &&
        CLLEAK_OK(t, clSetKernelArg(kernel, 1, sizeof seed, &seed)) &&
        CLLEAK_OK(t,
                  clEnqueueNDRangeKernel(t->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clFinish(t->queue)))
        clleak_verify(t);
    CLLEAK_OK(t, clReleaseKernel(kernel));
}

static void iterate(struct clleak *t)
{
    cl_int error;
    const unsigned char *bytes = binary;
    cl_program program =
        clCreateProgramWithBinary(t->context, 1, &t->device, &binary_size, &bytes, NULL, &error);
    if (!clleak_ok(t, "clCreateProgramWithBinary", error))
        return;
    if (CLLEAK_OK(t, clBuildProgram(program, 1, &t->device, NULL, NULL, NULL)))
        run(t, program);
    CLLEAK_OK(t, clReleaseProgram(program));
}

static void teardown(struct clleak *t)
{
    free(binary);
    binary = NULL;
    clleak_close(t);
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a program from a binary, build it, run it and release it",
    .per = "program",
    .setup = setup,
    .iterate = iterate,
    .teardown = teardown,
    .calls = "clCreateProgramWithBinary clBuildProgram",
};
