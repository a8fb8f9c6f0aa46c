/* `clleak reduce` on the test drivers, and the tickets of what it leaves. */
#include "support/measured.h"
#include "support/watching.h"

#define LEAKY(call) TEST_DRIVER_COPY("leaky", "CLLEAK_TEST_FAULT=" call)

static void succeeds(Outcome *taken)
{
    g_autoptr(Outcome) outcome = taken;
    CHECK_STATUS(outcome, 0);
}

static guint count_matches(const char *pattern, const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
    return g_strv_length(parts) - 1;
}

static guint words_on_screen(const char *note)
{
    g_auto(GStrv) shown =
        g_regex_split_simple("```.*?```|<details.*?</details>", note, G_REGEX_DOTALL, 0);
    return count_matches("\\s+", test_keep(g_strjoinv(" ", shown)));
}

TEST(a_scenario_with_two_leaks_becomes_two_results)
{
    if (!need_program("cc"))
        return;
    succeeds(CLLEAK("run", "lifecycle", "-o", "r", "--driver",
                    LEAKY("leak=64@clCreateKernel,leak=32@clCreateBuffer")));
    g_autoptr(Outcome) run = CLLEAK("reduce", "r", "lifecycle", "-o", "small", "--json");
    CHECK_STATUS(run, 0);
    CHECK_CONTAINS(run->err, "running lifecycle again on");
    CHECK_INT(json_array_size(json_at(run->json, "results")), 2);
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate") +
                  number_at(run->json, "results/1/metrics/heap/rate"),
              96);
    CHECK_LACKS(run->out, "clEnqueueNDRangeKernel");
}

TEST(an_application_goes_from_watch_to_a_ticket_without_its_text)
{
    if (!need_program("cc"))
        return;
    succeeds(CLLEAK("watch", "-o", "r", "--driver", LEAKY("leak=48@clEnqueueNDRangeKernel"), "--",
                    APP, "2000"));
    g_autoptr(Outcome) run = CLLEAK("reduce", "r", "app", "-o", "small", "--json");
    if (!CHECK_STATUS(run, 0))
        return;
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 48);
    CHECK_CONTAINS(FIRST_TEXT(run, "listing"), "kernel void empty1(global char *a0) {}");
    succeeds(CLLEAK("ticket", "small", FIRST_TEXT(run, "scenario"), "-o", "t", "--verify"));
    const char *note = test_read("t/ticket.md");
    CHECK_CONTAINS(note, "leaks 48 B of live heap per iteration in clEnqueueNDRangeKernel");
    CHECK_CONTAINS(note, "3 of 3 runs");
    CHECK_CONTAINS(note, "iterate at ./"); /* and not in the working directory */
    CHECK_BETWEEN(words_on_screen(note), 50, 300);
    CHECK_BETWEEN(count_matches("\n", test_read("t/repro.c")), 50, 100);
    CHECK_LACKS(test_read("t/repro.c"), "clleak_");

    g_auto(GStrv) steps = g_regex_split_simple("```sh\n(.*?)```", note, G_REGEX_DOTALL, 0);
    const char *script = test_keep(g_strconcat("cd t\n", steps[1], NULL));
    g_autoptr(Outcome) typed =
        RUN("env",
            test_keep(g_strconcat("OCL_ICD_VENDORS=", text_at(run->json, "drivers/0/library/path"),
                                  NULL)),
            "sh", "-ec", script);
    CHECK_STATUS(typed, 1);
    g_autoptr(Outcome) fixed = RUN(
        "env", test_keep(g_strconcat("OCL_ICD_VENDORS=", TEST_DRIVER_VENDORS, NULL)), "t/a.out");
    CHECK_STATUS(fixed, 0);
}

TEST(a_container_that_grows_is_reduced_to_its_call)
{
    if (!need_program("cc"))
        return;
    succeeds(CLLEAK("run", "lifecycle", "-n", "3000", "-o", "r", "--driver",
                    LEAKY("doubling@clCreateBuffer")));
    g_autoptr(Outcome) run = CLLEAK("reduce", "r", "lifecycle", "-o", "small", "--json");
    CHECK_STATUS(run, 0);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_STR(FIRST_TEXT(run, "calls/0"), "clCreateBuffer");
    CHECK_LACKS(FIRST_TEXT(run, "listing"), "Program");
}

