/* What needs a real driver: its leak, its threads and queue, and Python. */
#include "support/watching.h"

#define PYTHON "/usr/bin/python3"
#define SCRIPT (SOURCE_DIR "/tests/watch/launch.py")
/* Shared by the tests, so that only the first pays for compiling. */
#define CACHE ("XDG_CACHE_HOME=" BUILD_DIR "/tests/watch/cache")

#define WATCH_POCL(...) (need_pocl() ? WATCH_ON(need_pocl(), "--env", CACHE, __VA_ARGS__) : NULL)

TEST(a_correct_build_loop_is_the_drivers_leak)
{
    g_autoptr(Outcome) run = WATCH_POCL(APP, "24", "build", "no-launch");
    if (!run)
        return;
    CHECK_RESULT(run, "leak", "driver");
    CHECK_STR(text_at(run->json, "results/0/per"), "clBuildProgram");
    CHECK_STR(text_at(run->json, "results/0/stacks/0/call"), "clBuildProgram");
}

TEST(a_callback_on_the_drivers_thread_is_the_applications)
{
    g_autoptr(Outcome) run = WATCH_POCL(APP, "600", "leaky-callback");
    if (!run)
        return;
    CHECK_RESULT(run, "leak", "application");
    CHECK_INT(number_at(run->json, "results/0/metrics/cl_event/rate"), 0);
    CHECK_CONTAINS(findings_of(run), app_line("leaky-callback"));
}

TEST(commands_that_pile_up_are_the_applications_and_a_leak_by_their_size)
{
    g_autoptr(Outcome) run = WATCH_POCL(APP, "600", "backlog");
    if (!run)
        return;
    CHECK_RESULT(run, "one-time", "none");
    CHECK_STR(text_at(run->json, "results/0/reasons/0/kind"), "grows-with-input");
    g_autoptr(Outcome) many = WATCH_POCL(APP, "20000", "backlog");
    CHECK_RESULT(many, "leak", "application");
    CHECK_STR(text_at(many->json, "results/0/reasons/0/kind"), "queued-commands");
}

TEST(a_region_that_stays_mapped_is_the_applications)
{
    g_autoptr(Outcome) run = WATCH_POCL(APP, "200", "map");
    if (run)
        CHECK_RESULT(run, "leak", "application");
}

static bool need_pyopencl(void)
{
    const bool found = g_file_test("/usr/lib/python3/dist-packages/pyopencl", G_FILE_TEST_IS_DIR);
    if (!found)
        test_skip("Debian's python3-pyopencl is not installed");
    return found && need_pocl();
}

TEST(pythons_collector_is_no_leak_and_its_list_is_one)
{
    if (!need_pyopencl())
        return;
    g_autoptr(Outcome) cycle = WATCH_POCL(PYTHON, SCRIPT, "2000", "cycle");
    CHECK_RESULT(cycle, "one-time", "none");
    g_autoptr(Outcome) keep = WATCH_POCL(PYTHON, SCRIPT, "20000", "keep");
    CHECK_RESULT(keep, "leak", "application");
    CHECK_STR(text_at(keep->json, "results/0/scenario"), "launch.py");
    CHECK_BETWEEN(number_at(keep->json, "results/0/metrics/cl_event/rate"), 0.99, 1.01);
    CHECK_CONTAINS(findings_of(keep), "at launch.py:15, through pyopencl");
}

TEST(pythons_free_lists_are_no_leak)
{
    if (!need_pyopencl())
        return;
    g_autoptr(Outcome) dicts = WATCH_POCL(PYTHON, SCRIPT, "80", "plain");
    const char *verdict = text_at(dicts->json, "results/0/verdict");
    CHECK(g_strcmp0(verdict, "one-time") == 0 || g_strcmp0(verdict, "inconclusive") == 0);
    CHECK_INT(number_at(dicts->json, "results/0/exit_status"), 0);
    CHECK_INT(number_at(dicts->json, "results/0/iterations"), 80);
    g_autoptr(Outcome) tuples = WATCH_POCL(PYTHON, SCRIPT, "1500", "tuples");
    CHECK_RESULT(tuples, "one-time", "none");
}

TEST(in_the_pytest_example_the_leaking_test_fails_by_name)
{
    const bool has_pytest =
        g_file_test("/usr/lib/python3/dist-packages/pytest", G_FILE_TEST_IS_DIR);
    if (!has_pytest)
        test_skip("Debian's python3-pytest is not installed");
    if (!has_pytest || !need_pyopencl())
        return;
    g_autoptr(Outcome) run =
        WATCH_POCL("--fail-on", "application,status", "--junit", "j.xml", "--", PYTHON, "-B", "-m",
                   "pytest", "-p", "no:cacheprovider", (SOURCE_DIR "/scripts/examples/pytest"));
    CHECK_STATUS(run, 1);
    CHECK_CONTAINS(test_read("j.xml"), "tests=\"5\" failures=\"2\"");
    CHECK_CONTAINS(findings_of(run), "::test_remembers_its_buffers keeps 100 cl_mem (6.25 MiB)");
}
