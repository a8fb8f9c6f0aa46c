#include "analysis/ticket/ticket.h"
#include "support/check.h"
#include "support/runs.h"

static ReproSettings settings_of(const Run *run)
{
    return repro_settings(run, run->results->pdata[0]);
}

static Metric *leak(const Run *run, const char *metric, double rate)
{
    Result *result = run->results->pdata[0];
    result->growth = GROWTH_LEAK;
    result->verdict = VERDICT_LEAK;
    return made_metric(result, metric, GROWTH_LEAK, rate, rate);
}

TEST(a_fast_scenario_runs_longer_than_it_was_measured)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    Result *result = run->results->pdata[0];
    result->seconds = 10;
    CHECK_INT(settings_of(run).iterations, 200);
    result->seconds = 0.001;
    CHECK_INT(settings_of(run).iterations, 20000);
}

TEST(stairs_get_four_times_as_long)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    ((Result *)run->results->pdata[0])->seconds = 10;
    leak(run, "heap", 16)->fit.shape = SHAPE_STAIRS;
    CHECK_INT(settings_of(run).iterations, 800);
}

TEST(it_stops_short_of_exhausting_the_machine)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    leak(run, "heap", 64 << 20);
    CHECK_INT(settings_of(run).iterations, 32);
    leak(run, "heap", 16);
    leak(run, "fds", 10);
    CHECK_INT(settings_of(run).iterations, 51);
    CHECK_STR(settings_of(run).metric->name, "fds");
}

TEST(a_large_heap_leak_that_is_partly_fixed_still_counts)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 4096);
    CHECK_INT(settings_of(run).least_rate, 4);
    leak(run, "heap", 2);
    CHECK_BETWEEN(settings_of(run).least_rate, 0.5, 0.5);
}

TEST(inherited_variables_that_clleak_overrode_are_left_out)
{
    g_autoptr(Run) run = run_new();
    run->environment = g_strsplit("POCL_CACHE_DIR=/c OCL_ICD_VENDORS=/v POCL_DEBUG=1 -i", " ", -1);
    run->options.env = g_strsplit("CUDA_CACHE_PATH=/mine", " ", -1);
    g_auto(GStrv) settings = repro_environment(run);
    CHECK_STR(test_keep(g_strjoinv(" ", settings)), "POCL_DEBUG=1 CUDA_CACHE_PATH=/mine");
}
