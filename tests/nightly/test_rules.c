#include "analysis/compare/compare.h"
#include "support/check.h"
#include "support/runs.h"

#include <math.h>

typedef struct {
    Baseline *baseline;
    GPtrArray *runs;
} Lab;

static Lab lab_begin(void)
{
    return (Lab){baseline_new(), g_ptr_array_new_with_free_func((GDestroyNotify)run_free)};
}

static void lab_clear(Lab *lab)
{
    baseline_free(lab->baseline);
    g_ptr_array_unref(lab->runs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lab, lab_clear)

/* Takes both runs; without `again` the second measurement agrees. Returns the night's most pressing
 * change, or "lost". */
static const char *pass_night(Lab *lab, Run *run, Run *again)
{
    g_autoptr(Run) second = again;
    g_ptr_array_add(lab->runs, run);
    g_autoptr(Comparison) comparison = night_compare(lab->baseline, run);
    g_autoptr(GHashTable) doubts = night_doubts(comparison);
    night_settle(lab->baseline, comparison,
                 g_hash_table_size(doubts) == 0 ? NULL
                 : second                       ? second
                                                : run);
    ChangeKind kind = CHANGE_REGRESSED;
    while (kind < CHANGE_UNCHANGED && comparison_count(comparison, kind) == 0)
        kind++;
    return comparison->lost->len > 0 ? "lost" : change_names[kind];
}

static Run *leaking(double rate)
{
    return made_simple_run("1", 1, rate);
}

static Run *bounded(Growth verdict, double low, double high)
{
    Run *run = leaking(0);
    made_metric(run->results->pdata[0], "heap", verdict, low, high);
    return run;
}

static Run *crashing(double rate, Phase phase)
{
    Run *run = leaking(rate);
    made_failure(run->results->pdata[0], VERDICT_CRASH, phase);
    return run;
}

static Run *with_fds(double heap, double fds)
{
    Run *run = leaking(heap);
    made_metric(run->results->pdata[0], "fds", fds > 0 ? GROWTH_LEAK : GROWTH_FLAT, fds, fds);
    return run;
}

static void accept_latest(Lab *lab, const char *scenario)
{
    g_auto(GStrv) patterns = scenario ? g_strsplit(scenario, " ", -1) : NULL;
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GArray) retired = g_array_new(FALSE, FALSE, sizeof(RunResult));
    Acceptance acceptance = {patterns, NULL, NULL, NULL, "now", taken, retired, false};
    for (guint i = lab->runs->len; i-- > 0 && accept_wants_more(lab->baseline, &acceptance);)
        accept_night(lab->baseline, lab->runs->pdata[i], &acceptance);
    CHECK_STR(accept_unmatched(&acceptance), NULL);
}

#define NIGHT(run, want) CHECK_STR(pass_night(&lab, run, NULL), want)

TEST(a_regression_stays_red_until_it_is_fixed_or_accepted)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(64), "added");
    NIGHT(leaking(64), "unchanged");
    NIGHT(leaking(96), "regressed");
    NIGHT(leaking(96), "regressed");
    NIGHT(leaking(64), "improved");
    NIGHT(leaking(64), "unchanged");
    NIGHT(leaking(96), "regressed");
    accept_latest(&lab, "buf*");
    NIGHT(leaking(96), "unchanged");
    NIGHT(leaking(128), "regressed");
}

TEST(a_fix_moves_the_baseline_so_that_the_return_is_news)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(64), "added");
    NIGHT(leaking(0), "fixed");
    NIGHT(leaking(0), "unchanged");
    NIGHT(leaking(64), "regressed");
    NIGHT(leaking(0), "fixed");
}

TEST(small_increases_add_up)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(100), "added");
    NIGHT(leaking(104), "unchanged");
    NIGHT(leaking(108), "unchanged");
    NIGHT(leaking(112), "regressed");
    NIGHT(leaking(108), "improved");
    NIGHT(leaking(112), "regressed");
}

TEST(the_fix_of_one_metric_does_not_take_another_along)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(with_fds(100, 1), "added");
    NIGHT(with_fds(108, 0), "fixed");
    NIGHT(with_fds(112, 0), "regressed");
    NIGHT(with_fds(100, 0), "improved");
    NIGHT(with_fds(100, 1), "regressed");
}

TEST(an_inconclusive_night_neither_blunts_the_baseline_nor_turns_it_green)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(0), "added");
    NIGHT(bounded(GROWTH_INCONCLUSIVE, 0, 900), "inconclusive");
    NIGHT(leaking(64), "regressed");
    NIGHT(bounded(GROWTH_INCONCLUSIVE, 0, 900), "regressed");
    NIGHT(bounded(GROWTH_FLAT, 0, 900), "regressed");
    accept_latest(&lab, NULL);
    NIGHT(leaking(0), "unchanged");
}

