#include "analysis/compare/compare.h"

static const char *call_of(const Result *result)
{
    return result->failure ? failure_call(result->failure) : NULL;
}

bool flake_is_like(const Flake *flake, const Result *result)
{
    return flake && flake->verdict == result->verdict &&
           !texts_differ(flake->call, call_of(result));
}

/* A failure that the baseline has was no news before it proved flaky, and is none now. */
static void begin_flake(ScenarioBaseline *baseline, RunResult failed)
{
    MetricChange change;
    const bool known =
        baseline_judge(baseline, failed, NULL, &change) && change.kind == CHANGE_UNCHANGED;
    flake_free(baseline->flake);
    baseline->flake = flake_new();
    *baseline->flake =
        (Flake){failed.result->verdict, g_strdup(call_of(failed.result)), .accepted = known};
}

/* Counts the night towards the scenario's flake, which it may be the first to show, and gives the
 * scenario the change that follows. `second` is empty where it was measured once. */
static void flake_follow(ScenarioComparison *scenario, RunResult second)
{
    ScenarioBaseline *baseline = scenario->baseline;
    const bool first_failed = leaks_or_fails(scenario->new, NULL);
    const bool second_failed = leaks_or_fails(second, NULL);
    const RunResult failed = first_failed ? scenario->new : second_failed ? second : (RunResult){0};
    if (scenario->new.result->verdict == VERDICT_UNSUPPORTED)
        return;
    if (failed.result && !flake_is_like(baseline->flake, failed.result)) {
        if (!second.result || first_failed == second_failed)
            return;
        begin_flake(baseline, failed);
    }
    Flake *flake = baseline->flake;
    if (!flake)
        return;
    flake->failures += failed.result != NULL;
    flake->nights++;
    baselines_remove(baseline->open, NULL);
    const ChangeKind kind = failed.result && !flake->accepted ? CHANGE_REGRESSED : CHANGE_UNCHANGED;
    scenario_set_change(
        scenario, change_new(kind, WHY_FLAKY, NULL, baseline_ending(baseline), scenario->new));
}

static void leave_out_unasked(Comparison *comparison, DeviceComparison *device)
{
    for (guint i = device->scenarios->len; i-- > 0;) {
        ScenarioComparison *scenario = device->scenarios->pdata[i];
        if (scenario->new.result)
            continue;
        if (scenario->baseline->open->len > 0)
            warnings_add(comparison->warnings, WARNING_OPEN_NOT_RUN,
                         scenario_result(scenario)->scenario, NULL);
        g_ptr_array_remove(comparison->scenarios, scenario);
        g_ptr_array_remove_index(device->scenarios, i);
    }
}

static void note_loss(GArray *lost, const MetricChange *change)
{
    const Result *result = change->new.result;
    if (change->kind != CHANGE_REMOVED)
        return;
    if (result->verdict == VERDICT_UNSUPPORTED)
        warnings_add(lost, WARNING_LOST_SCENARIO, result->scenario, result);
    else
        warnings_add(lost, WARNING_LOST_METRIC, change->metric, result);
}

/* A leak that nobody has seen must not join the baseline in silence, even if it is an old one. */
static void make_news(MetricChange *change)
{
    if (!change_is_first_sight(change))
        return;
    change->kind = CHANGE_REGRESSED;
    change->why = WHY_FIRST_SIGHT;
}

Comparison *night_compare(Baseline *baseline, const Run *night)
{
    Comparison *comparison = comparison_new();
    accept_expire(baseline, night->started, comparison->warnings);
    compare_devices(comparison, baseline, (RunSelection){night, NULL}, PAIR_SAME_DEVICE);
    for (guint d = 0; d < comparison->devices->len; d++) {
        DeviceComparison *device = comparison->devices->pdata[d];
        if (!device->new.result) {
            warnings_add(comparison->lost, WARNING_LOST_DEVICE, NULL, device->old.result);
            continue;
        }
        leave_out_unasked(comparison, device);
        g_autoptr(GPtrArray) changes = changes_in(device->scenarios);
        for (guint i = 0; i < changes->len; i++) {
            note_loss(comparison->lost, changes->pdata[i]);
            make_news(changes->pdata[i]);
        }
    }
    warn_of_differences(comparison);
    return comparison;
}

