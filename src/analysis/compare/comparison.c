/* What a comparison answers: its changes, its warnings, and the causes that came and went. */
#include "analysis/compare/compare.h"

#include "analysis/causes.h"

#include <math.h>

static void add_once(GArray *warnings, ComparisonWarning warning)
{
    for (guint i = 0; i < warnings->len; i++) {
        const ComparisonWarning *known = &g_array_index(warnings, ComparisonWarning, i);
        if (known->kind == warning.kind && known->name == warning.name &&
            known->old == warning.old && known->new == warning.new &&
            known->device == warning.device && known->driver == warning.driver)
            return;
    }
    g_array_append_val(warnings, warning);
}

void warnings_add(GArray *warnings, WarningKind kind, const char *name, const Result *on)
{
    add_once(warnings, (ComparisonWarning){kind, g_intern_string(name),
                                           .device = on ? g_intern_string(on->device) : NULL,
                                           .driver = on ? g_intern_string(on->driver) : NULL});
}

/* `name` is that of an option, such as "--time", or of another setting. */
static void check_text(Comparison *comparison, const char *name, const char *old, const char *new)
{
    if (g_strcmp0(old, new) != 0)
        add_once(comparison->warnings,
                 (ComparisonWarning){*name == '-' ? WARNING_OPTION : WARNING_SETTING,
                                     g_intern_string(name), .old = g_intern_string(old),
                                     .new = g_intern_string(new)});
}

static void check_number(Comparison *comparison, const char *option, double old, double new)
{
    g_autofree char *before = old > 0 ? g_strdup_printf("%.15g", old) : NULL;
    g_autofree char *after = new > 0 ? g_strdup_printf("%.15g", new) : NULL;
    check_text(comparison, option, before, after);
}

/* The settings of `these` that `others` lacks, or NULL. */
static char *settings_only_in(char *const *these, char *const *others)
{
    GString *text = g_string_new(NULL);
    for (; these && *these; these++)
        if (!texts_contain(others, *these))
            g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", *these);
    return g_string_free(text, text->len == 0);
}

static void check_settings(Comparison *comparison, const char *name, char *const *old,
                           char *const *new)
{
    g_autofree char *before = settings_only_in(old, new), *after = settings_only_in(new, old);
    check_text(comparison, name, before, after);
}

static void check_runs(Comparison *comparison, const Run *old, const Run *new)
{
    check_text(comparison, "host", old->machine.label, new->machine.label);
    check_text(comparison, "clleak", old->clleak_version, new->clleak_version);
    check_text(comparison, "jemalloc", old->jemalloc_version, new->jemalloc_version);
    const Options *before = &old->options, *after = &new->options;
    check_number(comparison, "--iterations", before->iterations, after->iterations);
    if (before->iterations == 0 && after->iterations == 0) {
        check_number(comparison, "--time", before->time, after->time);
        check_number(comparison, "--min-time", before->min_time, after->min_time);
    }
    check_number(comparison, "--timeout", before->timeout, after->timeout);
    check_number(comparison, "--max-memory", before->max_memory, after->max_memory);
    check_text(comparison, "--cflags", before->cflags, after->cflags);
    check_text(comparison, "--ldflags", before->ldflags, after->ldflags);
    check_settings(comparison, "--env", before->env, after->env);
    check_settings(comparison, "environment", old->environment, new->environment);
}

static char *watched_command(const Result *result)
{
    return result->watched && result->watched->command ? g_strjoinv(" ", result->watched->command)
                                                       : NULL;
}

static void check_results(Comparison *comparison, const Result *old, const Result *new)
{
    check_text(comparison, "driver family", old->family, new->family);
    check_text(comparison, "device", old->device, new->device);
    check_text(comparison, "scenario", old->scenario, new->scenario);
    check_text(comparison, "kind of iteration", old->per, new->per);
    g_autofree char *before = watched_command(old), *after = watched_command(new);
    check_text(comparison, "command", before, after);
    if (texts_differ(old->source_sha256, new->source_sha256))
        warnings_add(comparison->warnings, WARNING_SOURCE_CHANGED, new->scenario, NULL);
}

void warn_of_differences(Comparison *comparison)
{
    g_autoptr(GPtrArray) changes = changes_in(comparison->scenarios);
    for (guint i = 0; i < changes->len; i++) {
        const MetricChange *change = changes->pdata[i];
        const Run *const runs[] = {change->old.run, change->new.run};
        for (size_t side = 0; side < G_N_ELEMENTS(runs); side++)
            if (runs[side] && !runs[side]->complete)
                warnings_add(comparison->warnings, WARNING_UNFINISHED, runs[side]->dir, NULL);
        if (change->old.result && change->new.result) {
            check_results(comparison, change->old.result, change->new.result);
            check_runs(comparison, change->old.run, change->new.run);
        }
    }
}

static void add_devices(Comparison *comparison, RunSelection old, RunSelection new)
{
    Baseline *baseline = baseline_new();
    g_ptr_array_add(comparison->baselines, baseline);
    g_autoptr(Comparison) first = compare_devices(comparison_new(), baseline, old, PAIR_FREELY);
    baseline_follow(baseline, first);
    compare_devices(comparison, baseline, new, PAIR_FREELY);
}

GPtrArray *scenarios_on_both_sides(const Comparison *comparison)
{
    GPtrArray *scenarios = g_ptr_array_new();
    for (guint i = 0; i < comparison->scenarios->len; i++) {
        ScenarioComparison *scenario = comparison->scenarios->pdata[i];
        if (scenario->baseline && scenario->new.result)
            g_ptr_array_add(scenarios, scenario);
    }
    return scenarios;
}

