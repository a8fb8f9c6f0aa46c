/* Pairs the devices and scenarios of a run with those of a baseline, and moves that baseline. */
#include "analysis/compare/compare.h"

#include <string.h>

static bool same(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

static bool known_to_agree(const char *a, const char *b)
{
    return a && same(a, b);
}

/* Whether two results that are alone on their sides compare under any name: those of watched
 * programs and of logs, which are named after a file. */
static bool pair_by_position(const Result *a, const Result *b)
{
    return a->kind == b->kind && a->kind != RESULT_SCENARIO;
}

static const Driver *driver_of(RunResult entry)
{
    static const Driver unknown;
    const Driver *driver = run_driver(entry.run, entry.result);
    return driver ? driver : &unknown;
}

static const Device *device_of(RunResult entry)
{
    static const Device unknown;
    const Device *device = run_device(entry.run, entry.result);
    return device ? device : &unknown;
}

/* Mesa ends a device's name with the versions of LLVM and of the kernel, in brackets. */
static bool same_but_for_brackets(const char *a, const char *b)
{
    const char *bracket = a && b ? strstr(a, " (") : NULL;
    return bracket && strncmp(a, b, (size_t)(bracket - a) + 2) == 0;
}

static bool renamed(RunResult old, RunResult new)
{
    const Device *before = device_of(old), *after = device_of(new);
    if (texts_differ(before->type, after->type) || texts_differ(before->pci_id, after->pci_id) ||
        texts_differ(before->pci_address, after->pci_address))
        return false;
    /* A hosted CI job gets whichever processor is free. */
    const bool other_cpu =
        same(after->type, "cpu") && texts_differ(old.run->machine.cpu, new.run->machine.cpu);
    return other_cpu || driver_changed(old, new) ||
           same_but_for_brackets(old.result->device, new.result->device);
}

enum { SIGNS = 5, MOST_LIKENESS = (2 << SIGNS) - 1 };

/* How alike two devices are; 0 where they cannot pair. Each sign outweighs all that follow it. */
static unsigned likeness(RunResult old, RunResult new, PairRule rule)
{
    const bool same_name = same(old.result->device, new.result->device);
    if (!same(old.result->family, new.result->family) ||
        (rule == PAIR_SAME_DEVICE && !same_name && !renamed(old, new)))
        return 0;
    const bool signs[SIGNS] = {
        same(old.result->driver, new.result->driver),
        known_to_agree(driver_of(old)->given, driver_of(new)->given),
        same_name,
        known_to_agree(device_of(old)->pci_address, device_of(new)->pci_address),
        same(old.result->driver_version, new.result->driver_version),
    };
    unsigned score = 1;
    for (size_t i = 0; i < SIGNS; i++)
        score = 2 * score + signs[i];
    return score;
}

/* The most alike pair first, and equally alike devices in the order given. */
int *pair_devices(const GArray *old, const GArray *new, PairRule rule)
{
    const bool alone = rule == PAIR_FREELY && old->len == 1 && new->len == 1;
    g_autofree unsigned *scores = g_new(unsigned, (gsize) new->len * old->len + 1);
    g_autofree bool *taken = g_new0(bool, old->len + 1);
    int *partners = g_new(int, new->len + 1);
    for (guint n = 0; n < new->len; n++) {
        partners[n] = UNPAIRED;
        for (guint o = 0; o < old->len; o++)
            scores[n * old->len + o] = alone ? 1
                                             : likeness(g_array_index(old, RunResult, o),
                                                        g_array_index(new, RunResult, n), rule);
    }
    for (unsigned score = MOST_LIKENESS; score > 0; score--)
        for (guint n = 0; n < new->len; n++)
            for (guint o = 0; partners[n] == UNPAIRED && o < old->len; o++)
                if (!taken[o] && scores[n * old->len + o] == score) {
                    taken[o] = true;
                    partners[n] = (int)o;
                }
    return partners;
}

static const Result *scenario_on(RunResult device, const Result *wanted)
{
    const GPtrArray *results = device.run->results;
    for (guint i = 0; i < results->len; i++)
        if (same_device(results->pdata[i], device.result) &&
            same_scenario(results->pdata[i], wanted))
            return results->pdata[i];
    return results->len == 1 && pair_by_position(device.result, wanted) ? device.result : NULL;
}

const Result *pair_result(RunSelection old, RunResult new)
{
    g_autoptr(GArray) before = selection_devices(old);
    g_autoptr(GArray) after = selection_devices((RunSelection){new.run, new.result->driver});
    g_autofree int *partners = pair_devices(before, after, PAIR_FREELY);
    for (guint i = 0; i < after->len; i++)
        if (partners[i] != UNPAIRED &&
            same_device(g_array_index(after, RunResult, i).result, new.result))
            return scenario_on(g_array_index(before, RunResult, partners[i]), new.result);
    return NULL;
}

RunResult pair_measured_again(const Run *again, RunResult first)
{
    const Result *result =
        again ? pair_result((RunSelection){again, first.result->driver}, first) : NULL;
    return result && result->verdict != VERDICT_UNSUPPORTED ? (RunResult){again, result}
                                                            : (RunResult){0};
}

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

bool baseline_confirms(const MetricChange *change, RunResult second)
{
    MetricChange again;
    return second.result &&
           baseline_judge(change->scenario->baseline, second, change->metric, &again) &&
           change_rates_agree(change, second) &&
           (again.kind == change->kind ||
            (again.kind == CHANGE_FIXED && change->kind == CHANGE_IMPROVED));
}

static void add_change(ScenarioComparison *scenario, const char *metric)
{
    MetricChange change;
    if (baseline_judge(scenario->baseline, scenario->new, metric, &change))
        scenario_set_change(scenario, change);
}

static void judge_scenario(ScenarioComparison *scenario)
{
    MetricChange whole;
    if (change_of_presence(scenario->baseline ? baseline_ending(scenario->baseline)
                                              : (RunResult){0},
                           scenario->new, &whole)) {
        scenario_set_change(scenario, whole);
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

static void add_device(Comparison *comparison, DeviceBaseline *baseline, RunResult new,
                       PairRule rule)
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
    g_ptr_array_add(comparison->devices, device);
    g_ptr_array_extend(comparison->scenarios, device->scenarios, NULL, NULL);
}

Comparison *compare_devices(Comparison *comparison, const Baseline *baseline,
                            RunSelection selection, PairRule rule)
{
    const GPtrArray *known = baseline->devices;
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(RunResult));
    for (guint i = 0; i < known->len; i++)
        g_array_append_val(old, ((const DeviceBaseline *)known->pdata[i])->latest);
    g_autoptr(GArray) new = selection_devices(selection);
    g_autofree int *partners = pair_devices(old, new, rule);

    g_autofree bool *seen = g_new0(bool, known->len + 1);
    for (guint i = 0; i < new->len; i++) {
        DeviceBaseline *partner = partners[i] == UNPAIRED ? NULL : known->pdata[partners[i]];
        if (partner)
            seen[partners[i]] = true;
        add_device(comparison, partner, g_array_index(new, RunResult, i), rule);
    }
    for (guint i = 0; i < known->len; i++)
        if (!seen[i])
            add_device(comparison, known->pdata[i], (RunResult){0}, rule);
    return comparison;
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
    if (!scenario->new.result)
        return;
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

/* A device that only stands in for a lost one must not be expected from now on. */
void baseline_follow(Baseline *baseline, const Comparison *comparison)
{
    for (guint d = 0; d < comparison->devices->len; d++) {
        DeviceComparison *device = comparison->devices->pdata[d];
        if (!device->new.result || (!device->baseline && comparison->lost->len > 0))
            continue;
        if (!device->baseline)
            device->baseline = baseline_add_device(baseline, device->new);
        device->baseline->latest = device->new;
        for (guint s = 0; s < device->scenarios->len; s++)
            follow_scenario(device->baseline, device->scenarios->pdata[s]);
    }
}

void scenario_set_change(ScenarioComparison *scenario, MetricChange change)
{
    MetricChange *present = scenario_change(scenario, change.metric);
    change.scenario = scenario;
    if (present)
        *present = change;
    else
        g_array_append_val(scenario->changes, change);
}
