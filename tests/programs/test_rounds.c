#include "support/measured.h"

#include <glib/gstdio.h>

#define APP (BUILD_DIR "/tests/programs/app")
#define QUOTED_APP "'" BUILD_DIR "/tests/programs/app'"

TEST(each_round_starts_as_a_new_process)
{
    test_file("input", "in");
    g_autoptr(Outcome) run = RUN(
        "sh", "-c", "\"$0\" run --driver \"$1\" -n 50 --json -o run -- \"$2\" fresh -x a,b <input",
        CLLEAK_PROGRAM, TEST_DRIVER_ICD, APP);
    CHECK_CONTAINS(run->err, "writes its files each time");
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
    CHECK_INT(FIRST_NUMBER(run, "iterations"), 50);
    CHECK_INT(FIRST_NUMBER(run, "repeated/exit_status"), 0);
    CHECK_STR(test_read(test_keep(g_strconcat("run/", FIRST_TEXT(run, "log"), NULL))),
              "Test Device\ndestructor\n");
}

TEST(the_thread_that_reads_device_memory_is_not_the_programs)
{
    g_autoptr(Outcome) run = MEASURE("-n", "50", "--env", "CLLEAK_TEST_VENDOR_ID=0x10de", "--env",
                                     "CLLEAK_TEST_TYPE=gpu", "--", APP, "untidy");
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
    CHECK_STR(FIRST_TEXT(run, "metrics/device/verdict"), "flat");
}

TEST(cpp_statics_and_streams_are_renewed)
{
    const char *path = test_file(
        "hello.cpp",
        "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n#include <iostream>\n"
        "static std::string text(100, 'a');\n"
        "int main() { static std::string late(100, 'b'); thread_local std::string own(100, 'c');\n"
        "  std::ios::sync_with_stdio(false); cl_uint count; clGetPlatformIDs(0, 0, &count);\n"
        "  std::cout << 255 << std::hex << std::endl; text += late + own;\n"
        "  return text.size() != 300 || !std::cout; }\n");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "100");
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
    CHECK_INT(FIRST_NUMBER(run, "repeated/heap_left"), 0);
    CHECK_STR(test_read(measured_path(FIRST_TEXT(run, "log"))), "255\n");
}

TEST(what_the_exit_would_free_is_no_leak)
{
    g_autoptr(Outcome) run = MEASURE("-n", "200", "-o", "untidy", "--", APP, "untidy");
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
    CHECK_INT(FIRST_NUMBER(run, "repeated/heap_left"), 1 << 20);
    g_autoptr(Outcome) report = RUN(CLLEAK_PROGRAM, "report", "untidy");
    CHECK_CONTAINS(report->out, "Nothing leaks from one round to the next");
    CHECK_CONTAINS(report->out, "`clleak watch` shows");
}

TEST(heap_that_is_left_points_to_watch_beside_a_leak_of_the_drivers_too)
{
    g_autoptr(Outcome) run =
        MEASURE("-n", "100", "--env", TEST_FAULT("leak=64@clCreateContext"), "--", APP, "untidy");
    CHECK_STR(FIRST_TEXT(run, "blame"), "driver");
    g_autoptr(Outcome) report = RUN(CLLEAK_PROGRAM, "report", measured_path(""));
    CHECK_CONTAINS(report->out, "`clleak watch` shows");
}

TEST(a_thread_for_each_round_adds_no_memory_of_clleaks)
{
    g_autoptr(Outcome) few = MEASURE("-n", "25", "--", APP, "joins");
    CHECK_STR(FIRST_TEXT(few, "blame"), "none");
    g_autoptr(Outcome) many = MEASURE("-n", "200", "--", APP, "joins");
    CHECK_STR(FIRST_TEXT(many, "blame"), "none");
}

TEST(a_forgotten_object_is_the_programs_and_hides_nothing)
{
    g_autoptr(Outcome) own = MEASURE("-n", "100", "--", APP, "forgets");
    CHECK_STR(FIRST_TEXT(own, "blame"), "application");
    CHECK_INT(FIRST_NUMBER(own, "metrics/cl_mem/rate"), 1);
    CHECK_INT(FIRST_NUMBER(own, "metrics/heap/rate"), 0);
    CHECK_STR(FIRST_TEXT(own, "references/0/call"), "clCreateBuffer");
    CHECK_CONTAINS(FIRST_TEXT(own, "references/0/frames/0/file"), "app.c");

    g_autoptr(Outcome) both =
        MEASURE("-n", "100", "--env", TEST_FAULT("leak=64@clCreateBuffer"), "--", APP, "forgets");
    CHECK_STR(FIRST_TEXT(both, "blame"), "both");
    CHECK_INT(FIRST_NUMBER(both, "metrics/heap/rate"), 64);
    g_autoptr(Outcome) again = CLLEAK("analyze", measured_path(""), "--json");
    CHECK_STR(FIRST_TEXT(again, "blame"), "both");
}