static bool is_open(const MetricChange *change)
{
    return baselines_get(change->scenario->baseline->open, change->metric).result != NULL;
}

static bool needs_confirming(const MetricChange *change)
{
    if (change->why == WHY_FLAKY)
        return false;
    return change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED ||
           (change->kind == CHANGE_REGRESSED && !is_open(change));
}

static ChangeKind kind_against(const ScenarioBaseline *baseline, RunResult entry,
                               const char *metric)
{
    MetricChange change;
    if (!baseline_judge(baseline, entry, metric, &change))
        return CHANGE_UNCHANGED;
    make_news(&change);
    return change.kind;
}

/* Whether this result shows that an open regression is over. Not seeing it is not enough. */
static bool ends_regression(const ScenarioBaseline *baseline, const MetricBaseline *open,
                            RunResult entry)
{
    if (!entry.result || kind_against(baseline, entry, open->metric) == CHANGE_REGRESSED)
        return false;
    if (!open->metric)
        return true;
    const Metric *then = metric_of(open->entry, open->metric);
    const Metric *now = metric_of(entry, open->metric);
    MetricChange since;
    if (!now || !change_judge(open->entry, entry, open->metric, &since))
        return now != NULL; /* it only follows another metric now */
    return since.kind == CHANGE_FIXED || since.kind == CHANGE_IMPROVED ||
           change_new_cause(entry, open->entry, open->metric) || /* that cause has gone */
           (since.kind == CHANGE_UNCHANGED &&
            (!metric_counts(now) || now->fit.rate_high < then->fit.rate_low));
}

/* A scenario or metric that tonight lacks is neither fixed nor measured again. */
static bool is_lost(const ScenarioComparison *scenario, const char *metric)
{
    const MetricChange *change = scenario_change(scenario, metric);
    return (change && change->kind == CHANGE_REMOVED) ||
           (scenario_kind(scenario) == CHANGE_REMOVED &&
            scenario->new.result->verdict == VERDICT_UNSUPPORTED);
}

static bool is_in_doubt(const ScenarioComparison *scenario)
{
    for (guint i = 0; i < scenario->changes->len; i++)
        if (needs_confirming(&g_array_index(scenario->changes, MetricChange, i)))
            return true;
    for (guint i = 0; i < scenario->baseline->open->len; i++) {
        const MetricBaseline *open = &g_array_index(scenario->baseline->open, MetricBaseline, i);
        if (!is_lost(scenario, open->metric) &&
            ends_regression(scenario->baseline, open, scenario->new))
            return true;
    }
    return false;
}

GHashTable *night_doubts(const Comparison *comparison)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) scenarios = scenarios_on_both_sides(comparison);
    for (guint i = 0; i < scenarios->len; i++)
        if (is_in_doubt(scenarios->pdata[i]))
            g_hash_table_add(names, scenario_result(scenarios->pdata[i])->scenario);
    return names;
}

static void confirm(MetricChange *change, RunResult second, double footprint_limit)
{
    if (change->why == WHY_FOOTPRINT
            ? change_footprint_grew(change->old, second, change->metric, footprint_limit)
        : change->why == WHY_FIRST_SIGHT ? leaks_or_fails(second, change->metric)
                                         : baseline_confirms(change, second))
        return;
    change->why =
        change->kind == CHANGE_REGRESSED ? WHY_REGRESSION_UNCONFIRMED : WHY_IMPROVEMENT_UNCONFIRMED;
    change->kind = CHANGE_INCONCLUSIVE;
}

