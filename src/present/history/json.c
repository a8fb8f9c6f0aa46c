/* The keys of `history --json`. They are public: add to them, and never rename or drop one. */
#include "present/compare/compare.h"
#include "present/history/history.h"
#include "store/run_index.h"
#include "store/store.h"

#include <math.h>

static json_t *point_json(const Timeline *timeline, guint index, const char *name)
{
    const RunResult entry = g_array_index(timeline->entries, RunResult, index);
    const Metric *metric = metric_of(entry, name);
    return json_pack(
        "{s:o, s:o, s:o, s:b, s:s, s:o, s:o, s:o}", "run", store_json_text(entry.run->dir),
        "started", store_json_text(entry.run->started), "driver_version",
        store_json_text(entry.result->driver_version), "driver_changed",
        timeline_driver_changed(timeline, index), "verdict", verdict_names[entry.result->verdict],
        "rate", store_json_number(metric ? metric->fit.rate : NAN), "one_time",
        store_json_number(metric ? metric->fit.one_time : NAN), "setup",
        store_json_number(setup_cost(entry.result)));
}

static json_t *series_json(const Timeline *timeline, const char *metric)
{
    const RunResult latest = timeline_latest(timeline);
    json_t *points = json_array();
    for (guint i = 0; i < timeline->entries->len; i++)
        json_array_append_new(points, point_json(timeline, i, metric));
    json_t *json = subject_json(latest.result, metric);
    json_object_update_new(json,
                           json_pack("{s:o, s:o, s:o, s:o, s:o}", "host",
                                     store_json_text(latest.run->machine.label), "job",
                                     store_json_text(timeline->job), "family",
                                     store_json_text(latest.result->family), "device",
                                     store_json_text(latest.result->device), "points", points));
    return json;
}

static json_t *all_series_json(const History *history)
{
    json_t *json = json_array();
    for (guint t = 0; t < history->timelines->len; t++) {
        const Timeline *timeline = history->timelines->pdata[t];
        g_autoptr(GPtrArray) metrics = timeline_metrics(timeline);
        for (guint m = 0; m < MAX(metrics->len, 1); m++)
            json_array_append_new(
                json, series_json(timeline, m < metrics->len ? metrics->pdata[m] : NULL));
    }
    return json;
}

static json_t *regression_json(const GArray *episodes)
{
    json_t *occurrences = json_array();
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    bool open = false;
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        char *host = episode->first_bad.run->machine.label;
        if (host && !g_ptr_array_find_with_equal_func(hosts, host, g_str_equal, NULL))
            g_ptr_array_add(hosts, host);
        json_array_append_new(occurrences, episode_json(episode));
        open = open || !episode->fixed.result;
    }
    json_t *json = episode_json(&g_array_index(episodes, Episode, 0));
    json_object_update_new(json, json_pack("{s:b, s:o, s:o}", "open", open, "hosts",
                                           texts_json(hosts), "occurrences", occurrences));
    return json;
}

json_t *history_json(const Chronicle *chronicle)
{
    json_t *skipped = json_array(), *regressions = json_array();
    for (guint i = 0; i < chronicle->skipped->len; i++) {
        const Shelved *shelved = chronicle->shelf->pdata[i];
        json_array_append_new(skipped,
                              json_pack("{s:o, s:o}", "run", store_json_text(shelved->path),
                                        "reason", store_json_text(shelved->problem)));
    }
    g_autoptr(GPtrArray) groups = history_regressions(chronicle->history);
    for (guint i = 0; i < groups->len; i++)
        json_array_append_new(regressions, regression_json(groups->pdata[i]));
    return json_pack("{s:i, s:i, s:o, s:o, s:o}", "format", STORE_FORMAT, "runs",
                     (int)chronicle->runs, "skipped", skipped, "regressions", regressions, "series",
                     all_series_json(chronicle->history));
}
