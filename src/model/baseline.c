#include "model/comparison.h"

static void scenario_free(ScenarioBaseline *scenario)
{
    g_array_unref(scenario->metrics);
    g_array_unref(scenario->open);
    g_free(scenario->accepted);
    g_free(scenario->note);
    g_free(scenario->until);
    g_array_unref(scenario->before);
    g_free(scenario->flake.call);
    g_free(scenario);
}

static void device_baseline_free(DeviceBaseline *device)
{
    g_ptr_array_unref(device->scenarios);
    g_free(device);
}

Baseline *baseline_new(void)
{
    Baseline *baseline = g_new(Baseline, 1);
    baseline->devices = g_ptr_array_new_with_free_func((GDestroyNotify)device_baseline_free);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    if (!baseline)
        return;
    g_ptr_array_unref(baseline->devices);
    g_free(baseline);
}

DeviceBaseline *baseline_add_device(Baseline *baseline, RunResult latest)
{
    DeviceBaseline *device = g_new(DeviceBaseline, 1);
    *device =
        (DeviceBaseline){latest, g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free)};
    g_ptr_array_add(baseline->devices, device);
    return device;
}

ScenarioBaseline *baseline_add_scenario(DeviceBaseline *device, RunResult entry)
{
    ScenarioBaseline *scenario = g_new0(ScenarioBaseline, 1);
    scenario->metrics = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    scenario->open = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    scenario->before = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    baseline_reset(scenario, entry);
    g_ptr_array_add(device->scenarios, scenario);
    return scenario;
}

void baseline_reset(ScenarioBaseline *scenario, RunResult entry)
{
    g_array_set_size(scenario->metrics, 0);
    baselines_set(scenario->metrics, NULL, entry);
    for (guint i = 0; i < entry.result->metrics->len; i++)
        baselines_set(scenario->metrics, ((const Metric *)entry.result->metrics->pdata[i])->name,
                      entry);
}

RunResult baseline_ending(const ScenarioBaseline *scenario)
{
    return g_array_index(scenario->metrics, MetricBaseline, 0).entry;
}

/* The length of the array where there is none. */
static guint index_of(const GArray *metrics, const char *metric)
{
    guint i = 0;
    while (i < metrics->len &&
           g_strcmp0(g_array_index(metrics, MetricBaseline, i).metric, metric) != 0)
        i++;
    return i;
}

RunResult baselines_get(const GArray *metrics, const char *metric)
{
    const guint i = index_of(metrics, metric);
    return i < metrics->len ? g_array_index(metrics, MetricBaseline, i).entry : (RunResult){0};
}

void baselines_set(GArray *metrics, const char *metric, RunResult entry)
{
    const guint i = index_of(metrics, metric);
    if (i == metrics->len)
        g_array_set_size(metrics, i + 1);
    g_array_index(metrics, MetricBaseline, i) = (MetricBaseline){metric, entry};
}

void baselines_remove(GArray *metrics, const char *metric)
{
    const guint i = index_of(metrics, metric);
    if (i < metrics->len)
        g_array_remove_index(metrics, i);
}
