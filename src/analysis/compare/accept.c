#include "analysis/compare/compare.h"

#include <string.h>

static bool matches(const char *pattern, const Result *result)
{
    return text_fits_glob(result->scenario, pattern) || result_is_of_file(result, pattern);
}

static bool is_wanted(const Acceptance *acceptance, const ScenarioBaseline *baseline,
                      const Result *result)
{
    if (g_ptr_array_find(acceptance->taken, baseline, NULL) ||
        !result_is_on_driver(result, acceptance->driver))
        return false;
    for (char *const *pattern = acceptance->patterns; pattern && *pattern; pattern++)
        if (matches(*pattern, result))
            return true;
    return !acceptance->patterns;
}

/* A result without an answer would hide later regressions if it became the baseline. */
static bool cannot_tell(RunResult entry, const char *name)
{
    const Metric *metric = metric_of(entry, name);
    return metric ? metric->fit.verdict == GROWTH_INCONCLUSIVE
                  : verdict_is_failure(entry.result->verdict);
}

static void take_results(ScenarioBaseline *baseline, RunResult entry)
{
    g_autoptr(GArray) known = g_array_copy(baseline->metrics);
    g_array_append_vals(known, baseline->open->data, baseline->open->len);
    baseline_reset(baseline, entry);
    for (guint i = 0; i < known->len; i++) {
        const MetricBaseline *earlier = &g_array_index(known, MetricBaseline, i);
        if (earlier->metric && cannot_tell(entry, earlier->metric) &&
            !cannot_tell(earlier->entry, earlier->metric))
            baselines_set(baseline->metrics, earlier->metric, earlier->entry);
    }
    g_array_set_size(baseline->open, 0);
}

/* A note for everything does not replace the ticket's link of a leak that was accepted earlier. */
static void take_scenario(ScenarioBaseline *baseline, RunResult entry, Acceptance *acceptance)
{
    if (acceptance->note && (acceptance->patterns || baseline->open->len > 0 || !baseline->note)) {
        g_free(baseline->note);
        baseline->note = g_strdup(acceptance->note);
    }
    g_free(baseline->accepted);
    baseline->accepted = g_strdup(acceptance->time);
    if (!acceptance->until)
        g_array_set_size(baseline->before, 0);
    else if (!baseline->until)
        g_array_append_vals(baseline->before, baseline->metrics->data, baseline->metrics->len);
    g_free(baseline->until);
    baseline->until = g_strdup(acceptance->until);
    /* A flaky failure does not become the baseline, or each night without it would be a fix. */
    if (baseline->flake)
        baseline->flake->accepted = true;
    if (!flake_is_like(baseline->flake, entry.result))
        take_results(baseline, entry);
    g_ptr_array_add(acceptance->taken, baseline);
}

static void take_device(Baseline *baseline, DeviceComparison *device, Acceptance *acceptance)
{
    for (guint i = 0; i < device->scenarios->len; i++) {
        const ScenarioComparison *scenario = device->scenarios->pdata[i];
        if (!scenario->new.result || (!scenario->baseline && acceptance->has_latest_night) ||
            !is_wanted(acceptance, scenario->baseline, scenario->new.result))
            continue;
        if (!device->baseline)
            device->baseline = baseline_add_device(baseline, device->new);
        take_scenario(scenario->baseline ? scenario->baseline
                                         : baseline_add_scenario(device->baseline, scenario->new),
                      scenario->new, acceptance);
    }
}

void accept_night(Baseline *baseline, const Run *night, Acceptance *acceptance)
{
    g_autoptr(Comparison) comparison =
        compare_devices(comparison_new(), baseline, (RunSelection){night, NULL}, PAIR_SAME_DEVICE);
    for (guint i = 0; i < comparison->devices->len; i++) {
        DeviceComparison *device = comparison->devices->pdata[i];
        if (device->new.result) {
            take_device(baseline, device, acceptance);
        } else if (!acceptance->patterns && !acceptance->has_latest_night &&
                   result_is_on_driver(device->old.result, acceptance->driver)) {
            g_array_append_val(acceptance->retired, device->old);
            g_ptr_array_remove(baseline->devices, device->baseline);
        }
    }
    acceptance->has_latest_night = true;
}

bool accept_wants_more(const Baseline *baseline, const Acceptance *acceptance)
{
    for (guint d = 0; d < baseline->devices->len; d++) {
        const GPtrArray *scenarios =
            ((const DeviceBaseline *)baseline->devices->pdata[d])->scenarios;
        for (guint s = 0; s < scenarios->len; s++)
            if (is_wanted(acceptance, scenarios->pdata[s],
                          baseline_ending(scenarios->pdata[s]).result))
                return true;
    }
    return !acceptance->has_latest_night;
}

const char *accept_unmatched(const Acceptance *acceptance)
{
    for (char *const *pattern = acceptance->patterns; pattern && *pattern; pattern++) {
        bool matched = false;
        for (guint i = 0; !matched && i < acceptance->taken->len; i++)
            matched = matches(*pattern, baseline_ending(acceptance->taken->pdata[i]).result);
        if (!matched)
            return *pattern;
    }
    return NULL;
}

static void undo_acceptance(ScenarioBaseline *scenario)
{
    g_array_append_vals(g_array_set_size(scenario->metrics, 0), scenario->before->data,
                        scenario->before->len);
    g_array_set_size(scenario->before, 0);
    g_clear_pointer(&scenario->until, g_free);
    g_clear_pointer(&scenario->accepted, g_free);
    g_clear_pointer(&scenario->note, g_free);
    if (scenario->flake)
        scenario->flake->accepted = false;
}

void accept_expire(Baseline *baseline, const char *now, GArray *warnings)
{
    for (guint d = 0; now && d < baseline->devices->len; d++) {
        const DeviceBaseline *device = baseline->devices->pdata[d];
        for (guint s = 0; s < device->scenarios->len; s++) {
            ScenarioBaseline *scenario = device->scenarios->pdata[s];
            if (!scenario->until || strncmp(now, scenario->until, strlen(scenario->until)) <= 0)
                continue;
            undo_acceptance(scenario);
            warnings_add(warnings, WARNING_ACCEPTANCE_OVER,
                         baseline_ending(scenario).result->scenario, NULL);
        }
    }
}
