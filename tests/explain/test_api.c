#include "analysis/explain/explain.h"
#include "collect/run/run.h"
#include "support/program.h"

#include <string.h>

TEST(functions_are_known_by_their_call)
{
    CHECK_STR(api_call_named("POclCreateBuffer"), "clCreateBuffer");
    CHECK_STR(api_call_named("clFinish@@OPENCL_1.0"), "clFinish");
    CHECK_STR(api_call_named("clCreateContextFromType.part.0"), "clCreateContextFromType");
    CHECK(!api_call_named("clFinish_and_wait"));
    CHECK(!api_call_named("clblasSgemm"));
    CHECK(!api_call_named("clone"));
}

TEST(wrappers_are_known_by_their_call)
{
    CHECK_STR(api_call_wrapped("cl::Buffer::Buffer(cl::Context const&, unsigned long)"),
              "clCreateBuffer");
    CHECK_STR(api_call_wrapped("cl::CommandQueue::enqueueReadBuffer(cl::Buffer const&) const"),
              "clEnqueueReadBuffer");
    CHECK_STR(api_call_wrapped("cl::Platform::get(std::vector<cl::Platform>*)"),
              "clGetPlatformIDs");
    CHECK_STR(api_call_wrapped("cl::detail::ReferenceHandler<_cl_mem*>::release(_cl_mem*)"),
              "clReleaseMemObject");
    CHECK(!api_call_wrapped("llvm::cl::Option::addArgument()"));
    CHECK(!api_call_wrapped("cl::"));
}

TEST(a_call_is_measured_by_the_first_scenario_that_declares_it)
{
    g_autoptr(GPtrArray) catalogue = scenarios_catalogue(&(Options){0}, NULL);
    if (!CHECK(catalogue != NULL))
        return;
    static const char *const declared[][2] = {
        {"clGetPlatformIDs", "platform"},
        {"clCreateContext", "context"},
        {"clCreateCommandQueue", "queue"},
        {"clBuildProgram", "build"},
        {"clCreateKernel", "kernel"},
        {"clCreateBuffer", "buffer"},
        {"clEnqueueReadBuffer", "buffer-host-ptr"},
        {"clEnqueueFillBuffer", "buffer-fill-copy"},
        {"clCreateImage", "image"},
        {"clSVMAlloc", "svm"},
        {"clEnqueueNDRangeKernel", "enqueue"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(declared); i++)
        CHECK_STR(api_scenario_declaring(catalogue, declared[i][0], 0), declared[i][1]);
    CHECK_STR(api_scenario_declaring(catalogue, "clBuildProgram", 1), "binary");

    static const char *const similar[][2] = {
        {"clCreateCommandQueueWithProperties", "queue"},
        {"clCreateKernelsInProgram", "kernel"},
        {"clCreateBufferWithProperties", "buffer"},
        {"clCreateSamplerWithProperties", "sampler"},
        {"clCreateImage2D", "image"},
        {"clEnqueueCopyImageToBuffer", "image"},
        {"clEnqueueSVMMemcpy", "svm"},
        {"clEnqueueTask", "enqueue"},
        {"clEnqueueMarker", "marker-barrier"},
        {"clEnqueueBarrier", "marker-barrier"},
        {"clGetProgramInfo", "binary"},
        {"clFlush", "enqueue"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(similar); i++) {
        CHECK(!api_scenario_declaring(catalogue, similar[i][0], 0));
        CHECK_STR(api_scenario(catalogue, similar[i][0]), similar[i][1]);
    }
    CHECK(!api_scenario(catalogue, "clCreatePipe"));
}

/* scenarios-balance checks that each iteration makes them, where PoCL can run the scenario. */
TEST(each_scenario_imports_the_calls_that_it_declares)
{
    if (!need_program("nm"))
        return;
    g_autoptr(GPtrArray) catalogue = scenarios_catalogue(&(Options){0}, NULL);
    for (guint i = 0; CHECK(catalogue != NULL) && i < catalogue->len; i++) {
        const Scenario *scenario = catalogue->pdata[i];
        g_autoptr(Outcome) imports = RUN("nm", "--dynamic", "--undefined-only", scenario->module);
        for (char **call = scenario->calls; *call; call++) {
            const char *imported = signatures[call_by_name(*call)].extension
                                       ? "clGetExtensionFunctionAddressForPlatform"
                                       : *call;
            CHECK_STR(api_call_named(*call), *call);
            CHECK_THAT(strstr(imports->out, test_keep(g_strdup_printf(" %s\n", imported))),
                       "%s does not import %s", scenario->name, imported);
        }
    }
}
