#include "store/baseline.h"

#include "base/files.h"
#include "store/store.h"

#include <string.h>

enum { BASELINE_FORMAT = 1, LARGEST_BASELINE = 64 << 20 };

static const char FILE_NAME[] = "baseline.json";

bool baseline_exists(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, FILE_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

void stored_baseline_free(StoredBaseline *baseline)
{
    if (!baseline)
        return;
    g_free(baseline->dir);
    reference_free(baseline->reference);
    g_hash_table_unref(baseline->runs);
    g_free(baseline);
}

const Run *baseline_run(StoredBaseline *baseline, const char *name, GError **error)
{
    Run *run = g_hash_table_lookup(baseline->runs, name);
    if (run)
        return run;
    g_autofree char *path = g_build_filename(baseline->dir, name, NULL);
    run = store_load(path, error);
    if (run)
        g_hash_table_insert(baseline->runs, g_strdup(name), run);
    return run;
}

static bool damaged(GError **error, const char *what)
{
    return fail(error, STATUS_BAD_INPUT, "%s", what);
}

/* A run that is gone or has changed fails with STATUS_UNABLE, and a damaged file as bad input. */
static bool read_anchor(StoredBaseline *baseline, json_t *json, MetricBaseline *anchor,
                        GError **error)
{
    const char *name, *scenario, *metric = NULL;
    json_int_t index;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, 0, "{s:s, s:I, s:s, s?s}", "run", &name, "result", &index,
                       "scenario", &scenario, "metric", &metric) != 0)
        return damaged(error, problem.text);
    if (!*name || name[0] == '.' || strchr(name, '/'))
        return damaged(error, "a run lies outside its directory");

    g_autoptr(GError) cause = NULL;
    const Run *run = baseline_run(baseline, name, &cause);
    if (!run)
        return fail(error, STATUS_UNABLE, "%s", cause->message);
    const RunResult entry = {run, index >= 0 && index < (json_int_t)run->results->len
                                      ? run->results->pdata[index]
                                      : NULL};
    const Metric *found = metric_of(entry, metric);
    if (!entry.result || strcmp(entry.result->scenario, scenario) != 0 || (metric && !found))
        return fail(error, STATUS_UNABLE, "%s no longer has its result of %s", run->dir, scenario);
    *anchor = (MetricBaseline){found ? found->name : NULL, entry};
    return true;
}

static bool read_anchors(StoredBaseline *baseline, json_t *json, GArray *anchors, GError **error)
{
    if (!json_is_array(json))
        return damaged(error, "a scenario lacks \"anchors\" or \"open\"");
    for (size_t i = 0; i < json_array_size(json); i++) {
        MetricBaseline anchor = {0};
        if (!read_anchor(baseline, json_array_get(json, i), &anchor, error))
            return false;
        if (anchors_get(anchors, anchor.metric).result)
            return damaged(error, "a scenario has two anchors for one metric");
        anchors_set(anchors, anchor.metric, anchor.entry);
    }
    return true;
}

static bool read_track(StoredBaseline *baseline, json_t *json, DeviceBaseline *lane, GError **error)
{
    g_autoptr(GArray) anchors = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    if (!read_anchors(baseline, json_object_get(json, "anchors"), anchors, error) ||
        !read_anchors(baseline, json_object_get(json, "open"), open, error))
        return false;
    if (anchors->len == 0 || g_array_index(anchors, MetricBaseline, 0).metric)
        return damaged(error, "a scenario's first anchor must have no metric");

    ScenarioBaseline *track = lane_add_track(lane, g_array_index(anchors, MetricBaseline, 0).entry);
    g_array_append_vals(g_array_set_size(track->anchors, 0), anchors->data, anchors->len);
    g_array_append_vals(track->open, open->data, open->len);
    track->accepted = g_strdup(json_string_value(json_object_get(json, "accepted")));
    track->note = g_strdup(json_string_value(json_object_get(json, "note")));
    return true;
}

static bool read_lane(StoredBaseline *baseline, json_t *json, MissingRun missing, GError **error)
{
    json_t *scenarios = json_object_get(json, "scenarios");
    if (json_array_size(scenarios) == 0)
        return damaged(error, "a device has no \"scenarios\"");
    DeviceBaseline *lane = reference_add_lane(baseline->reference, (RunResult){0});
    for (size_t i = 0; i < json_array_size(scenarios); i++) {
        g_autoptr(GError) cause = NULL;
        if (!read_track(baseline, json_array_get(scenarios, i), lane, &cause) &&
            (missing == MISSING_RUN_FAILS || cause->code != STATUS_UNABLE))
            return fail(error, (Status)cause->code, "%s", cause->message);
    }
    /* The latest night only names the device, so it may have been deleted. */
    MetricBaseline latest = {0};
    if (lane->tracks->len == 0)
        g_ptr_array_remove(baseline->reference->lanes, lane);
    else if (read_anchor(baseline, json_object_get(json, "latest"), &latest, NULL))
        lane->latest = latest.entry;
    else
        lane->latest = track_ending(lane->tracks->pdata[0]);
    return true;
}

