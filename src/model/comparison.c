#include "model/comparison.h"

#include <math.h>

static const Field flake_fields[] = {
    {FIELD("verdict", WORD, Flake, verdict), .presence = PRESENCE_REQUIRED, .words = verdict_names},
    {FIELD("call", TEXT, Flake, call)},
    {FIELD("failures", COUNT, Flake, failures), .presence = PRESENCE_REQUIRED},
    {FIELD("nights", COUNT, Flake, nights), .presence = PRESENCE_REQUIRED},
    {FIELD("accepted", FLAG, Flake, accepted), .presence = PRESENCE_REQUIRED},
    {0},
};
DEFINE_SCHEMA(Flake, flake, 0);

static const Field scenario_baseline_fields[] = {
    {FIELD("accepted", TEXT, ScenarioBaseline, accepted)},
    {FIELD("note", TEXT, ScenarioBaseline, note)},
    {FIELD("until", TEXT, ScenarioBaseline, until)},
    {FIELD("flaky", POINTER, ScenarioBaseline, flake), .schema = &flake_schema},
    {0},
};
const Schema scenario_baseline_schema = {.fields = scenario_baseline_fields};

static void scenario_free(ScenarioBaseline *scenario)
{
    g_array_unref(scenario->metrics);
    g_array_unref(scenario->open);
    g_array_unref(scenario->before);
    schema_free(&scenario_baseline_schema, scenario);
}

static void device_baseline_free(DeviceBaseline *device)
{
    g_ptr_array_unref(device->scenarios);
    g_free(device);
}

Baseline *baseline_new(void)
{
    Baseline *baseline = g_new0(Baseline, 1);
    baseline->devices = g_ptr_array_new_with_free_func((GDestroyNotify)device_baseline_free);
    baseline->runs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)run_free);
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    if (!baseline)
        return;
    g_ptr_array_unref(baseline->devices);
    g_free(baseline->dir);
    g_hash_table_unref(baseline->runs);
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
    if (entry.result)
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

const char *const change_names[CHANGE_KINDS] = {
    "regressed", "removed", "fixed", "improved", "inconclusive", "known", "added", "unchanged",
};

void comparison_sentences_clear(ComparisonSentences *sentences)
{
    g_strfreev(sentences->warnings);
    g_strfreev(sentences->lost);
}

static void device_comparison_free(DeviceComparison *device)
{
    g_ptr_array_unref(device->scenarios);
    g_free(device);
}

Comparison *comparison_new(void)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        g_ptr_array_new_with_free_func((GDestroyNotify)device_comparison_free),
        g_ptr_array_new(),
        g_array_new(FALSE, FALSE, sizeof(ComparisonWarning)),
        g_array_new(FALSE, FALSE, sizeof(ComparisonWarning)),
        g_array_new(FALSE, FALSE, sizeof(Episode)),
        g_ptr_array_new_with_free_func((GDestroyNotify)cause_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)cause_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)baseline_free),
        NAN,
    };
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->devices);
    g_ptr_array_unref(comparison->scenarios);
    g_array_unref(comparison->warnings);
    g_array_unref(comparison->lost);
    g_array_unref(comparison->episodes);
    g_ptr_array_unref(comparison->came);
    g_ptr_array_unref(comparison->went);
    g_ptr_array_unref(comparison->baselines);
    g_free(comparison);
}

guint comparison_count(const Comparison *comparison, ChangeKind kind)
{
    guint count = 0;
    for (guint i = 0; i < comparison->scenarios->len; i++)
        count += scenario_kind(comparison->scenarios->pdata[i]) == kind;
    return count;
}

GPtrArray *changes_in(const GPtrArray *scenarios)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint s = 0; s < scenarios->len; s++) {
        const GArray *changes = ((const ScenarioComparison *)scenarios->pdata[s])->changes;
        for (guint i = 0; i < changes->len; i++)
            g_ptr_array_add(all, &g_array_index(changes, MetricChange, i));
    }
    return all;
}

const MetricChange *comparison_largest_cost_change(const Comparison *comparison)
{
    g_autoptr(GPtrArray) changes = changes_in(comparison->scenarios);
    const MetricChange *largest = NULL;
    double most = 0;
    for (guint i = 0; i < changes->len; i++) {
        const MetricChange *change = changes->pdata[i];
        const double size = fabs(footprint_of(change->new, change->metric) -
                                 footprint_of(change->old, change->metric));
        if (size > most && metric_of(change->new, change->metric)->unit == UNIT_BYTES &&
            (change->one_time_changed || change->setup_changed || change->why == WHY_FOOTPRINT)) {
            largest = change;
            most = size;
        }
    }
    return largest;
}

const Result *scenario_result(const ScenarioComparison *scenario)
{
    return scenario->new.result ? scenario->new.result : baseline_ending(scenario->baseline).result;
}

ChangeKind scenario_kind(const ScenarioComparison *scenario)
{
    ChangeKind kind = scenario->changes->len > 0 ? CHANGE_UNCHANGED : CHANGE_INCONCLUSIVE;
    for (guint i = 0; i < scenario->changes->len; i++)
        kind = MIN(kind, g_array_index(scenario->changes, MetricChange, i).kind);
    return kind;
}

MetricChange *scenario_change(const ScenarioComparison *scenario, const char *metric)
{
    for (guint i = 0; i < scenario->changes->len; i++)
        if (g_strcmp0(g_array_index(scenario->changes, MetricChange, i).metric, metric) == 0)
            return &g_array_index(scenario->changes, MetricChange, i);
    return NULL;
}
