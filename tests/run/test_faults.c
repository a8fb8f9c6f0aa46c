/* Each fault of the test driver gets its verdict. */
#include "support/measured.h"

#include <string.h>

static int csv_rows(const Outcome *run)
{
    int lines = 0;
    for (const char *at = test_read(measured_path(FIRST_TEXT(run, "samples"))); *at; at++)
        lines += *at == '\n';
    return lines - 1;
}

TEST(a_correct_driver_has_no_leak_in_the_core_six)
{
    g_autoptr(Outcome) run = MEASURE("--fail-on", "leak,inconclusive,crash,timeout,error");
    CHECK_STATUS(run, 0);
    CHECK_INT(json_array_size(json_at(run->json, "results")), 6);
    CHECK_STR(text_at(run->json, "results/5/scenario"), "lifecycle");
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "decided");
    CHECK_BETWEEN(FIRST_NUMBER(run, "iterations"), 1000, 1e6);
    CHECK_STR(FIRST_TEXT(run, "not_measured/0/metric"), "device");
}

TEST(a_leak_of_eight_bytes)
{
    g_autoptr(Outcome) run = MEASURE("build", "--env", TEST_FAULT("leak=8@clBuildProgram"));
    CHECK_STATUS(run, 0);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 8);
    CHECK_BETWEEN(FIRST_NUMBER(run, "iterations"), 1000, 1e6);
}

TEST(a_step_is_one_time)
{
    g_autoptr(Outcome) run = MEASURE("build", "--env", TEST_FAULT("step=65536@clBuildProgram:40"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "one-time");
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/one_time"), 65536);
}

TEST(each_phase_has_its_cost)
{
    g_autoptr(Outcome) run = MEASURE("buffer", "-n", "50", "--env",
                                     TEST_FAULT("step=4194304@load,step=1048576@clCreateContext"));
    CHECK_BETWEEN(FIRST_NUMBER(run, "phases/load"), 4194304, 4194304 + 262144);
    CHECK_BETWEEN(FIRST_NUMBER(run, "phases/setup"), 1048576, 1048576 + 16384);
    CHECK_INT(FIRST_NUMBER(run, "phases/kept_after_teardown") - FIRST_NUMBER(run, "phases/load"),
              1048576);
}

TEST(a_crash_keeps_its_samples_and_the_leak_behind_it)
{
    g_autoptr(Outcome) run =
        MEASURE("build", "context", "-j", "1", "--fail-on", "leak", "--env",
                TEST_FAULT("leak=32@clBuildProgram,crash@clReleaseProgram:200"));
    CHECK_STATUS(run, 1);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
    CHECK_STR(FIRST_TEXT(run, "growth"), "leak");
    CHECK_STR(FIRST_TEXT(run, "failure/phase"), "loop");
    CHECK_STR(FIRST_TEXT(run, "failure/signal"), "SIGSEGV");
    CHECK_INT(FIRST_NUMBER(run, "failure/iteration"), 200);
    CHECK_STR(FIRST_TEXT(run, "failure/backtraces/0/frames/0/function"), "planted_crash");
    CHECK_STR(FIRST_TEXT(run, "failure/backtraces/0/call"), "clReleaseProgram");
    CHECK_INT(csv_rows(run), 200);
    CHECK_STR(text_at(run->json, "results/1/stop_reason"), "decided");
}

TEST(a_hang_is_a_timeout_with_a_backtrace)
{
    g_autoptr(Outcome) run =
        MEASURE("enqueue", "--timeout", "1", "--env", TEST_FAULT("hang@clFinish:30"));
    CHECK_STATUS(run, 0);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "timeout");
    CHECK_INT(FIRST_NUMBER(run, "failure/iteration"), 30);
    CHECK_STR(FIRST_TEXT(run, "failure/backtraces/0/call"), "clFinish");
    CHECK_CONTAINS(run->out, "planted_hang");
    CHECK_INT(csv_rows(run), 30);
}