TEST(accepting_an_inconclusive_night_takes_the_open_regression)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(0), "added");
    NIGHT(leaking(64), "regressed");
    NIGHT(bounded(GROWTH_INCONCLUSIVE, 0, 900), "regressed");
    accept_latest(&lab, "buffer");
    NIGHT(leaking(64), "unchanged");
    NIGHT(leaking(96), "regressed");
}

TEST(an_inconclusive_baseline_gives_way_to_an_answer)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(bounded(GROWTH_INCONCLUSIVE, 0, 900), "added");
    NIGHT(leaking(0), "inconclusive");
    NIGHT(leaking(64), "regressed");
}

TEST(news_that_is_not_confirmed_changes_nothing)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(64), "added");
    CHECK_STR(pass_night(&lab, leaking(96), leaking(64)), "inconclusive");
    CHECK_STR(pass_night(&lab, leaking(0), leaking(64)), "inconclusive");
    NIGHT(leaking(64), "unchanged");
    NIGHT(leaking(96), "regressed");
    CHECK_STR(pass_night(&lab, leaking(64), leaking(96)), "regressed");
}

TEST(a_crash_is_a_regression_and_loses_nothing)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(64), "added");
    NIGHT(crashing(0, PHASE_SETUP), "regressed");
    accept_latest(&lab, "buffer");
    NIGHT(crashing(0, PHASE_SETUP), "inconclusive");
    NIGHT(leaking(96), "regressed");
    NIGHT(leaking(64), "improved");
    NIGHT(crashing(64, PHASE_EXIT), "regressed");
    NIGHT(leaking(64), "fixed");
}

TEST(what_the_baseline_has_and_the_night_lacks_is_lost)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(with_fds(0, 0), "added");
    NIGHT(leaking(0), "lost");
    Run *unsupported = leaking(0);
    made_unsupported(unsupported->results->pdata[0]);
    NIGHT(unsupported, "lost");
    Run *other = made_run("lab", 2);
    made_driver(other, "other", "Other", "1", "Rocket");
    made_result(other, "buffer", 0);
    NIGHT(other, "lost");
    NIGHT(with_fds(0, 0), "unchanged");
    NIGHT(leaking(0), "lost");
    accept_latest(&lab, NULL);
    NIGHT(leaking(0), "unchanged");
}

static Run *two_drivers(double first, double second)
{
    Run *run = leaking(first);
    made_driver(run, "acme-2", "Acme", "2", "Rocket");
    made_result(run, "buffer", second);
    return run;
}

TEST(a_new_driver_joins_and_only_accepting_everything_retires_it)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(0), "added");
    NIGHT(two_drivers(0, 64), "added");
    NIGHT(two_drivers(0, 64), "unchanged");
    NIGHT(two_drivers(64, 64), "regressed");
    NIGHT(leaking(0), "lost");
    accept_latest(&lab, "buffer");
    NIGHT(leaking(0), "lost");
    accept_latest(&lab, NULL);
    NIGHT(leaking(0), "unchanged");
}

static Run *two_scenarios(double buffer, double queue)
{
    Run *run = leaking(buffer);
    made_result(run, "queue", queue);
    return run;
}

TEST(a_night_of_some_scenarios_leaves_the_others_alone)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(0), "added");
    NIGHT(two_scenarios(0, 8), "added");
    NIGHT(leaking(0), "unchanged");
    NIGHT(two_scenarios(16, 16), "regressed");
    NIGHT(leaking(16), "regressed");
    accept_latest(&lab, "queue");
    NIGHT(two_scenarios(16, 16), "regressed");
    accept_latest(&lab, "buffer");
    NIGHT(two_scenarios(16, 16), "unchanged");
}

TEST(a_second_measurement_confirms_only_a_rate_that_it_shares)
{
    g_auto(Lab) lab = lab_begin();
    NIGHT(leaking(288), "added");
    CHECK_STR(pass_night(&lab, leaking(928), leaking(608)), "inconclusive");
    CHECK_STR(pass_night(&lab, leaking(64), leaking(128)), "inconclusive");
    CHECK_STR(pass_night(&lab, leaking(928), leaking(900)), "regressed");

    g_auto(Lab) clean = lab_begin();
    pass_night(&clean, leaking(0), NULL);
    CHECK_STR(pass_night(&clean, leaking(928), leaking(608)), "regressed");
}

TEST(a_leak_that_a_crash_had_hidden_is_news)
{
    for (Phase phase = PHASE_SETUP; phase <= PHASE_LOOP; phase++) {
        g_auto(Lab) lab = lab_begin();
        Run *crashed = bounded(GROWTH_INCONCLUSIVE, NAN, NAN);
        made_failure(crashed->results->pdata[0], VERDICT_CRASH, phase);
        NIGHT(crashed, "added");
        NIGHT(leaking(4096), "regressed");
        NIGHT(leaking(4096), "regressed");
        NIGHT(leaking(0), "fixed");
        NIGHT(leaking(4096), "regressed");
        accept_latest(&lab, "buffer");
        NIGHT(leaking(4096), "unchanged");
    }
}
