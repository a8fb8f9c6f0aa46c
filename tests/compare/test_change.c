#include "analysis/compare/compare.h"
#include "support/check.h"
#include "support/runs.h"

#include <math.h>

typedef struct {
    Run *run;
    Result *old;
    Result *new;
} Two;

static void two_clear(Two *two)
{
    run_free(two->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Two, two_clear)

static Two two_results(double old_rate, double new_rate)
{
    Run *run = made_simple_run("1", 1, old_rate);
    return (Two){run, run->results->pdata[0], made_result(run, "buffer", new_rate)};
}

static const char *judged(const Two *two, const char *metric)
{
    const RunResult old = entry_at(two->run, 0), new = entry_at(two->run, 1);
    MetricChange change;
    return change_of_presence(old, new, &change) || change_judge(old, new, metric, &change)
               ? change_names[change.kind]
               : "nothing";
}

TEST(rates_are_judged_on_their_bounds)
{
    static const struct {
        Growth old;
        double old_low, old_high;
        Growth new;
        double new_low, new_high;
        const char *want;
    } cases[] = {
        {GROWTH_FLAT, 0, 0, GROWTH_LEAK, 8, 8, "regressed"},
        {GROWTH_LEAK, 64, 64, GROWTH_LEAK, 96, 96, "regressed"},
        {GROWTH_LEAK, 64, 64, GROWTH_LEAK, 71, 71, "regressed"},
        {GROWTH_LEAK, 64, 64, GROWTH_LEAK, 70, 70, "unchanged"},
        {GROWTH_LEAK, 40, 80, GROWTH_LEAK, 75, 150, "unchanged"},
        {GROWTH_LEAK, 96, 96, GROWTH_LEAK, 64, 64, "improved"},
        {GROWTH_LEAK, 64, 64, GROWTH_ONE_TIME, 0, 1, "fixed"},
        {GROWTH_LEAK, 64, 64, GROWTH_FLAT, 0, 500, "inconclusive"},
        {GROWTH_LEAK, 64, 64, GROWTH_INCONCLUSIVE, 0, 1, "inconclusive"},
        {GROWTH_FLAT, 0, 500, GROWTH_LEAK, 64, 64, "inconclusive"},
        {GROWTH_FLAT, 0, 0, GROWTH_INCONCLUSIVE, 50, 90, "inconclusive"},
        {GROWTH_FLAT, 0, 0, GROWTH_ONE_TIME, 0, 900, "unchanged"},
        {GROWTH_INCONCLUSIVE, 0, 20, GROWTH_LEAK, 856, 856, "regressed"},
        {GROWTH_INCONCLUSIVE, 0, 900, GROWTH_LEAK, 856, 856, "inconclusive"},
        {GROWTH_INCONCLUSIVE, NAN, NAN, GROWTH_LEAK, 856, 856, "inconclusive"},
        {GROWTH_INCONCLUSIVE, 0, 900, GROWTH_FLAT, 0, 0, "inconclusive"},
        {GROWTH_LEAK, NAN, NAN, GROWTH_LEAK, 856, 856, "inconclusive"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Two) two = two_results(0, 0);
        made_metric(two.old, "heap", cases[i].old, cases[i].old_low, cases[i].old_high);
        made_metric(two.new, "heap", cases[i].new, cases[i].new_low, cases[i].new_high);
        const char *got = judged(&two, "heap");
        CHECK_THAT(g_str_equal(got, cases[i].want), "case %zu is %s, not %s", i, got,
                   cases[i].want);
    }
}

TEST(a_short_run_says_nothing_of_what_comes_later)
{
    g_auto(Two) late = two_results(0, 64);
    late.new->iterations = 5000;
    CHECK_STR(judged(&late, "heap"), "regressed");
    Fit *onset = &made_metric(late.new, "heap", GROWTH_LEAK, 64, 64)->fit;
    onset->shape = SHAPE_LATE_ONSET;
    onset->settled_at = 1000;
    CHECK_STR(judged(&late, "heap"), "inconclusive");

    g_auto(Two) stairs = two_results(8, 0);
    Fit *fit = &made_metric(stairs.old, "heap", GROWTH_LEAK, 7, 9)->fit;
    fit->shape = SHAPE_STAIRS;
    fit->steady_rate = 0;
    CHECK_STR(judged(&stairs, "heap"), "fixed");
    stairs.old->iterations = 5000;
    CHECK_STR(judged(&stairs, "heap"), "inconclusive");
}

TEST(a_doubling_container_seen_over_different_lengths_is_unchanged)
{
    g_auto(Two) two = two_results(16, 0);
    Fit *doubling = &made_metric(two.new, "heap", GROWTH_LEAK, 76, 150)->fit;
    doubling->shape = SHAPE_DOUBLING;
    doubling->steady_rate = 16;
    CHECK_STR(judged(&two, "heap"), "regressed");
    two.new->iterations++;
    CHECK_STR(judged(&two, "heap"), "unchanged");
    doubling->steady_rate = 32;
    CHECK_STR(judged(&two, "heap"), "regressed");
    doubling->steady_rate = 0;
    made_metric(two.old, "heap", GROWTH_ONE_TIME, 0, 0);
    CHECK_STR(judged(&two, "heap"), "inconclusive");
    two.old->stop_reason = STOP_DECIDED;
    CHECK_STR(judged(&two, "heap"), "regressed");
}

TEST(a_new_failure_is_a_regression_and_never_a_fix)
{
    for (Phase phase = PHASE_SETUP; phase <= PHASE_TEARDOWN; phase++) {
        g_auto(Two) two = two_results(64, 0);
        made_failure(two.new, VERDICT_CRASH, phase);
        CHECK_STR(judged(&two, NULL), "regressed");
        CHECK_STR(judged(&two, "heap"), "inconclusive");
    }
}

TEST(a_known_crash_hides_neither_a_leak_nor_another_failure)
{
    g_auto(Two) two = two_results(0, 64);
    made_failure(two.old, VERDICT_CRASH, PHASE_EXIT);
    made_failure(two.new, VERDICT_CRASH, PHASE_TEARDOWN);
    CHECK_STR(judged(&two, NULL), "unchanged");
    CHECK_STR(judged(&two, "heap"), "regressed");
    two.new->failure->phase = PHASE_LOOP;
    CHECK_STR(judged(&two, NULL), "regressed");
    two.new->failure->phase = PHASE_EXIT;
    two.old->safe_cases = g_strsplit("a b", " ", -1);
    two.new->unsafe_cases = g_strsplit("c b", " ", -1);
    CHECK_STR(judged(&two, NULL), "regressed");
}

TEST(a_crash_can_be_fixed_while_the_leak_remains)
{
    g_auto(Two) two = two_results(64, 64);
    made_failure(two.old, VERDICT_CRASH, PHASE_LOOP);
    CHECK_STR(judged(&two, NULL), "fixed");
    CHECK_STR(judged(&two, "heap"), "unchanged");
    g_ptr_array_set_size(two.old->metrics, 0);
    CHECK_STR(judged(&two, "heap"), "added");
}

TEST(unsupported_is_absent)
{
    g_auto(Two) lost = two_results(64, 0);
    made_unsupported(lost.new);
    CHECK_STR(judged(&lost, "heap"), "removed");
    made_unsupported(lost.old);
    CHECK_STR(judged(&lost, NULL), "unchanged");

    g_auto(Two) gained = two_results(0, 64);
    made_unsupported(gained.old);
    CHECK_STR(judged(&gained, "heap"), "added");
    made_failure(gained.new, VERDICT_TIMEOUT, PHASE_LOOP);
    CHECK_STR(judged(&gained, NULL), "regressed");
}

TEST(a_metric_on_one_side_is_added_or_removed)
{
    g_auto(Two) two = two_results(0, 0);
    made_metric(two.old, "device", GROWTH_LEAK, 4096, 4096);
    made_metric(two.new, "fds", GROWTH_LEAK, 1, 1);
    CHECK_STR(judged(&two, "device"), "removed");
    CHECK_STR(judged(&two, "fds"), "added");
}

TEST(one_leak_is_one_change)
{
    g_auto(Two) two = two_results(0, 4096);
    made_metric(two.old, "rss", GROWTH_FLAT, 0, 0);
    made_metric(two.new, "rss", GROWTH_LEAK, 4096, 4096)->explained_by = g_strdup("heap");
    made_metric(two.old, "disk", GROWTH_FLAT, 0, 0)->informational = true;
    made_metric(two.new, "disk", GROWTH_LEAK, 99, 99)->informational = true;
    CHECK_STR(judged(&two, "heap"), "regressed");
    CHECK_STR(judged(&two, "rss"), "nothing");
    CHECK_STR(judged(&two, "disk"), "nothing");
}

TEST(losing_its_explanation_is_no_regression)
{
    g_auto(Two) two = two_results(4096, 4096);
    made_metric(two.old, "rss", GROWTH_LEAK, 2000, 3000)->explained_by = g_strdup("heap");
    made_metric(two.new, "rss", GROWTH_LEAK, 2900, 5000);
    CHECK_STR(judged(&two, "rss"), "unchanged");
    made_metric(two.new, "rss", GROWTH_LEAK, 4000, 5000);
    CHECK_STR(judged(&two, "rss"), "nothing");
    made_metric(two.new, "rss", GROWTH_LEAK, 40000, 50000);
    CHECK_STR(judged(&two, "rss"), "regressed");
}

static MetricChange heap_change(const Two *two)
{
    MetricChange change = {0};
    CHECK(change_judge(entry_at(two->run, 0), entry_at(two->run, 1), "heap", &change));
    return change;
}

TEST(only_large_changes_of_one_time_cost_are_shown)
{
    g_auto(Two) two = two_results(0, 0);
    Fit *before = &made_metric(two.old, "heap", GROWTH_ONE_TIME, 0, 0)->fit;
    Fit *after = &made_metric(two.new, "heap", GROWTH_ONE_TIME, 0, 0)->fit;
    before->one_time = 100e6;
    after->one_time = 110e6;
    CHECK(!heap_change(&two).one_time_changed);
    after->one_time = 236e6;
    CHECK_STR(change_names[heap_change(&two).kind], "unchanged");
    CHECK(heap_change(&two).one_time_changed);
    CHECK(!heap_change(&two).setup_changed);
    two.old->phases = (Phases){1e6, 1e6, 0};
    two.new->phases = (Phases){50e6, 1e6, 0};
    CHECK(heap_change(&two).setup_changed);

    before->one_time = -50e6;
    after->one_time = 0;
    CHECK(!heap_change(&two).one_time_changed);
}

TEST(a_known_failure_hides_no_other)
{
    g_auto(Two) two = two_results(0, 0);
    made_failure(two.old, VERDICT_ERROR, PHASE_LOOP);
    made_failure(two.new, VERDICT_ERROR, PHASE_LOOP);
    two.old->failure->call = g_strdup("clFinish");
    CHECK_STR(judged(&two, NULL), "unchanged");
    two.new->failure->call = g_strdup("clCreateBuffer");
    CHECK_STR(judged(&two, NULL), "regressed");
}

TEST(a_drivers_large_leak_hides_no_new_one_of_a_watched_application)
{
    g_auto(Two) two = two_results(4096, 4208);
    two.new->kind = RESULT_PROGRAM;
    made_metric(two.old, "heap_application", GROWTH_FLAT, 0, 0);
    made_metric(two.new, "heap_application", GROWTH_LEAK, 112, 112)->explained_by =
        g_strdup("heap");
    CHECK_STR(judged(&two, "heap"), "unchanged");
    CHECK_STR(judged(&two, "heap_application"), "regressed");
}

TEST(a_steady_rate_that_rose_is_a_regression_inside_the_bounds_of_a_doubling_container)
{
    static const struct {
        double steady;
        ChangeKind kind;
    } cases[] = {{144, CHANGE_REGRESSED}, {16, CHANGE_UNCHANGED}, {23.7, CHANGE_UNCHANGED}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) old = made_simple_run("1", 1, 0), new = made_simple_run("2", 2, 0);
        made_metric(old->results->pdata[0], "heap", GROWTH_LEAK, 120, 480)->fit.steady_rate = 16;
        made_metric(new->results->pdata[0], "heap", GROWTH_LEAK, 200, 560)->fit.steady_rate =
            cases[i].steady;
        MetricChange change;
        CHECK(change_judge(entry_at(old, 0), entry_at(new, 0), "heap", &change));
        CHECK_INT(change.kind, cases[i].kind);
    }
}
