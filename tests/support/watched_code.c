#include "support/watching.h"

static const char PRELUDE[] =
    "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n#include <pthread.h>\n"
    "#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n"
    "static cl_platform_id platform; static cl_device_id device; static cl_context context;\n"
    "static cl_command_queue queue; static cl_mem buffer; static int word;\n"
    "static void *volatile block;\n"
    "static cl_mem new_buffer(void) { return clCreateBuffer(context, 0, 4096, 0, 0); }\n"
    "static void upload(cl_mem to) { clEnqueueWriteBuffer(queue, to, 1, 0, 4, &word, 0, 0, 0); }\n"
    "static void iterate(cl_mem from) {\n"
    "  clEnqueueReadBuffer(queue, from, 1, 0, 4, &word, 0, 0, 0); clFinish(queue); }\n"
    "static void loop(int count) { while (count-- > 0) iterate(buffer); }\n"
    "static void work(void);\n"
    "int main(void) { clGetPlatformIDs(1, &platform, 0);\n"
    "  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);\n"
    "  context = clCreateContext(0, 1, &device, 0, 0, 0);\n"
    "  queue = clCreateCommandQueue(context, device, 0, 0); buffer = new_buffer();\n"
    "  work(); block = 0;\n"
    "  clReleaseMemObject(buffer); clReleaseCommandQueue(queue); clReleaseContext(context); }\n"
    "#line 1\n";

Outcome *watch_code(const char *file, const char *code)
{
    const char *compiler = g_str_has_suffix(file, ".c") ? "cc" : "c++";
    if (!need_pocl() || !need_program(compiler))
        return NULL;
    const char *source = test_file(file, test_keep(g_strconcat(PRELUDE, code, NULL)));
    g_autoptr(Outcome) built = RUN(compiler, "-g", "-O2", "-fno-builtin", "-pthread", source,
                                   "-lOpenCL", "-o", test_path("app"));
    CHECK_STATUS(built, 0);
    return WATCH_ON(need_pocl(), "-o", "run", test_path("app"));
}

void check_file(const char *file, const char *code, const char *verdict, const char *blame,
                const char *said)
{
    g_autoptr(Outcome) run = watch_code(file, code);
    if (!run)
        return;
    CHECK_RESULT(run, verdict, blame);
    CHECK_CONTAINS(answer_in("run"), said);
}

void check_code(const char *code, const char *verdict, const char *blame, const char *said)
{
    check_file("app.c", code, verdict, blame, said);
}