TEST(a_fault_that_is_rare_or_late_or_in_the_last_release_is_reduced_to_its_call)
{
    if (!need_program("cc"))
        return;
    static const char *const cases[][2] = {
        {"leak=4096@clEnqueueNDRangeKernel/20", "clEnqueueNDRangeKernel"},
        {"crash@clFinish:1500", "clFinish"},
        {"crash@clReleaseContext", "clReleaseContext"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *fault = test_keep(g_strconcat("CLLEAK_TEST_FAULT=", cases[i][0], NULL));
        succeeds(RUN("rm", "-rf", "r", "small"));
        succeeds(CLLEAK("watch", "-o", "r", "--driver", TEST_DRIVER_ICD, "--env", fault, "--", APP,
                        "2000"));
        g_autoptr(Outcome) run = CLLEAK("reduce", "r", "app", "-o", "small", "--json");
        json_t *calls = json_at(run->json, "results/0/calls");
        CHECK_BETWEEN(json_array_size(calls), 1, 8);
        CHECK_CONTAINS(test_keep(json_dumps(calls, 0)), cases[i][1]);
    }
}

TEST(a_crash_is_reduced_to_its_call)
{
    if (!need_program("cc"))
        return;
    succeeds(CLLEAK("run", "lifecycle", "-o", "r", "--driver", LEAKY("crash@clCreateBuffer")));
    g_autoptr(Outcome) run = CLLEAK("reduce", "r", "lifecycle", "-o", "small", "--json");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
    CHECK_STR(FIRST_TEXT(run, "blame"), "driver");
    CHECK_LACKS(FIRST_TEXT(run, "listing"), "Program");
    succeeds(CLLEAK("ticket", "small", FIRST_TEXT(run, "scenario"), "-o", "t", "--verify"));
    CHECK_CONTAINS(test_read("t/ticket.md"), "3 of 3 runs");
    CHECK_BETWEEN(count_matches("\n", test_read("t/repro.c")), 40, 100);
    succeeds(RUN("cc", "t/repro.c", "-lOpenCL"));
    succeeds(RUN("env", test_keep(g_strconcat("OCL_ICD_VENDORS=", TEST_DRIVER_VENDORS, NULL)),
                 "./a.out"));
}

TEST(what_cannot_be_reduced_says_why)
{
    succeeds(CLLEAK("run", "buffer", "context", "-n", "300", "-o", "r", "--driver",
                    LEAKY("leak@clCreateBuffer")));
    g_autoptr(Outcome) clean = CLLEAK("reduce", "r", "context", "-o", "small");
    CHECK_STATUS(clean, 2);
    CHECK_CONTAINS(clean->err, "only a leak, a crash or a hang");
    test_file("leaky/lib/libtest-driver.so.CLLEAK_TEST_FAULT", "");
    g_autoptr(Outcome) gone = CLLEAK("reduce", "r", "buffer", "-o", "small");
    CHECK_STATUS(gone, 3);
    CHECK_CONTAINS(gone->err, "does not show its fault");
    CHECK(!g_file_test("small", G_FILE_TEST_EXISTS));
}

TEST(only_the_cause_that_needs_the_kernel_holds_it)
{
    if (!need_program("cc"))
        return;
    const char *scenario = test_file(
        "mine.c",
        "#include <clleak/scenario.h>\n"
        "static const char *text = \"kernel void secret(global int *p) { atomic_inc(p); }\";\n"
        "static void iterate(struct clleak *t) {\n"
        "    clReleaseMemObject(clCreateBuffer(t->context, 0, 64, NULL, NULL));\n"
        "    cl_program p = clCreateProgramWithSource(t->context, 1, &text, NULL, NULL);\n"
        "    clBuildProgram(p, 0, NULL, NULL, NULL, NULL);\n"
        "    clReleaseProgram(p);\n}\n"
        "const struct clleak_scenario clleak_scenario = {.version = CLLEAK_SCENARIO_VERSION,\n"
        "    .setup = clleak_open, .iterate = iterate, .teardown = clleak_close};\n");
    succeeds(CLLEAK("run", scenario, "-o", "r", "--driver",
                    LEAKY("leak=32@clCreateBuffer,leak=64@atomics")));
    g_autoptr(Outcome) run = CLLEAK("reduce", "r", "mine", "-o", "small", "--json");
    if (!CHECK_INT(json_array_size(json_at(run->json, "results")), 2))
        return;
    CHECK_LACKS(FIRST_TEXT(run, "listing"), "secret");
    CHECK(!json_is_true(json_at(run->json, "results/0/has_own_kernels")));
    CHECK_CONTAINS(text_at(run->json, "results/1/listing"), "atomic_inc");
    CHECK(json_is_true(json_at(run->json, "results/1/has_own_kernels")));
}

TEST(a_command_buffer_and_unified_memory_are_recorded_and_reduced)
{
    if (!need_program("cc"))
        return;
    const char *source = test_file(
        "own.c",
        "#include <clleak/scenario.h>\n"
        "#define F(Type, name, ...) ((Type (*)(__VA_ARGS__))"
        "clGetExtensionFunctionAddressForPlatform(t->platform, #name))\n"
        "static void iterate(struct clleak *t) {\n"
        "cl_mem b = clCreateBuffer(t->context, 0, 64, 0, 0);\n"
        "void *c = F(void *, clCreateCommandBufferKHR, int, void *, void *, void *)(1, &t->queue, "
        "0, 0);\n"
        "F(int, clFinalizeCommandBufferKHR, void *)(c);\n"
        "F(int, clCommandFillBufferKHR, void *, void *, void *, cl_mem, void *, size_t, size_t, "
        "size_t, "
        "size_t, void *, void *, void *)(c, 0, 0, b, &b, 4, 8, 16, 0, 0, 0, 0);\n"
        "F(int, clReleaseCommandBufferKHR, void *)(c); clReleaseMemObject(b);\n"
        "void *m = F(void *, clHostMemAllocINTEL, void *, void *, size_t, int, void *)(t->context, "
        "0, 64, 0, 0);\n"
        "F(int, clMemFreeINTEL, void *, void *)(t->context, m); }\n"
        "const struct clleak_scenario clleak_scenario = {.version = CLLEAK_SCENARIO_VERSION,"
        ".setup = clleak_open, .iterate = iterate, .teardown = clleak_close};\n");
    succeeds(CLLEAK("run", source, "-n", "2000", "-o", "r", "--driver", STRICT_DRIVER_ICD, "--env",
                    "CLLEAK_TEST_PLANTED=late_record,unified_free"));
    g_autoptr(Outcome) run = CLLEAK("reduce", "r", "own", "-o", "small", "--json");
    CHECK_STATUS(run, 0);
    CHECK_INT(json_array_size(json_at(run->json, "results")), 2);
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate") +
                  number_at(run->json, "results/1/metrics/heap/rate"),
              160 + 112);
    CHECK_CONTAINS(run->out, "clCommandFillBufferKHR(commands, NULL, NULL, buffer");
}