TEST(a_crash_at_exit)
{
    g_autoptr(Outcome) run =
        MEASURE("context", "-n", "100", "--env", TEST_FAULT("exit-crash@load"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
    CHECK_STR(FIRST_TEXT(run, "failure/phase"), "exit");
    CHECK_INT(csv_rows(run), 101);
}

TEST(an_exit_in_the_loop_is_a_crash_whatever_its_status)
{
    g_autoptr(Outcome) run = MEASURE("context", "--env", TEST_FAULT("exit=0@clCreateContext:9"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
    CHECK_CONTAINS(FIRST_TEXT(run, "failure/cause"), "exited with status 0");
}

TEST(a_failing_call_is_named)
{
    g_autoptr(Outcome) run = MEASURE("build", "--env", TEST_FAULT("fail=-6@clBuildProgram:70"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "error");
    CHECK_STR(FIRST_TEXT(run, "failure/cause"),
              "clBuildProgram returned CL_OUT_OF_HOST_MEMORY (-6)");
    CHECK_INT(FIRST_NUMBER(run, "failure/iteration"), 70);
    CHECK_INT(csv_rows(run), 70);
}

TEST(a_failure_in_setup_has_no_samples)
{
    g_autoptr(Outcome) run =
        MEASURE("enqueue", "--fail-on", "inconclusive", "--env", TEST_FAULT("fail@clCreateKernel"));
    CHECK_STATUS(run, 0);
    CHECK_STR(FIRST_TEXT(run, "failure/phase"), "setup");
    CHECK_STR(FIRST_TEXT(run, "samples"), NULL);
}

TEST(wrong_kernel_output_is_an_error)
{
    g_autoptr(Outcome) run =
        MEASURE("enqueue", "lifecycle", "--env", TEST_FAULT("wrong@clFinish:5"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "error");
    CHECK_CONTAINS(text_at(run->json, "results/1/failure/cause"), "output is wrong");
}

TEST(what_the_driver_prints_goes_to_the_log)
{
    g_autoptr(Outcome) run =
        MEASURE("context", "-n", "3", "--env", TEST_FAULT("print@clCreateContext"));
    if (!CHECK(run->json != NULL))
        return;
    const char *log = test_read(measured_path(FIRST_TEXT(run, "log")));
    CHECK_CONTAINS(log, "stdout");
    CHECK_CONTAINS(log, "stderr");
}

TEST(a_write_to_freed_memory_names_the_order)
{
    g_autoptr(Outcome) run = MEASURE("release-order", "--env", TEST_FAULT("freed@load"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
    CHECK_CONTAINS(FIRST_TEXT(run, "failure/cause"), "was written to");
    CHECK_CONTAINS(FIRST_TEXT(run, "failure/cause"), FIRST_TEXT(run, "unsafe_cases/0"));
    CHECK_INT(json_array_size(json_at(run->json, "results/0/safe_cases")), 60);
    const json_t *unsafe = json_at(run->json, "results/0/unsafe_cases");
    CHECK_INT(json_array_size(unsafe), 60);
    for (size_t i = 0; i < json_array_size(unsafe); i++) {
        const char *order = json_string_value(json_array_get(unsafe, i));
        CHECK_THAT(strstr(order, "program") < strstr(order, "buffer"), "%s is safe", order);
    }
}

TEST(a_fresh_context_shows_a_pinned_one)
{
    g_autoptr(Outcome) plain = MEASURE("buffer", "--env", TEST_FAULT("pin@clCreateBuffer"));
    CHECK_INT(FIRST_NUMBER(plain, "metrics/heap/rate"), 0);
    g_autoptr(Outcome) fresh =
        MEASURE("buffer", "--fresh-context", "--env", TEST_FAULT("pin@clCreateBuffer"));
    CHECK_STR(FIRST_TEXT(fresh, "variant"), "fresh-context");
    CHECK_BETWEEN(FIRST_NUMBER(fresh, "metrics/heap/rate"), 4000, 6000);
}

TEST(a_device_without_a_compiler_does_not_support_building)
{
    const char *refuses = TEST_FAULT("fail=-3@clBuildProgram");
    g_autoptr(Outcome) claims_one = MEASURE("enqueue", "-n", "20", "--env", refuses);
    CHECK_STR(FIRST_TEXT(claims_one, "verdict"), "error");
    g_autoptr(Outcome) has_none = MEASURE("enqueue", "build", "buffer", "-n", "20", "--env",
                                          refuses, "--env", "CLLEAK_TEST_COMPILER=0");
    CHECK_STR(FIRST_TEXT(has_none, "reason"), "the device has no compiler");
    CHECK_STR(text_at(has_none->json, "results/1/verdict"), "unsupported");
    CHECK_STR(text_at(has_none->json, "results/2/blame"), "none");
}

TEST(an_exit_a_null_call_and_an_overflow_on_a_thread_have_backtraces)
{
    static const char *const faults[][2] = {
        {TEST_FAULT("exit@clCreateContext"), "planted_exit"},
        {TEST_FAULT("null-call@clCreateContext"), "planted_null_call"},
        {TEST_FAULT("overflow@clCreateContext"), "recurse"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(Outcome) run = MEASURE("context", "--env", faults[i][0]);
        CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
        CHECK_CONTAINS(run->out, faults[i][1]);
    }
}
