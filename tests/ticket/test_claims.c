#include "analysis/ticket/last_good.h"
#include "present/ticket/claims.h"
#include "present/ticket/fault.h"
#include "support/check.h"
#include "support/runs.h"

static void add_stack(Result *result, const char *module)
{
    Frame *frame = frame_new();
    frame->module = g_strdup(module);
    Stack *stack = stack_new();
    g_ptr_array_add(stack->frames, frame);
    g_ptr_array_add(result->stacks, stack);
}

TEST(stacks_say_whose_leak_it_is)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    CHECK_INT(fault_of(run, result), FAULT_DRIVER);
    result->own_scenario = true;
    CHECK_INT(fault_of(run, result), FAULT_UNKNOWN);
    add_stack(result, "libblas.so");
    CHECK_INT(fault_of(run, result), FAULT_UNKNOWN);
    add_stack(result, "buffer.so");
    CHECK_INT(fault_of(run, result), FAULT_CALLER);
    ((Driver *)run->drivers->pdata[0])->library.path = g_strdup("/lib/libacme.so");
    add_stack(result, "libacme.so");
    CHECK_INT(fault_of(run, result), FAULT_BOTH);
}

TEST(without_counts_a_users_scenario_is_not_cleared)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    result->own_scenario = true;
    ((Driver *)run->drivers->pdata[0])->library.path = g_strdup("/lib/libacme.so");
    add_stack(result, "libacme.so");
    CHECK_INT(fault_of(run, result), FAULT_UNKNOWN);
    Balance *balance = balance_new();
    *balance = (Balance){g_strdup("cl_mem"), .created = 100, .released = 100};
    g_ptr_array_add(result->balances, balance);
    CHECK_INT(fault_of(run, result), FAULT_DRIVER);
    balance->released = 95;
    result->balance_iterations = 100;
    CHECK_INT(fault_of(run, result), FAULT_UNKNOWN);
}

TEST(no_leak_is_claimed_only_of_memory_that_was_measured)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    const Ticket ticket = {.run = run, .result = run->results->pdata[0]};
    CHECK_CONTAINS(test_keep(claims_title(&ticket)), "No leak");
    result_add_not_measured(run->results->pdata[0], "heap", "no loop");
    CHECK_CONTAINS(test_keep(claims_title(&ticket)), "No verdict on memory");
}

TEST(the_loaders_leak_is_not_the_drivers)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 88);
    Driver *driver = run->drivers->pdata[0];
    Result *result = run->results->pdata[0];
    add_stack(result, "libOpenCL.so.1.0.0");
    driver->library.path = g_strdup("/lib/libacme.so");
    CHECK_INT(fault_of(run, result), FAULT_LOADER);
    g_free(driver->library.path);
    driver->library.path = g_strdup("/vendor/libOpenCL.so.1.0.0");
    CHECK_INT(fault_of(run, result), FAULT_DRIVER);
}

TEST(one_object_left_by_setup_is_not_the_leak)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    Balance *balance = balance_new();
    *balance = (Balance){g_strdup("cl_mem"), .created = 101, .released = 100};
    g_ptr_array_add(result->balances, balance);
    result->balance_iterations = 100;
    CHECK_INT(fault_of(run, result), FAULT_DRIVER);
    balance->retained = 100;
    CHECK_INT(fault_of(run, result), FAULT_CALLER);
}

/* Against 64 B in version 1.10. A rate of -1 is an inconclusive result. */
static bool is_good_before(const char *version, double rate)
{
    g_autoptr(Run) run = made_simple_run("1.10", 2, 64);
    g_autoptr(Run) baseline = made_simple_run(version, 1, rate);
    if (rate < 0)
        made_metric(baseline->results->pdata[0], "heap", GROWTH_INCONCLUSIVE, 0, 100);
    return is_last_good((RunResult){baseline, baseline->results->pdata[0]},
                        (RunResult){run, run->results->pdata[0]});
}

TEST(only_an_older_and_clean_version_is_the_last_good_one)
{
    CHECK(is_good_before("1.9", 0));
    CHECK(!is_good_before("1.10", 0));
    CHECK(!is_good_before("2.0", 0));
    CHECK(!is_good_before("1.9", 16));
    CHECK(!is_good_before("1.9", -1));
}

TEST(a_stack_in_unloaded_code_blames_nobody)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 88);
    add_stack(run->results->pdata[0], NULL);
    CHECK_INT(fault_of(run, run->results->pdata[0]), FAULT_UNKNOWN);
}

static const char *reproduction(double rate, Verification verification)
{
    g_autoptr(Run) run = made_simple_run("1", 1, rate);
    Repro repro = {.settings.metric = &metric_table[METRIC_HEAP]};
    return test_keep(claims_reproduction(&(Ticket){
        .result = run->results->pdata[0], .repro = repro, .verification = &verification}));
}

TEST(a_reproducer_that_disagrees_is_not_glossed_over)
{
    CHECK_STR(reproduction(64, (Verification){.built = true, .statuses = {1, 0, 125}}),
              "1 of 3 runs of the reproducer showed a leak. 1 could not tell.");
    CHECK_CONTAINS(reproduction(64, (Verification){.built = true}), "disagrees");
    CHECK_CONTAINS(reproduction(0, (Verification){.built = true, .statuses = {1}}), "disagrees");
    CHECK_CONTAINS(reproduction(64, (Verification){.built = false}), "did not build");
}