static void add_warnings(Comparison *comparison)
{
    warn_of_differences(comparison);
    for (guint d = 0; d < comparison->devices->len; d++) {
        const DeviceComparison *device = comparison->devices->pdata[d];
        const Result *any = device->new.result ? device->new.result : device->old.result;
        if (!(device->old.result && device->new.result) && any->driver && any->device)
            warnings_add(comparison->warnings, WARNING_NO_PARTNER, NULL, any);
    }
    g_autoptr(GPtrArray) compared = scenarios_on_both_sides(comparison);
    if (compared->len == 0)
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
    for (guint i = 0; i < history->episodes->len; i++) {
        const Episode *episode = &g_array_index(history->episodes, Episode, i);
        g_array_append_vals(comparison->episodes, episode, 1);
        if (episode->last_good.result)
            add_regression(comparison->scenarios, episode);
    }
    add_warnings(comparison);
    return comparison;
}

void comparison_limit_footprint(Comparison *comparison, double percent)
{
    comparison->footprint_limit = percent;
    g_autoptr(GPtrArray) changes = changes_in(comparison->scenarios);
    for (guint i = 0; i < changes->len; i++) {
        MetricChange *change = changes->pdata[i];
        if (change->kind != CHANGE_REGRESSED &&
            change_footprint_grew(change->old, change->new, change->metric, percent)) {
            change->kind = CHANGE_REGRESSED;
            change->why = WHY_FOOTPRINT;
        }
    }
}

/* A crash or a hang may be a race, which comes and goes on one and the same driver. Three failures
 * of three, against none of three, come by chance just this often. */
static const double MOST_CHANCE = 0.05 + 1e-9;

static double measurements_of(const Result *result)
{
    return fmax((double)result->measurements, 1);
}

static double failures_of(const Result *result)
{
    return CLAMP((double)result->failed_measurements, verdict_is_failure(result->verdict),
                 measurements_of(result));
}

static double log_ways(double count, double chosen)
{
    return lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1);
}

/* Fisher's exact test, where the other side never failed: the chance that all the failures fall on
 * one side although both fail alike. */
static double chance_of(const Result *failing, const Result *other)
{
    const double own = measurements_of(failing), failures = failures_of(failing);
    return exp(log_ways(own, failures) - log_ways(own + measurements_of(other), failures));
}

/* A scenario with cases tries each in a process of its own, and what is unsupported never ran. */
static bool may_be_chance(const Result *failing, const Result *other)
{
    return (failing->verdict == VERDICT_CRASH || failing->verdict == VERDICT_TIMEOUT) &&
           failing->cases == 0 && other->verdict < VERDICT_UNSUPPORTED &&
           chance_of(failing, other) > MOST_CHANCE;
}

bool comparison_doubt_failures(Comparison *comparison)
{
    bool doubts_regression = false;
    for (guint i = 0; i < comparison->scenarios->len; i++) {
        MetricChange *change = scenario_change(comparison->scenarios->pdata[i], NULL);
        if (!change || (change->kind != CHANGE_REGRESSED && change->kind != CHANGE_FIXED))
            continue;
        const Result *old = change->old.result, *new = change->new.result;
        const bool is_new = change->kind == CHANGE_REGRESSED;
        if (is_new ? may_be_chance(new, old) : old->measurements > 0 && may_be_chance(old, new)) {
            change->kind = CHANGE_INCONCLUSIVE;
            change->why = WHY_MAY_BE_CHANCE;
            doubts_regression = doubts_regression || is_new;
        }
    }
    return doubts_regression;
}

static bool side_shows(const GPtrArray *changes, bool is_new, const char *id)
{
    for (guint i = 0; i < changes->len; i++) {
        const MetricChange *change = changes->pdata[i];
        const RunResult entry = is_new ? change->new : change->old;
        if (!leaks_or_fails(entry, change->metric))
            continue;
        g_autoptr(GPtrArray) causes = causes_of_result(entry.run, entry.result);
        if (causes_find(causes, id))
            return true;
    }
    return false;
}

/* `changes` are all those of the change's device. */
static void add_causes(GPtrArray *list, const GPtrArray *changes, const MetricChange *change,
                       bool came)
{
    const RunResult entry = came ? change->new : change->old;
    g_autoptr(GPtrArray) causes = causes_of_result(entry.run, entry.result);
    while (causes->len > 0) {
        Cause *cause = g_ptr_array_steal_index(causes, 0);
        Cause *listed = causes_find(list, cause->id);
        const bool belongs = (cause->verdict == VERDICT_LEAK) == (change->metric != NULL) &&
                             !side_shows(changes, !came, cause->id);
        if (belongs) {
            texts_add_once(&(listed ? listed : cause)->scenarios, entry.result->scenario);
            texts_add_once(&(listed ? listed : cause)->drivers, change->new.result->driver);
        }
        if (belongs && !listed)
            g_ptr_array_add(list, cause);
        else
            cause_free(cause);
    }
}

void comparison_find_turnover(Comparison *comparison)
{
    for (guint d = 0; d < comparison->devices->len; d++) {
        const DeviceComparison *device = comparison->devices->pdata[d];
        g_autoptr(GPtrArray) changes = changes_in(device->scenarios);
        for (guint i = 0; i < changes->len; i++) {
            const MetricChange *change = changes->pdata[i];
            if (change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED)
                add_causes(comparison->went, changes, change, false);
            else if ((change->kind == CHANGE_REGRESSED || change->kind == CHANGE_KNOWN) &&
                     change->why != WHY_FOOTPRINT)
                add_causes(comparison->came, changes, change, true);
        }
    }
}
