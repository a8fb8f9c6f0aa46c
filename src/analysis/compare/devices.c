#include "analysis/compare/compare.h"

static void scenario_free(ScenarioComparison *scenario)
{
    g_array_unref(scenario->changes);
    g_free(scenario);
}

bool baseline_judge(const ScenarioBaseline *baseline, RunResult new, const char *metric,
                    MetricChange *change)
{
    const RunResult old = baselines_get(baseline->metrics, metric);
    return change_judge(old.result ? old : baseline_ending(baseline), new, metric, change);
}

bool baseline_confirms(const ScenarioBaseline *baseline, const MetricChange *change,
                       RunResult second)
{
    MetricChange again;
    return second.result && baseline_judge(baseline, second, change->metric, &again) &&
           change_rates_agree(change, second) &&
           (again.kind == change->kind ||
            (again.kind == CHANGE_FIXED && change->kind == CHANGE_IMPROVED));
}

static void add_change(ScenarioComparison *scenario, const char *metric)
{
    MetricChange change;
    if (baseline_judge(scenario->baseline, scenario->new, metric, &change))
        g_array_append_val(scenario->changes, change);
}

static void judge_scenario(ScenarioComparison *scenario)
{
    MetricChange whole;
    if (change_of_presence(scenario->baseline ? baseline_ending(scenario->baseline)
                                              : (RunResult){0},
                           scenario->new, &whole)) {
        g_array_append_val(scenario->changes, whole);
        return;
    }
    const GArray *known = scenario->baseline->metrics;
    for (guint i = 0; i < known->len; i++)
        add_change(scenario, g_array_index(known, MetricBaseline, i).metric);
    for (guint i = 0; i < scenario->new.result->metrics->len; i++) {
        const Metric *metric = scenario->new.result->metrics->pdata[i];
        if (!baselines_get(known, metric->name).result)
            add_change(scenario, metric->name);
    }
}

static void add_scenario(DeviceComparison *device, ScenarioBaseline *baseline, RunResult new)
{
    ScenarioComparison *scenario = g_new(ScenarioComparison, 1);
    *scenario =
        (ScenarioComparison){baseline, new, g_array_new(FALSE, FALSE, sizeof(MetricChange))};
    judge_scenario(scenario);
    g_ptr_array_add(device->scenarios, scenario);
}

/* Removes the ScenarioBaseline that this result continues from `waiting`, and returns it. */
static ScenarioBaseline *take_scenario(GPtrArray *waiting, const Result *result, bool alone)
{
    for (guint i = 0; i < waiting->len; i++) {
        const Result *old = baseline_ending(waiting->pdata[i]).result;
        if (same_scenario(old, result) || (alone && pair_by_position(old, result)))
            return g_ptr_array_remove_index(waiting, i);
    }
    return NULL;
}

static DeviceComparison *compare_device(DeviceBaseline *baseline, RunResult new, PairRule rule)
{
    DeviceComparison *device = g_new(DeviceComparison, 1);
    *device = (DeviceComparison){baseline, baseline ? baseline->latest : (RunResult){0}, new,
                                 g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free)};
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    if (baseline)
        g_ptr_array_extend(waiting, baseline->scenarios, NULL, NULL);

    const guint count = new.run ? new.run->results->len : 0;
    const bool alone = rule == PAIR_FREELY && waiting->len == 1 && count == 1;
    for (guint i = 0; i < count; i++) {
        const Result *result = new.run->results->pdata[i];
        if (same_device(result, new.result))
            add_scenario(device, take_scenario(waiting, result, alone),
                         (RunResult){new.run, result});
    }
    for (guint i = 0; i < waiting->len; i++)
        add_scenario(device, waiting->pdata[i], (RunResult){0});
    return device;
}

GPtrArray *compare_devices(const Baseline *baseline, RunSelection selection, PairRule rule)
{
    const GPtrArray *known = baseline->devices;
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(RunResult));
    for (guint i = 0; i < known->len; i++)
        g_array_append_val(old, ((const DeviceBaseline *)known->pdata[i])->latest);
    g_autoptr(GArray) new = selection_devices(selection);
    g_autofree int *partners = pair_devices(old, new, rule);

    GPtrArray *devices = g_ptr_array_new_with_free_func((GDestroyNotify)device_comparison_free);
    g_autofree bool *seen = g_new0(bool, known->len + 1);
    for (guint i = 0; i < new->len; i++) {
        DeviceBaseline *partner = partners[i] == UNPAIRED ? NULL : known->pdata[partners[i]];
        if (partner)
            seen[partners[i]] = true;
        g_ptr_array_add(devices, compare_device(partner, g_array_index(new, RunResult, i), rule));
    }
    for (guint i = 0; i < known->len; i++)
        if (!seen[i])
            g_ptr_array_add(devices, compare_device(known->pdata[i], (RunResult){0}, rule));
    return devices;
}

/* A metric with nothing to report may still know more than its baseline. */
static void follow_metric(const ScenarioComparison *scenario, const char *metric)
{
    const RunResult old = baselines_get(scenario->baseline->metrics, metric);
    const MetricChange silent = {CHANGE_UNCHANGED, .metric = metric, .old = old,
                                 .new = scenario->new};
    const MetricChange *change = scenario_change(scenario, metric);
    if (old.result ? change_moves_baseline(change ? change : &silent)
                   : !change || change->kind != CHANGE_REGRESSED)
        baselines_set(scenario->baseline->metrics, metric, scenario->new);
}

static void follow_scenario(DeviceBaseline *baseline, ScenarioComparison *scenario)
{
    if (!scenario->baseline) {
        scenario->baseline = baseline_add_scenario(baseline, scenario->new);
    } else if (baseline_ending(scenario->baseline).result->verdict == VERDICT_UNSUPPORTED) {
        if (scenario_kind(scenario) == CHANGE_ADDED)
            baseline_reset(scenario->baseline, scenario->new);
    } else {
        follow_metric(scenario, NULL);
        for (guint i = 0; i < scenario->new.result->metrics->len; i++)
            follow_metric(scenario,
                          ((const Metric *)scenario->new.result->metrics->pdata[i])->name);
    }
}

void baseline_follow(Baseline *baseline, DeviceComparison *device)
{
    if (!device->new.result)
        return;
    if (!device->baseline)
        device->baseline = baseline_add_device(baseline, device->new);
    device->baseline->latest = device->new;
    for (guint i = 0; i < device->scenarios->len; i++) {
        ScenarioComparison *scenario = device->scenarios->pdata[i];
        if (scenario->new.result)
            follow_scenario(device->baseline, scenario);
    }
}

void scenario_set_change(ScenarioComparison *scenario, MetricChange change)
{
    MetricChange *present = scenario_change(scenario, change.metric);
    if (present)
        *present = change;
    else
        g_array_append_val(scenario->changes, change);
}

void comparison_limit_footprint(Comparison *comparison, double percent)
{
    comparison->footprint_limit = percent;
    g_autoptr(GPtrArray) scenarios = comparison_scenarios(comparison);
    for (guint s = 0; s < scenarios->len; s++) {
        const GArray *changes = ((const ScenarioComparison *)scenarios->pdata[s])->changes;
        for (guint i = 0; i < changes->len; i++) {
            MetricChange *change = &g_array_index(changes, MetricChange, i);
            if (change->kind != CHANGE_REGRESSED &&
                change_footprint_grew(change->old, change->new, change->metric, percent)) {
                change->kind = CHANGE_REGRESSED;
                change->why = WHY_FOOTPRINT;
            }
        }
    }
}