TEST(a_second_release_is_named)
{
    g_autoptr(Outcome) run = MEASURE("-n", "20", "--fail-on", "misuse", "--", APP, "misuses");
    CHECK_STR(FIRST_TEXT(run, "misuses/0/kind"), "released-twice");
    CHECK_STATUS(run, 1);
}

TEST(a_program_that_cannot_be_repeated_is_told_why)
{
    static const char *const cases[][2] = {
        {QUOTED_APP " thread", "1 of its threads outlived main"},
        {QUOTED_APP " caches", "round 2 made 1 calls of clCreateContext, and the first made 2"},
        {QUOTED_APP " varies", "round 3 exited with status 1, and the first with 0"},
        {QUOTED_APP " crashes 40", "after round 39 came SIGSEGV"},
        {QUOTED_APP " forks", "it calls OpenCL in a child process"},
        {QUOTED_APP " quits", "other than by exit"},
        {QUOTED_APP " idle", "it makes no OpenCL call"},
        {"./script", "it is a script"},
    };
    g_chmod(test_file("script", "#!/bin/sh\n"), 0700);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) run = MEASURE("--programs", test_file("list", cases[i][0]), "-n", "50",
                                         "--env", TEST_FAULT("leak@clCreateContext"));
        CHECK_STATUS(run, 3);
        CHECK_STR(FIRST_TEXT(run, "verdict"), "unsupported");
        CHECK_CONTAINS(FIRST_TEXT(run, "reason"), cases[i][1]);
        CHECK_CONTAINS(FIRST_TEXT(run, "reason"), "clleak watch -- ");
        CHECK_INT(json_array_size(json_at(run->json, "causes")), 0);
    }
}

TEST(a_test_that_fails_skips_or_crashes_is_shown_as_such)
{
    test_file("list", "# A suite.\r\n" QUOTED_APP " status 3\r\n\r\n" QUOTED_APP
                      " status 77\r\n" QUOTED_APP " crashes 1");
    g_autoptr(Outcome) run = MEASURE("--programs", "list", "-n", "50", "--junit", "junit.xml");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "error");
    CHECK_INT(FIRST_NUMBER(run, "repeated/exit_status"), 3);
    CHECK(!json_at(run->json, "results/0/causes"));
    CHECK_CONTAINS(text_at(run->json, "results/1/reason"), "the test skips");
    CHECK_STR(text_at(run->json, "results/2/verdict"), "crash");
    CHECK_STR(text_at(run->json, "results/2/blame"), "unknown");
    CHECK_CONTAINS(test_read("junit.xml"), "name=\"app status 77\"");
    CHECK_CONTAINS(test_read("junit.xml"), "failed, with exit status 3");
}

TEST(a_suite_leads_with_its_causes_and_their_shortest_tests)
{
    test_file("list", QUOTED_APP " forgets\n" QUOTED_APP " plain\n");
    g_autoptr(Outcome) measured =
        MEASURE("--programs", "list", "-n", "100", "--env", TEST_FAULT("leak@clCreateContext"));
    CHECK_STATUS(measured, 0);
    g_autoptr(Outcome) run = CLLEAK("analyze", measured_path(""));
    const char *shortest = strstr(run->out, "the shortest is app plain, with 5 calls");
    CHECK_THAT(shortest && strstr(shortest, "growth/iteration"), "%s", run->out);
}

TEST(the_program_sees_only_the_chosen_device)
{
    g_autoptr(Outcome) run =
        MEASURE("--env", "CLLEAK_TEST_DEVICES=2", "--device", "1", "-n", "3", "--", APP, "plain");
    CHECK_CONTAINS(test_read(measured_path(FIRST_TEXT(run, "log"))), "Second Device");
}

TEST(a_vendors_own_library_serves_a_program_too)
{
    g_autoptr(Outcome) run = MEASURE("--driver", TEST_DRIVER_DIRECT, "-n", "100", "--env",
                                     TEST_FAULT("leak@clCreateContext"), "--", APP, "plain");
    CHECK_STR(FIRST_TEXT(run, "blame"), "driver");
}

