/* Each place that keeps memory is judged by itself, in whichever phase it runs. */
#include "support/watching.h"

#define PHASES (BUILD_DIR "/tests/watch/phases")

static const char *only_test_driver(void)
{
    return test_keep(g_strconcat("OCL_ICD_VENDORS=", TEST_DRIVER_VENDORS, NULL));
}

static void check_largest(const char *mode, const char *state, const char *type, double held)
{
    g_autoptr(Outcome) run = WATCH(PHASES, mode);
    CHECK_RESULT(run, "leak", "application");
    CHECK_STR(text_at(run->json, "results/0/culprit"), "phases");
    CHECK_STR(text_at(run->json, "results/0/inventory/0/state"), state);
    CHECK_STR(text_at(run->json, "results/0/inventory/0/type"), type);
    CHECK_INT(number_at(run->json, "results/0/inventory/0/held"), held);
}

TEST(a_leak_is_found_in_any_phase)
{
    check_largest("early", "forgotten", "cl_mem", 200);
    check_largest("late", "forgotten", "cl_event", 200);
    check_largest("idle", "growing", "heap", 500);
}

TEST(a_handful_of_rounds_or_a_job_that_keeps_everything_is_enough)
{
    check_largest("rounds", "forgotten", "cl_mem", 4);
    check_largest("keeps", "kept", "cl_mem", 200);
}

TEST(a_working_set_is_listed_and_is_no_leak)
{
    g_autoptr(Outcome) run = WATCH("-o", "run", PHASES, "working-set");
    CHECK_RESULT(run, "one-time", "none");
    g_autoptr(Outcome) report = CLLEAK("report", "run");
    CHECK(g_regex_match_simple("in-use +cl_mem +200 +12.5 MiB +0 +200 +phases.c:", report->out, 0,
                               0));
    CHECK_CONTAINS(test_read("run/report.html"), "Alive after its last work");
}

TEST(filling_what_is_allocated_is_no_leak)
{
    g_autoptr(Outcome) run = WATCH(PHASES, "fills");
    CHECK_RESULT(run, "one-time", "none");
}

TEST(marks_name_the_iteration_and_the_phase_that_leaks)
{
    g_autoptr(Outcome) run = WATCH("--junit", "j.xml", PHASES, "marked");
    CHECK_STR(text_at(run->json, "results/0/per"), "frame");
    CHECK_INT(number_at(run->json, "results/0/metrics/cl_mem/rate"), 1);
    CHECK(g_regex_match_simple("name=\"draw\".*\\s+<system-out", test_read("j.xml"), 0, 0));
    CHECK(g_regex_match_simple("name=\"save\".*\\s+<failure", test_read("j.xml"), 0, 0));
    g_autoptr(Outcome) unwatched = RUN("env", only_test_driver(), PHASES, "marked");
    CHECK_STATUS(unwatched, 0);
}

TEST(max_memory_ends_a_program_that_grows)
{
    g_autoptr(Outcome) run = WATCH("--max-memory", "30M", "--fail-on", "leak", PHASES, "grows");
    CHECK_STATUS(run, 1);
    CHECK_STR(text_at(run->json, "results/0/stop_reason"), "memory");
}

TEST(a_gate_does_not_pass_a_process_that_was_not_measured)
{
    g_autoptr(Outcome) blind =
        WATCH("--fail-on", "leak", "--env", "LD_PRELOAD=libc.so.6", APP, "100");
    CHECK_STATUS(blind, 3);
    CHECK_STR(text_at(blind->json, "results/0/verdict"), "inconclusive");
    const char *script =
        "\"$0\" 50; CLLEAK_KEEP_LD_PRELOAD= /bin/sh -c 'LD_PRELOAD= \"$0\" 50' \"$0\"";
    g_autoptr(Outcome) unseen = WATCH("--", "/bin/sh", "-c", script, APP);
    CHECK_STATUS(unseen, 3);
    CHECK_STR(text_at(unseen->json, "results/1/verdict"), "error");
}

TEST(a_program_that_launches_nothing_is_told)
{
    g_autoptr(Outcome) run = WATCH(APP, "50", "no-launch");
    CHECK_CONTAINS(findings_of(run), "no kernel ran");
}

TEST(identical_workers_are_one_entry)
{
    g_autoptr(Outcome) run =
        WATCH("--", "/bin/sh", "-c", "for i in 1 2 3; do \"$0\" 200 event & done; wait", APP);
    CHECK_INT(json_array_size(json_at(run->json, "results")), 1);
    CHECK_INT(number_at(run->json, "results/0/workers"), 3);
}

TEST(a_running_process_is_sampled_from_outside)
{
    const char *script = "\"$1\" grows & sleep 0.5; \"$0\" watch --json --time 3 --pid $!; kill $!";
    g_autoptr(Outcome) run =
        RUN("env", only_test_driver(), "sh", "-c", script, CLLEAK_PROGRAM, PHASES);
    CHECK_RESULT(run, "leak", "unknown");
    CHECK_STR(text_at(run->json, "results/0/per"), "second");
    CHECK_STR(text_at(run->json, "results/0/not_measured/0/metric"), "heap");
    g_autoptr(Outcome) nobody = CLLEAK("watch", "--pid", "2147483647");
    CHECK_STATUS(nobody, 2);
}

TEST(report_opens_the_run_while_the_program_goes_on)
{
    const char *script = "\"$0\" watch -o run -- \"$1\" grows >/dev/null & "
                         "until [ -e run/run.json ]; do sleep 0.1; done; "
                         "\"$0\" report run --json; kill $!; wait";
    g_autoptr(Outcome) run =
        RUN("env", only_test_driver(), "sh", "-c", script, CLLEAK_PROGRAM, PHASES);
    CHECK_RESULT(run, "leak", "application");
    CHECK(json_is_true(json_at(run->json, "results/0/running")));
}
