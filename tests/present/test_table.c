#include "present/junit.h"
#include "present/run/run.h"
#include "present/words.h"
#include "support/check.h"
#include "support/sampled.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *table(const Run *run)
{
    FILE *out = fopen(test_path("table"), "w");
    report_table(out, run);
    fclose(out);
    return test_read("table");
}

static int occurrences(const char *text, const char *part)
{
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

TEST(the_table_reads_at_a_glance)
{
    g_autoptr(Run) run = made_run("lab", 1);
    made_driver(run, "acme", "Acme", "2.0", "Rocket");
    Result *platform = made_result(run, "platform", 0);
    platform->phases = (Phases){400240, 0, 400240};
    made_metric(platform, "heap", GROWTH_FLAT, 0, 0.04);
    Result *build = made_result(run, "build", 0);
    build->phases = (Phases){400240, 89312, 0};
    made_metric(build, "heap", GROWTH_LEAK, 16, 16)->fit.one_time = 236017432;
    made_metric(build, "rss", GROWTH_LEAK, 20, 20)->explained_by = g_strdup("heap");
    made_metric(build, "disk", GROWTH_LEAK, 900, 900)->informational = true;
    made_stack(build->stacks, "llvm::keep(int)", "libLLVM.so");
    build->fate = ((Stack *)build->stacks->pdata[0])->fate = FATE_LOST;
    made_unsupported(made_result(run, "image", 0));
    CHECK_STR(table(run),
              "build: Leaks 16 B of live heap per iteration, still growing after 200 iterations.\n"
              "1 leak, 1 flat, 1 unsupported\n\n"
              "acme: Acme 2.0, on Rocket\n"
              "  scenario  verdict          growth/iteration  iterations  one-time   = "
              "load   + setup   + loop\n"
              "  platform  flat         no leak above 0.04 B         200   391 KiB  "
              "391 KiB       0 B      0 B\n"
              "  build     leak                        +16 B         200   226 MiB  "
              "391 KiB  87.2 KiB  225 MiB\n"
              "      live heap, 16 B per iteration: 1 GiB after 67 million iterations\n"
              "      lost: nothing points to the blocks, so they are no cache\n"
              "      top stack, 16 B: llvm::keep in libLLVM.so\n"
              "      for information: cache and temporary files, +900 B per iteration\n"
              "  image     unsupported  no images\n"
              "\n"
              "A bound is that of the least exact metric. One-time costs are of the heap.\n");
}

TEST(what_was_not_measured_is_said_once_where_results_agree)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    result_add_not_measured(run->results->pdata[0], "device", "a CPU")->absent = true;
    result_add_not_measured(made_result(run, "queue", 0), "device", "a CPU")->absent = true;
    CHECK_INT(occurrences(table(run), "device memory not measured (a CPU)"), 1);
    made_result(run, "event", 0);
    CHECK_INT(occurrences(table(run), "device memory not measured (a CPU)"), 2);
}

TEST(a_run_that_was_blind_or_could_hide_much_is_no_all_clear)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    Result *blind = made_result(run, "queue", 0);
    CHECK_CONTAINS(table(run), "no leak: 2");
    result_add_not_measured(blind, "device", "NVML is missing");
    CHECK_CONTAINS(table(run), "Not an all-clear: device memory not measured (NVML is missing).");
    made_metric(run->results->pdata[0], "rss", GROWTH_ONE_TIME, 0, 170 * 1024);
    CHECK_CONTAINS(table(run), "no leak above 170 KiB");
    CHECK_CONTAINS(table(run), "could hide 170 KiB of resident memory in each iteration");
    CHECK_CONTAINS(table(run), "2 of those without a leak could hide one");
    CHECK_LACKS(table(run), "no leak: ");
}

TEST(a_leak_shows_its_blame_and_culprit_in_the_table_and_both_exports)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    Result *result = run->results->pdata[0];
    result->blame = BLAME_DRIVER;
    result->culprit = g_strdup("libacme.so");
    g_autoptr(Document) summary = document_new("run");
    report_add_summary(summary, run);
    const char *blame = test_keep(g_strconcat("blame: ", words_blame(result), NULL));
    const char *const shown[] = {table(run), test_keep(document_job_summary(summary)),
                                 test_keep(junit_of_run(run, &(Gate){.tolerate = 0}))};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        CHECK_CONTAINS(shown[i], "blame: ");
        CHECK_CONTAINS(shown[i], "(culprit: libacme.so)");
    }
    CHECK_CONTAINS(shown[0], blame);
}

TEST(a_rare_leak_of_objects_is_an_interval)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    made_metric(run->results->pdata[0], "cl_mem", GROWTH_LEAK, 0.25, 0.25)->unit = UNIT_COUNT;
    CHECK_CONTAINS(table(run), " +1 cl_mem every 4 ");
    CHECK_CONTAINS(table(run), "cl_mem, 1 every 4 iterations\n");
    CHECK_LACKS(table(run), "0.25");
}

