#include <clleak/scenario.h>

/* __kernel void put(__global uint *out, uint value) { *out = value; }
 * An instruction's first word holds its length in words, then its opcode. */
/* clang-format off */
static cl_uint module[] = {
    0x07230203, 0x00010000, 0, 9, 0, /* SPIR-V 1.0, with ids below 9 */
    0x00020011, 4,                   /* OpCapability Addresses */
    0x00020011, 6,                   /* OpCapability Kernel */
    0x0003000e, 2, 2,                /* OpMemoryModel Physical64 OpenCL */
    0x0004000f, 6, 1, 0x00747570,    /* OpEntryPoint Kernel %1 "put" */
    0x00020013, 2,                   /* %2 = OpTypeVoid */
    0x00040015, 3, 32, 0,            /* %3 = OpTypeInt 32 0 */
    0x00040020, 4, 5, 3,             /* %4 = OpTypePointer CrossWorkgroup %3 */
    0x00050021, 5, 2, 4, 3,          /* %5 = OpTypeFunction %2 %4 %3 */
    0x00050036, 2, 1, 0, 5,          /* %1 = OpFunction %2 None %5 */
    0x00030037, 4, 6,                /* %6 = OpFunctionParameter %4 */
    0x00030037, 3, 7,                /* %7 = OpFunctionParameter %3 */
    0x000200f8, 8,                   /* %8 = OpLabel */
    0x0003003e, 6, 7,                /* OpStore %6 %7 */
    0x000100fd,                      /* OpReturn */
    0x00010038,                      /* OpFunctionEnd */
};
/* clang-format on */

enum { ADDRESSING_WORD = 10, PHYSICAL_32 = 1, PHYSICAL_64 = 2 };

static void setup(struct clleak *t)
{
    char languages[1024] = "";
    cl_uint bits;
    if (!CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_IL_VERSION, sizeof languages, languages,
                                      NULL)) ||
        !clleak_require(t, strstr(languages, "SPIR-V") != NULL,
                        "the device does not take SPIR-V") ||
        !CLLEAK_OK(t, clGetDeviceInfo(t->device, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL)))
        return;
    module[ADDRESSING_WORD] = bits == 32 ? PHYSICAL_32 : PHYSICAL_64;
    clleak_open(t);
    if (!clleak_running(t))
        return;
    cl_int error;
    t->buffer = clCreateBuffer(t->context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &error);
    clleak_ok(t, "clCreateBuffer", error);
}

static void run(struct clleak *t, cl_program program)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, "put", &error);
    if (!clleak_ok(t, "clCreateKernel", error))
        return;
    const cl_uint value = (cl_uint)t->iteration;
    const size_t one = 1;
    cl_uint out;
    if (CLLEAK_OK(t, clSetKernelArg(kernel, 0, sizeof t->buffer, &t->buffer)) &&
        CLLEAK_OK(t, clSetKernelArg(kernel, 1, sizeof value, &value)) &&
        CLLEAK_OK(t,
                  clEnqueueNDRangeKernel(t->queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL)) &&
        CLLEAK_OK(t, clEnqueueReadBuffer(t->queue, t->buffer, CL_TRUE, 0, sizeof out, &out, 0, NULL,
                                         NULL)))
        clleak_expect(t, out == value, "the kernel's output is wrong");
    CLLEAK_OK(t, clFinish(t->queue));
    CLLEAK_OK(t, clReleaseKernel(kernel));
}

static void iterate(struct clleak *t)
{
    cl_int error;
    cl_program program = clCreateProgramWithIL(t->context, module, sizeof module, &error);
    if (!clleak_ok(t, "clCreateProgramWithIL", error))
        return;
    if (CLLEAK_OK(t, clBuildProgram(program, 1, &t->device, NULL, NULL, NULL)))
        run(t, program);
    CLLEAK_OK(t, clReleaseProgram(program));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a program from SPIR-V, build it, run it and release it",
    .per = "program",
    .opencl = 210,
    .setup = setup,
    .iterate = iterate,
    .teardown = clleak_close,
    .calls = "clCreateProgramWithIL",
};
