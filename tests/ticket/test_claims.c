#include "analysis/ticket/ticket.h"
#include "present/ticket/ticket.h"
#include "support/check.h"
#include "support/runs.h"

static const char *title_with(Result *result, Blame blame)
{
    result->blame = blame;
    return test_keep(claims_title(result));
}

TEST(the_driver_is_named_only_where_it_has_the_blame)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    CHECK_CONTAINS(title_with(result, BLAME_DRIVER), " 1 leaks 64 B of live heap per ");
    CHECK(!claims_warning(result));
    CHECK_CONTAINS(title_with(result, BLAME_APPLICATION), "Fix the caller first");
    CHECK_CONTAINS(claims_warning(result), "own code leaks");
    CHECK_CONTAINS(title_with(result, BLAME_BOTH), "Leak of 64 B");
    CHECK_CONTAINS(claims_warning(result), "leaks too");
    CHECK_CONTAINS(title_with(result, BLAME_UNKNOWN), "Leak of 64 B");
    CHECK_CONTAINS(claims_warning(result), "does not show");

    result->culprit = g_strdup("libOpenCL.so.1");
    result_add_finding(result, FINDING_LOADER_HEAP, result->culprit, 64);
    CHECK_CONTAINS(title_with(result, BLAME_UNKNOWN),
                   "The OpenCL loader libOpenCL.so.1 leaks 64 B");
    CHECK_CONTAINS(claims_warning(result), "not of the driver");
}

TEST(the_title_names_the_call_that_an_ordinary_allocation_is_lost_by)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    Stack *stack = stack_new();
    stack->call = g_strdup("clSVMAlloc");
    g_ptr_array_add(stack->frames, frame_new());
    g_ptr_array_insert(result->stacks, 0, stack);
    result->calls = g_strsplit("clSVMAlloc clFinish clSVMFree", " ", -1);
    CHECK(g_str_has_suffix(title_with(result, BLAME_DRIVER), " in clSVMAlloc"));
    g_strfreev(result->calls);
    result->calls = g_strsplit("clSVMAlloc clEnqueueSVMFree clFinish", " ", -1);
    CHECK_CONTAINS(title_with(result, BLAME_DRIVER), " in clSVMAlloc with clEnqueueSVMFree");
    g_strfreev(result->calls);
    result->calls =
        g_strsplit("clSVMAlloc clCreateCommandBufferKHR clCommandSVMMemFillKHR", " ", -1);
    CHECK_CONTAINS(title_with(result, BLAME_DRIVER), " in clSVMAlloc with clCommandSVMMemFillKHR");
}

TEST(a_drivers_leak_does_not_make_a_users_crash_the_drivers)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    made_failure(result, VERDICT_CRASH, PHASE_LOOP);
    result->blame = BLAME_DRIVER;
    result->own_scenario = true;
    CHECK_CONTAINS(claims_warning(result), "does not show");
}

TEST(no_leak_is_claimed_only_of_memory_that_was_measured)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    CHECK_CONTAINS(test_keep(claims_title(run->results->pdata[0])), "No leak");
    result_add_not_measured(run->results->pdata[0], "heap", "no loop");
    CHECK_CONTAINS(test_keep(claims_title(run->results->pdata[0])), "No verdict on memory");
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