TEST(memory_that_the_loop_gives_back_lowers_the_earlier_costs)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    Result *result = run->results->pdata[0];
    result->phases = (Phases){5000, 1000, 0};
    Fit *heap = &made_metric(result, "heap", GROWTH_FLAT, 0, 1)->fit;
    heap->one_time = -1500;
    CHECK(g_regex_match_simple(" 4,500 B +4,500 B +0 B +0 B\n", table(run), 0, 0));
    heap->one_time = -9000;
    CHECK(g_regex_match_simple(" 200( +0 B){4}\n", table(run), 0, 0));
}

TEST(failures_and_cases_are_shown)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    Result *orders = made_result(run, "orders", 0);
    made_failure(orders, VERDICT_CRASH, PHASE_TEARDOWN);
    made_stack(orders->failure->backtraces, "release_queue", "libacme.so");
    orders->cases = 120;
    orders->safe_cases = g_strsplit("a,b", ",", -1);
    orders->unsafe_cases = g_strsplit("context first", ",", -1);
    const char *text = table(run);
    CHECK_CONTAINS(text, "crashed in teardown: a planted fault\n      at release_queue in libacme");
    CHECK_CONTAINS(text, "3 of 120 cases tried: 2 safe, 1 unsafe\n      unsafe: context first\n");
}

TEST(a_leak_in_steps_names_its_steady_part)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    Fit *fit = &made_metric(run->results->pdata[0], "heap", GROWTH_LEAK, 206, 206)->fit;
    fit->shape = SHAPE_STAIRS;
    fit->steady_rate = 16;
    ((Result *)run->results->pdata[0])->fate = FATE_LOST;
    CHECK_CONTAINS(table(run), "(16 B steadily, the rest in");
    fit->steady_rate = 0;
    CHECK_CONTAINS(table(run), "iterations (in regular steps)");
}

TEST(an_unfinished_run_says_so)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    CHECK_LACKS(table(run), "unfinished");
    run->complete = false;
    CHECK_CONTAINS(table(run), "This run is unfinished");
}

TEST(a_log_gets_a_row_for_each_column)
{
    g_autoptr(Run) run = run_new();
    Result *result = result_new();
    result->kind = RESULT_LOG;
    result->scenario = g_strdup("log.csv");
    result->iterations = 50;
    made_metric(result, "queue depth", GROWTH_LEAK, 2.5, 2.5)->unit = UNIT_UNKNOWN;
    made_metric(result, "rss", GROWTH_FLAT, 0, 3);
    g_ptr_array_add(run->results, result);
    const char *text = table(run);
    CHECK(g_regex_match_simple("^ +queue depth +leak +\\+2.5 ", text, G_REGEX_MULTILINE, 0));
    CHECK(g_regex_match_simple("^ +rss +flat +no leak above 3 B ", text, G_REGEX_MULTILINE, 0));
    CHECK_LACKS(text, "load");
    CHECK_LACKS(text, "GiB");
    CHECK_LACKS(text, "unfinished");
}

TEST(a_long_name_does_not_widen_the_table)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    made_result(run, test_keep(g_strnfill(90, 'x')), 0);
    CHECK_CONTAINS(table(run), "\n  buffer    flat ");
    CHECK_CONTAINS(table(run), "xxx\n            flat ");
}

TEST(hostile_names_cannot_drive_the_terminal)
{
    g_autoptr(Run) run = made_hostile_run();
    const char *text = table(run);
    CHECK_CONTAINS(text, "`touch hit`<script>a_b^c@x</script>../ %s");
    CHECK_LACKS(text, "\033");
    CHECK_LACKS(text, "../\n%s");
}

/* NULL where there is no pseudo-terminal. */
static const char *table_on_terminal(const Run *run)
{
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0)
        return NULL;
    FILE *terminal = fdopen(open(ptsname(master), O_WRONLY | O_NOCTTY), "w");
    report_table(terminal, run);
    fclose(terminal);
    GString *text = g_string_new(NULL);
    for (char c; read(master, &c, 1) == 1;)
        g_string_append_c(text, c);
    close(master);
    return test_keep(g_string_free(text, FALSE));
}

TEST(colour_needs_a_terminal_and_no_objection)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    g_setenv("TERM", "xterm", TRUE);
    g_unsetenv("NO_COLOR");
    const char *coloured = table_on_terminal(run);
    if (!coloured) {
        test_skip("no pseudo-terminal");
        return;
    }
    CHECK_CONTAINS(coloured, "\033[1;31mleak\033[0m");
    CHECK_LACKS(table(run), "\033");
    g_setenv("NO_COLOR", "1", TRUE);
    CHECK_LACKS(table_on_terminal(run), "\033");
}
