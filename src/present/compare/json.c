/* The keys of `compare --json`. They are public: add to them, and never rename or drop one. */
#include "present/compare/compare.h"
#include "store/store.h"

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, store_json_text(text));
}

json_t *texts_json(const GPtrArray *texts)
{
    json_t *json = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(json, store_json_text(texts->pdata[i]));
    return json;
}

static void set_rates(json_t *json, const Metric *metric)
{
    static const Fit absent;
    const Fit *fit = metric ? &metric->fit : &absent;
    const struct {
        const char *key;
        double value;
    } figures[] = {{"rate", fit->rate},
                   {"steady_rate", fit->steady_rate},
                   {"rate_low", fit->rate_low},
                   {"rate_high", fit->rate_high},
                   {"one_time", fit->one_time}};
    set_text(json, "unit", metric ? unit_names[metric->unit] : NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        json_object_set_new(json, figures[i].key,
                            metric ? store_json_number(figures[i].value) : json_null());
}

json_t *entry_json(RunResult entry, const char *name)
{
    const Result *result = entry.result;
    if (!result)
        return json_null();
    const Metric *metric = metric_of(entry, name);
    const bool unmeasured = name && !metric && result->verdict < VERDICT_UNSUPPORTED;
    json_t *json = json_object();
    set_text(json, "run", entry.run->dir);
    set_text(json, "started", entry.run->started);
    set_text(json, "host", entry.run->machine.label);
    set_text(json, "driver", result->driver);
    set_text(json, "family", result->family);
    set_text(json, "driver_version", result->driver_version);
    set_text(json, "device", result->device);
    set_text(json, "verdict",
             unmeasured ? NULL
                        : verdict_names[metric ? (Verdict)metric->fit.verdict : result->verdict]);
    set_text(json, "failure", result->failure ? result->failure->cause : NULL);
    json_object_set_new(json, "iterations", store_json_number(result->iterations));
    json_object_set_new(json, "setup", store_json_number(setup_cost(result)));
    set_rates(json, metric);
    return json;
}

json_t *subject_json(const Result *result, const char *metric)
{
    json_t *json = json_object();
    set_text(json, "scenario", result->scenario);
    set_text(json, "variant", result->variant);
    set_text(json, "metric", metric);
    return json;
}

json_t *episode_json(const Episode *episode)
{
    json_t *json = subject_json(episode->first_bad.result, episode->metric);
    json_object_set_new(json, "last_good", entry_json(episode->last_good, episode->metric));
    json_object_set_new(json, "first_bad", entry_json(episode->first_bad, episode->metric));
    json_object_set_new(json, "fixed_in", entry_json(episode->fixed, episode->metric));
    return json;
}

static json_t *change_json(const ScenarioComparison *pair, const MetricChange *change)
{
    json_t *json = subject_json(pair_identity(pair), change->metric);
    set_text(json, "change", change_names[change->kind]);
    set_text(json, "why", change->why);
    set_text(json, "note", pair->track ? pair->track->note : NULL);
    json_object_set_new(json, "one_time_changed",
                        json_boolean(change_moves_one_time(change) || change_moves_setup(change)));
    json_object_set_new(json, "old", entry_json(change->old, change->metric));
    json_object_set_new(json, "new", entry_json(change->new, change->metric));
    return json;
}

json_t *compare_json(const Comparison *comparison)
{
    json_t *changes = json_array(), *leaks = json_array();
    g_autoptr(GPtrArray) pairs = sections_pairs(comparison->sections);
    for (guint p = 0; p < pairs->len; p++) {
        const ScenarioComparison *pair = pairs->pdata[p];
        for (guint i = 0; i < pair->changes->len; i++)
            json_array_append_new(
                changes, change_json(pair, &g_array_index(pair->changes, MetricChange, i)));
    }
    for (guint i = 0; i < comparison->episodes->len; i++)
        json_array_append_new(leaks,
                              episode_json(&g_array_index(comparison->episodes, Episode, i)));
    return json_pack("{s:i, s:o, s:o, s:o}", "format", STORE_FORMAT, "warnings",
                     texts_json(comparison->warnings), "changes", changes, "leaks", leaks);
}
