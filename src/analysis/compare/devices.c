/* Pairs the devices and scenarios of a run with those of a baseline, and moves that baseline. */
#include "analysis/compare/compare.h"

#include "util/util.h"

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

/* How alike two devices are; 0 where they cannot pair. Each sign outweighs all that follow it. */
static unsigned likeness(RunResult old, RunResult new, PairRule rule)
{
    const bool same_name = same(old.result->device, new.result->device);
    if (!same(old.result->family, new.result->family) ||
        (rule == PAIR_SAME_DEVICE && !same_name && !renamed(old, new)))
        return 0;
    const bool signs[] = {
        same(old.result->driver, new.result->driver),
        known_to_agree(driver_of(old)->given, driver_of(new)->given),
        same_name,
        known_to_agree(device_of(old)->pci_address, device_of(new)->pci_address),
        same(old.result->driver_version, new.result->driver_version),
    };
    unsigned score = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        score = 2 * score + signs[i];
    return score;
}

typedef struct {
    guint old;
    guint new;
    unsigned likeness;
} Candidate;

static int most_alike_first(gconstpointer a, gconstpointer b)
{
    return (int)((const Candidate *)b)->likeness - (int)((const Candidate *)a)->likeness;
}

/* The sort is stable, so equally alike devices pair in the order given. */
static GArray *ranked_candidates(const GArray *old, const GArray *new, PairRule rule)
{
    const bool alone = rule == PAIR_FREELY && old->len == 1 && new->len == 1;
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint n = 0; n < new->len; n++)
        for (guint o = 0; o < old->len; o++) {
            const Candidate candidate = {
                o, n,
                likeness(g_array_index(old, RunResult, o), g_array_index(new, RunResult, n), rule)};
            if (alone || candidate.likeness > 0)
                g_array_append_val(candidates, candidate);
        }
    g_array_sort(candidates, most_alike_first);
    return candidates;
}

int *pair_devices(const GArray *old, const GArray *new, PairRule rule)
{
    int *partners = g_new(int, new->len + 1);
    for (guint n = 0; n <= new->len; n++)
        partners[n] = UNPAIRED;
    g_autofree bool *taken = g_new0(bool, old->len + 1);
    g_autoptr(GArray) candidates = ranked_candidates(old, new, rule);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate candidate = g_array_index(candidates, Candidate, i);
        if (taken[candidate.old] || partners[candidate.new] != UNPAIRED)
            continue;
        taken[candidate.old] = true;
        partners[candidate.new] = (int)candidate.old;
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
