#include "analysis/explain/api.h"
#include "support/check.h"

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

static void check_exists(const char *scenarios)
{
    g_auto(GStrv) names = g_strsplit(scenarios ? scenarios : "", " ", -1);
    for (char **name = names; *name; name++) {
        const char *source = test_keep(g_strdup_printf(SOURCE_DIR "/bench/%s.c", *name));
        CHECK_THAT(g_file_test(source, G_FILE_TEST_EXISTS), "no scenario %s", *name);
    }
}

static const char *const calls[] = {
#define CALL(name, ...) #name,
#include "common/calls.def"
#undef CALL
};

/* A record is one-time only because its call was repeated, so the scenario has to make it. */
TEST(each_scenario_exists_and_makes_its_call)
{
    const char *header = test_read(SOURCE_DIR "/include/clleak/scenario.h");
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const char *scenario = api_scenario(calls[i]);
        check_exists(api_related_scenarios(calls[i]));
        check_exists(scenario);
        if (!api_is_repeated(calls[i]))
            continue;
        const char *path = test_keep(g_strdup_printf(SOURCE_DIR "/bench/%s.c", scenario));
        const char *code = test_keep(g_strconcat(test_read(path), header, NULL));
        const char *word = test_keep(g_strdup_printf("\\b%s\\b", calls[i]));
        CHECK_THAT(g_regex_match_simple(word, code, 0, 0), "%s lacks %s", scenario, calls[i]);
    }
    CHECK_STR(api_scenario("clBuildProgram"), "build");
}
