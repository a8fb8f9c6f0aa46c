#include "analysis/compare/compare.h"

static void add_devices(Comparison *comparison, RunSelection old, RunSelection new)
{
    Baseline *baseline = baseline_new();
    g_ptr_array_add(comparison->baselines, baseline);
    g_autoptr(GPtrArray) before = compare_devices(baseline, old, PAIR_FREELY);
    for (guint i = 0; i < before->len; i++)
        baseline_follow(baseline, before->pdata[i]);
    g_ptr_array_extend_and_steal(comparison->devices, compare_devices(baseline, new, PAIR_FREELY));
}

static void add_warnings(Comparison *comparison)
{
    warn_of_differences(comparison);
    bool compared = false;
    for (guint d = 0; d < comparison->devices->len; d++) {
        const DeviceComparison *device = comparison->devices->pdata[d];
        const Result *any = device->new.result ? device->new.result : device->old.result;
        if (!(device->old.result && device->new.result) && any->driver && any->device)
            warnings_add(comparison->warnings, WARNING_NO_PARTNER, NULL, any);
        for (guint s = 0; s < device->scenarios->len; s++) {
            const ScenarioComparison *scenario = device->scenarios->pdata[s];
            compared = compared || (scenario->baseline && scenario->new.result);
        }
    }
    if (!compared)
        warnings_add(comparison->warnings, WARNING_NOTHING_COMPARED, NULL, NULL);
}

Comparison *compare_selections(RunSelection old, RunSelection new)
{
    Comparison *comparison = comparison_new();
    add_devices(comparison, old, new);
    add_warnings(comparison);
    return comparison;
}

/* A regression may show only against a driver further back: the one in between was inconclusive,
 * or the leak grew a little with each. */
static void add_regression(const GPtrArray *scenarios, const Episode *episode)
{
    for (guint i = 0; i < scenarios->len; i++) {
        ScenarioComparison *scenario = scenarios->pdata[i];
        const MetricChange *change = scenario_change(scenario, episode->metric);
        if (scenario->new.result == episode->first_bad.result &&
            !(change && change->kind == CHANGE_REGRESSED))
            scenario_set_change(scenario, change_new(CHANGE_REGRESSED, WHY_NONE, episode->metric,
                                                     episode->against, scenario->new));
    }
}

Comparison *compare_drivers(const Run *run)
{
    Comparison *comparison = comparison_new();
    for (guint i = 1; i < run->drivers->len; i++) {
        const Driver *old = run->drivers->pdata[i - 1], *new = run->drivers->pdata[i];
        add_devices(comparison, (RunSelection){run, old->label}, (RunSelection){run, new->label});
    }
    g_autoptr(History) history = history_of_drivers(run);
    g_autoptr(GPtrArray) scenarios = comparison_scenarios(comparison);
    for (guint i = 0; i < history->episodes->len; i++) {
        const Episode *episode = &g_array_index(history->episodes, Episode, i);
        g_array_append_vals(comparison->episodes, episode, 1);
        if (episode->last_good.result)
            add_regression(scenarios, episode);
    }
    add_warnings(comparison);
    return comparison;
}
