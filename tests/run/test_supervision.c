/* Limits, signals, and what is left behind. */
#include "store/store.h"
#include "support/measured.h"
#include "util/util.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

TEST(n_is_exact_whatever_the_time)
{
    g_autoptr(Outcome) run = MEASURE("context", "-n", "37", "--time", "0.001", "--env",
                                     TEST_FAULT("slow@clCreateContext"));
    CHECK_INT(FIRST_NUMBER(run, "iterations"), 37);
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "iterations");
}

TEST(time_ends_a_slow_scenario_without_a_guess)
{
    g_autoptr(Outcome) run =
        MEASURE("context", "--time", "0.2", "--env", TEST_FAULT("slow=100@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "time");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "inconclusive");
    CHECK_BETWEEN(FIRST_NUMBER(run, "iterations"), 2, 3);
}

TEST(the_memory_limit_stops_and_judges)
{
    g_autoptr(Outcome) run = MEASURE("context", "-n", "100000", "--max-memory", "8M", "--no-stacks",
                                     "--env", TEST_FAULT("leak=65536@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "memory");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_BETWEEN(FIRST_NUMBER(run, "iterations"), 100, 128);
}

TEST(a_leak_too_fast_for_many_samples_is_still_one)
{
    g_autoptr(Outcome) run = MEASURE("context", "--max-memory", "6M", "--no-stacks", "--env",
                                     TEST_FAULT("leak=1048576@clCreateContext"));
    CHECK_STR(FIRST_TEXT(run, "verdict"), "leak");
    CHECK_INT(FIRST_NUMBER(run, "metrics/heap/rate"), 1048576);
    g_autoptr(Outcome) step = MEASURE("context", "--max-memory", "6M", "--env",
                                      TEST_FAULT("step=8388608@clCreateContext:6"));
    CHECK_STR(FIRST_TEXT(step, "verdict"), "inconclusive");
}

TEST(a_runaway_inside_one_iteration_is_stopped)
{
    const char *scenario = test_file(
        "runaway.c", "#include <clleak/scenario.h>\n#include <unistd.h>\n"
                     "static void iterate(struct clleak *t) {\n"
                     "  if (t->iteration < 70) return;\n"
                     "  for (int i = 0; i < 600; i++) memset(malloc(1 << 20), 1, 1 << 20);\n"
                     "  pause(); }\n"
                     "const struct clleak_scenario clleak_scenario = {1, .iterate = iterate};\n");
    g_autoptr(Outcome) run = MEASURE(scenario, "--max-memory", "1M");
    CHECK_STR(FIRST_TEXT(run, "stop_reason"), "memory");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "error");
    CHECK_INT(FIRST_NUMBER(run, "failure/iteration"), 70);
}

/* `platform` finishes, and then `enqueue` hangs in its 50th iteration, having said so. */
static GPid start_run_that_hangs(void)
{
    g_mkdir_with_parents("tmp", 0777);
    const char *argv[] = {"env",
                          "TMPDIR=tmp",
                          CLLEAK_PROGRAM,
                          "run",
                          "platform",
                          "enqueue",
                          "buffer",
                          "-j1",
                          "-o",
                          "out",
                          "--driver",
                          TEST_DRIVER_ICD,
                          "--env",
                          TEST_FAULT("slow=50@clFinish:49,print@clFinish:50,hang@clFinish:50"),
                          NULL};
    GPid pid = 0;
    CHECK(g_spawn_async(NULL, (char **)argv, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                            G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                        NULL, NULL, &pid, NULL));
    size_t printed = 0;
    for (int waited = 0; printed == 0 && waited < 3000; waited++) {
        g_usleep(10000);
        g_free(read_file("out/test-1.0/enqueue.log", 1 << 20, &printed, NULL));
    }
    return pid;
}

/* Live processes whose environment names this test's directory. */
static unsigned workers_left(void)
{
    g_autoptr(GPtrArray) processes = list_dir("/proc");
    const char *mark = test_path("tmp/clleak-");
    unsigned count = 0;
    for (guint i = 0; i < processes->len; i++) {
        g_autofree char *path = g_build_filename("/proc", processes->pdata[i], "environ", NULL);
        g_autofree char *environment = NULL;
        gsize size;
        count += g_file_get_contents(path, &environment, &size, NULL) &&
                 memmem(environment, size, mark, strlen(mark));
    }
    return count;
}

static Run *stop_with(int signal, int *status)
{
    const GPid pid = start_run_that_hangs();
    CHECK_INT(workers_left(), 1);
    kill(pid, signal);
    waitpid(pid, status, 0);
    for (int waited = 0; workers_left() > 0 && waited < 500; waited++)
        g_usleep(10000);
    CHECK_INT(workers_left(), 0);
    Run *run = store_load("out", NULL);
    CHECK(run && !run->complete);
    return run;
}

TEST(ctrl_c_leaves_a_partial_run_and_nothing_else)
{
    int status;
    g_autoptr(Run) run = stop_with(SIGINT, &status);
    CHECK_INT(WEXITSTATUS(status), 3);
    g_autoptr(GPtrArray) temporary = list_dir("tmp");
    CHECK_INT(temporary->len, 0);
    if (!run || !CHECK_INT(run->results->len, 2))
        return;
    const Result *cut_short = run->results->pdata[1];
    CHECK_INT(cut_short->stop_reason, STOP_INTERRUPTED);
    CHECK_BETWEEN(cut_short->iterations, 48, 49);
}

TEST(kill_9_leaves_the_finished_results_and_no_worker)
{
    int status;
    g_autoptr(Run) run = stop_with(SIGKILL, &status);
    if (!run || !CHECK_INT(run->results->len, 1))
        return;
    g_autoptr(Samples) samples = store_load_samples(run, run->results->pdata[0], NULL);
    CHECK(samples != NULL);
}

TEST(a_full_disk_is_exit_3_and_leaves_a_readable_run)
{
    g_autoptr(Outcome) run = RUN("prlimit", "--fsize=50000", CLLEAK_PROGRAM, "run", "context", "-n",
                                 "5000", "-o", "out", "--driver", TEST_DRIVER_ICD);
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->err, "context.csv");
    g_autoptr(Run) stored = store_load("out", NULL);
    CHECK(stored && !stored->complete && stored->results->len == 1);
}

TEST(odd_surroundings_lose_nothing)
{
    g_autoptr(Outcome) run =
        RUN("bash", "-c", "trap '' CHLD; \"$0\" run -n 50 --driver \"$1\" -o out <&- 2>&1 | true",
            CLLEAK_PROGRAM, TEST_DRIVER_ICD);
    CHECK_STATUS(run, 0);
    g_autoptr(Run) stored = store_load("out", NULL);
    CHECK(stored && stored->complete && stored->results->len == 6);
    CHECK_CONTAINS(test_read("out/report.html"), "lifecycle");
}

TEST(output_that_cannot_be_written_is_exit_3)
{
    g_autoptr(Outcome) run = RUN("sh", "-c", "\"$0\" --help >/dev/full", CLLEAK_PROGRAM);
    CHECK_STATUS(run, 3);
}