/* Adds to `endings` a change for each regression that is over, and forgets that regression. */
static void review_open(ScenarioComparison *scenario, RunResult second, GArray *endings)
{
    GArray *open = scenario->baseline->open;
    for (guint i = open->len; i-- > 0;) {
        const MetricBaseline start = g_array_index(open, MetricBaseline, i);
        if (is_lost(scenario, start.metric))
            continue;
        const bool gone = ends_regression(scenario->baseline, &start, scenario->new);
        const MetricChange *tonight = scenario_change(scenario, start.metric);
        if (gone && (scenario->new.result->verdict == VERDICT_UNSUPPORTED ||
                     ends_regression(scenario->baseline, &start, second))) {
            const ChangeKind kind =
                leaks_or_fails(scenario->new, start.metric) ? CHANGE_IMPROVED : CHANGE_FIXED;
            MetricChange ending =
                change_new(kind, WHY_REGRESSION_OVER, start.metric, start.entry, scenario->new);
            ending.scenario = scenario;
            g_array_append_val(endings, ending);
            g_array_remove_index(open, i);
        } else if (!tonight || tonight->kind != CHANGE_REGRESSED) {
            const RunResult old = baselines_get(scenario->baseline->metrics, start.metric);
            scenario_set_change(scenario, change_new(CHANGE_REGRESSED, WHY_STILL_OPEN, start.metric,
                                                     old, start.entry));
        }
    }
}

static void settle_scenario(ScenarioComparison *scenario, RunResult second, double footprint_limit,
                            GArray *endings)
{
    flake_follow(scenario, second);
    for (guint i = 0; i < scenario->changes->len; i++) {
        MetricChange *change = &g_array_index(scenario->changes, MetricChange, i);
        if (needs_confirming(change))
            confirm(change, second, footprint_limit);
    }
    review_open(scenario, second, endings);
    for (guint i = 0; i < scenario->changes->len; i++) {
        const MetricChange *change = &g_array_index(scenario->changes, MetricChange, i);
        /* A flake and a footprint are judged afresh each night, so neither stays open. */
        if (change->kind == CHANGE_REGRESSED && !is_open(change) && change->why != WHY_FLAKY &&
            change->why != WHY_FOOTPRINT)
            baselines_set(scenario->baseline->open, change->metric, scenario->new);
    }
}

/* Going back to the baseline is shown as a fix, but only after the baseline has moved: a result
 * that is better than the regression may still be a little worse than the baseline. */
static void show_ending(const MetricChange *ending)
{
    const Metric *metric = metric_of(ending->new, ending->metric);
    if (ending->new.result->verdict != VERDICT_UNSUPPORTED && (!metric || metric_counts(metric)))
        scenario_set_change(ending->scenario, *ending);
}

void night_settle(Baseline *baseline, Comparison *comparison, const Run *again)
{
    g_autoptr(GPtrArray) scenarios = scenarios_on_both_sides(comparison);
    g_autoptr(GArray) endings = g_array_new(FALSE, FALSE, sizeof(MetricChange));
    for (guint i = 0; i < scenarios->len; i++) {
        ScenarioComparison *scenario = scenarios->pdata[i];
        settle_scenario(scenario, pair_measured_again(again, scenario->new),
                        comparison->footprint_limit, endings);
    }
    baseline_follow(baseline, comparison);
    for (guint i = 0; i < endings->len; i++)
        show_ending(&g_array_index(endings, MetricChange, i));
}

void night_mark_finds(Comparison *comparison, char *const *names, ChangeKind kind)
{
    g_autoptr(GPtrArray) changes = changes_in(comparison->scenarios);
    for (guint i = 0; i < changes->len; i++) {
        MetricChange *change = changes->pdata[i];
        if (change->kind == CHANGE_ADDED && leaks_or_fails(change->new, change->metric) &&
            texts_contain(names, change->new.result->scenario)) {
            change->kind = kind;
            change->why = WHY_FOUND;
        }
    }
}