static bool read_document(StoredBaseline *baseline, json_t *json, MissingRun missing,
                          GError **error)
{
    json_t *devices = json_object_get(json, "devices");
    if (json_integer_value(json_object_get(json, "format")) != BASELINE_FORMAT)
        return fail(error, STATUS_BAD_INPUT, "this clleak reads only its format %d",
                    BASELINE_FORMAT);
    if (!json_is_array(devices))
        return damaged(error, "it has no \"devices\"");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (!read_lane(baseline, json_array_get(devices, i), missing, error))
            return false;
    return true;
}

static bool read_baseline(StoredBaseline *baseline, MissingRun missing, GError **error)
{
    g_autofree char *path = g_build_filename(baseline->dir, FILE_NAME, NULL);
    size_t size;
    g_autofree char *text = read_file(path, LARGEST_BASELINE, &size, error);
    if (!text)
        return false;
    json_error_t problem;
    json_t *json = json_loadb(text, size, 0, &problem);
    g_autoptr(GError) cause = NULL;
    const bool read =
        json ? read_document(baseline, json, missing, &cause) : damaged(&cause, problem.text);
    json_decref(json);
    if (read)
        return true;
    if (cause->code == STATUS_UNABLE)
        return fail(error, STATUS_UNABLE,
                    "the baseline has lost a run: %s; restore it, or take the latest results with "
                    "`clleak accept`",
                    cause->message);
    return fail(error, STATUS_BAD_INPUT,
                "cannot use %s: %s; restore it, or remove it to start anew", path, cause->message);
}

StoredBaseline *baseline_load(const char *dir, MissingRun missing, GError **error)
{
    g_autoptr(StoredBaseline) baseline = g_new(StoredBaseline, 1);
    *baseline = (StoredBaseline){
        g_strdup(dir), reference_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)run_free)};
    return !baseline_exists(dir) || read_baseline(baseline, missing, error)
               ? g_steal_pointer(&baseline)
               : NULL;
}

static json_t *anchor_json(MetricBaseline anchor, GHashTable *names)
{
    guint index = 0;
    g_ptr_array_find(anchor.entry.run->results, anchor.entry.result, &index);
    char *name = g_path_get_basename(anchor.entry.run->dir);
    json_t *json =
        json_pack("{s:s*, s:o, s:i, s:o}", "metric", anchor.metric, "run", store_json_text(name),
                  "result", (int)index, "scenario", store_json_text(anchor.entry.result->scenario));
    g_hash_table_add(names, name);
    return json;
}

static json_t *anchors_json(const GArray *anchors, GHashTable *names)
{
    json_t *json = json_array();
    for (guint i = 0; i < anchors->len; i++)
        json_array_append_new(json, anchor_json(g_array_index(anchors, MetricBaseline, i), names));
    return json;
}

static json_t *lane_json(const DeviceBaseline *lane, GHashTable *names)
{
    json_t *scenarios = json_array();
    for (guint i = 0; i < lane->tracks->len; i++) {
        const ScenarioBaseline *track = lane->tracks->pdata[i];
        json_array_append_new(scenarios, json_pack("{s:o, s:o, s:o, s:o}", "accepted",
                                                   store_json_text(track->accepted), "note",
                                                   store_json_text(track->note), "anchors",
                                                   anchors_json(track->anchors, names), "open",
                                                   anchors_json(track->open, names)));
    }
    return json_pack("{s:o, s:o}", "latest",
                     anchor_json((MetricBaseline){NULL, lane->latest}, names), "scenarios",
                     scenarios);
}

/* Adds to `names` each run that the document points into. */
static json_t *baseline_json(const StoredBaseline *baseline, GHashTable *names)
{
    json_t *devices = json_array();
    for (guint i = 0; i < baseline->reference->lanes->len; i++)
        json_array_append_new(devices, lane_json(baseline->reference->lanes->pdata[i], names));
    return json_pack("{s:i, s:o}", "format", BASELINE_FORMAT, "devices", devices);
}

GHashTable *baseline_run_names(const StoredBaseline *baseline)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_decref(baseline_json(baseline, names));
    return names;
}

bool baseline_save(const StoredBaseline *baseline, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *json = baseline_json(baseline, names);
    g_autofree char *text = store_json_dump(json);
    json_decref(json);
    g_autofree char *path = g_build_filename(baseline->dir, FILE_NAME, NULL);
    return write_file(path, text, -1, error);
}