TEST(a_night_confirms_a_programs_new_leak)
{
    for (int leaks = 0; leaks <= 1; leaks++) {
        g_autoptr(Outcome) night =
            RUN("env", leaks ? TEST_FAULT("leak@clCreateContext") : "UNUSED=", CLLEAK_PROGRAM,
                "nightly", "nights", "--driver", TEST_DRIVER_ICD, "-n", "100", "--", APP, "plain");
        CHECK_STATUS(night, leaks);
        CHECK(leaks == (strstr(night->err, "measuring 1 of the scenarios again") != NULL));
    }
}

TEST(a_drivers_leak_goes_through_reduce_to_a_ticket)
{
    g_autoptr(Outcome) run =
        MEASURE("-n", "100", "--env", TEST_FAULT("leak@clCreateContext"), "--", APP, "plain");
    CHECK_STR(FIRST_TEXT(run, "blame"), "driver");
    g_autoptr(Outcome) note = CLLEAK("ticket", measured_path(""), "app plain", "-o", "note");
    CHECK_CONTAINS(note->err, "`clleak reduce` makes one");
    CHECK_CONTAINS(test_read("note/ticket.md"), "-- app\n");
    g_autoptr(Outcome) reduced =
        CLLEAK("reduce", measured_path(""), "app plain", "-o", "small", "--json");
    if (!CHECK_STATUS(reduced, 0))
        return;
    g_autoptr(Outcome) ticket =
        CLLEAK("ticket", "small", FIRST_TEXT(reduced, "scenario"), "-o", "ticket");
    CHECK_STATUS(ticket, 0);
    CHECK_CONTAINS(test_read("ticket/repro.c"), "clCreateContext");
}

TEST(a_bad_list_or_program_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"# nothing\n", "list lists no command"},
        {QUOTED_APP " plain\n./absent\n", "list, line 2: the program ./absent does not exist"},
        {"./list\n", "list, line 1: ./list is neither an executable nor"},
        {"\n" QUOTED_APP " 'open\n", "list, line 2: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_file("list", cases[i][0]);
        g_autoptr(Outcome) run = MEASURE("--programs", "list");
        CHECK_STATUS(run, 2);
        CHECK_CONTAINS(run->err, cases[i][1]);
    }
}

TEST(the_slurm_example_shares_a_suite)
{
    g_chmod(test_file("clleak", "#!/bin/sh\ncat \"$3\"\n"), 0700);
    test_file("list", "# four tests\n./a\n./b 1\n\n./c\n./d\n");
    g_autoptr(Outcome) job = RUN("env", "CLLEAK=./clleak", "PROGRAMS=list", "SLURM_ARRAY_JOB_ID=1",
                                 "SLURM_ARRAY_TASK_ID=2", "SLURM_ARRAY_TASK_MIN=1",
                                 "SLURM_ARRAY_TASK_COUNT=2", "SLURMD_NODENAME=node", "bash",
                                 (SOURCE_DIR "/scripts/examples/clleak-array.sbatch"), "out");
    CHECK_STR(job->out, "./b 1\n./d\n");
}

TEST(a_variable_may_get_another_value_in_each_round)
{
    const char *path = test_file(
        "sets.c",
        "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n#include <stdio.h>\n"
        "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n"
        "int main(void) { char id[32]; sprintf(id, \"%ld\", (long)clock());\n"
        "  if (getenv(\"ID\") || setenv(\"ID\", id, 0) || setenv(\"ID\", \"\", 0)) return 1;\n"
        "  cl_uint count; clGetPlatformIDs(0, 0, &count);\n"
        "  return strcmp(getenv(\"ID\"), id); }\n");
    g_autoptr(Outcome) run = MEASURE(path, "-n", "300");
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
    CHECK_INT(FIRST_NUMBER(run, "iterations"), 300);
}

TEST(a_round_waits_for_the_commands_of_a_queue_that_it_has_released)
{
    if (!need_pocl())
        return;
    const char *path = test_file(
        "hasty.c",
        "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n"
        "int main(void) { cl_platform_id platform; cl_device_id device; static int zero;\n"
        "  clGetPlatformIDs(1, &platform, 0);\n"
        "  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);\n"
        "  cl_context context = clCreateContext(0, 1, &device, 0, 0, 0);\n"
        "  cl_command_queue queue = clCreateCommandQueue(context, device, 0, 0);\n"
        "  cl_mem buffer = clCreateBuffer(context, 0, 4 << 20, 0, 0);\n"
        "  clEnqueueFillBuffer(queue, buffer, &zero, 1, 0, 4 << 20, 0, 0, 0);\n"
        "  clReleaseMemObject(buffer); clReleaseCommandQueue(queue); clReleaseContext(context); "
        "}\n");
    g_autoptr(Outcome) run = CLLEAK("run", path, "-n", "150", "--json", "--driver", need_pocl());
    CHECK_STR(FIRST_TEXT(run, "blame"), "none");
}
