/* Stacks and reference counts, from the second worker. */
#include "support/measured.h"

TEST(the_leak_is_named_and_one_time_growth_is_not)
{
    g_autoptr(Outcome) run =
        MEASURE("lifecycle", "--env",
                TEST_FAULT("leak=80@clCreateBuffer,cache=100@clBuildProgram,step@clFinish:300"));
    CHECK_INT(json_array_size(json_at(run->json, "results/0/stacks")), 1);
    CHECK_INT(FIRST_NUMBER(run, "stacks/0/rate"), 80);
    CHECK_INT(FIRST_NUMBER(run, "stacks/0/blocks"), 1);
    CHECK_BETWEEN(FIRST_NUMBER(run, "stacks_share"), 0.95, 1);
    CHECK_STR(FIRST_TEXT(run, "stacks/0/call"), "clCreateBuffer");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/function"), "planted_leak");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/module"), "libtest-driver.so");
    CHECK_CONTAINS(FIRST_TEXT(run, "stacks/0/frames/0/file"), "faults.c");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/build_id"),
              text_at(run->json, "drivers/0/library/build_id"));
    CHECK_LACKS(run->out, "clleak-worker");

    CHECK_STR(FIRST_TEXT(run, "balances/0/type"), "cl_context");
    CHECK_INT(FIRST_NUMBER(run, "balances/0/created"), FIRST_NUMBER(run, "balance_iterations"));
    CHECK_INT(FIRST_NUMBER(run, "balances/0/released"), FIRST_NUMBER(run, "balance_iterations"));
}

TEST(stairs_and_doubling_are_named)
{
    g_autoptr(Outcome) run =
        MEASURE("build", "buffer", "--env",
                TEST_FAULT("doubling@clBuildProgram,leak=4096@clCreateBuffer:1/50"));
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/function"), "planted_doubling");
    CHECK_STR(text_at(run->json, "results/1/stacks/0/frames/0/function"), "planted_leak");
}

TEST(a_stripped_driver_gets_offsets_and_no_wrong_names)
{
    if (!need_program("strip"))
        return;
    g_autoptr(Outcome) strip = RUN("strip", "-o", "libbare.so", TEST_DRIVER_LIBRARY);
    CHECK_STATUS(strip, 0);
    g_autoptr(Outcome) run = MEASURE("build", "-n", "100", "--driver", "libbare.so", "--env",
                                     TEST_FAULT("leak@clBuildProgram"));
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/module"), "libbare.so");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/function"), NULL);
    CHECK_STR(FIRST_TEXT(run, "stacks/0/call"), "clBuildProgram");
    g_autoptr(Outcome) name =
        RUN("addr2line", "-fie", TEST_DRIVER_LIBRARY, FIRST_TEXT(run, "stacks/0/frames/0/offset"));
    CHECK_CONTAINS(name->out, "planted_leak");
}

TEST(a_failure_of_the_second_worker_keeps_the_verdict)
{
    const char *scenario = test_file(
        "shy.c", "#include <clleak/scenario.h>\n#include <dlfcn.h>\n"
                 "static void iterate(struct clleak *t) {\n"
                 "  if (!malloc(8) || dlsym(NULL, \"clleak_front_open\")) abort(); }\n"
                 "const struct clleak_scenario clleak_scenario = {1, .iterate = iterate};\n");
    g_autoptr(Outcome) shy = MEASURE(scenario);
    CHECK_STR(FIRST_TEXT(shy, "verdict"), "leak");
    CHECK_CONTAINS(FIRST_TEXT(shy, "stacks_note"), "SIGABRT");
}

TEST(no_stacks_starts_no_second_worker)
{
    g_autoptr(Outcome) run =
        MEASURE("build", "--no-stacks", "--env", TEST_FAULT("leak@clBuildProgram"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_INT(json_array_size(json_at(run->json, "results/0/stacks")), 0);
    CHECK(json_at(run->json, "results/0/balances") == NULL);
}

TEST(a_stripped_driver_gets_its_names_from_debuginfod)
{
    if (!need_program("strip") || !need_program("debuginfod-find"))
        return;
    g_autoptr(Outcome) strip = RUN("strip", "-o", "libbare.so", TEST_DRIVER_LIBRARY);
    CHECK_STATUS(strip, 0);
    g_autoptr(Outcome) plain = MEASURE("context", "-n", "20");
    const char *dir = test_keep(
        g_strconcat("server/buildid/", text_at(plain->json, "drivers/0/library/build_id"), NULL));
    g_autoptr(Outcome) copy =
        RUN("install", "-D", TEST_DRIVER_LIBRARY, test_keep(g_strconcat(dir, "/debuginfo", NULL)));
    CHECK_STATUS(copy, 0);
    g_autofree char *url = g_filename_to_uri(test_path("server"), NULL, NULL);
    g_autoptr(Outcome) run =
        RUN("env", test_keep(g_strconcat("DEBUGINFOD_URLS=", url, NULL)),
            test_keep(g_strconcat("DEBUGINFOD_CACHE_PATH=", test_path("cache"), NULL)),
            CLLEAK_PROGRAM, "run", "buffer", "--driver", test_path("libbare.so"), "--env",
            TEST_FAULT("leak@clCreateBuffer"), "--json", "-o", "named");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/frames/0/function"), "planted_leak");
}
