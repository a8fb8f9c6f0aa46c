#include "store/store.h"

#include "store/json.h"
#include "util/util.h"

#include <string.h>

enum { LARGEST_BASELINE = 64 << 20 };

static const char FILE_NAME[] = "baseline.json";

bool store_has_baseline(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, FILE_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

void stored_baseline_free(StoredBaseline *stored)
{
    if (!stored)
        return;
    g_free(stored->dir);
    baseline_free(stored->baseline);
    g_hash_table_unref(stored->runs);
    g_free(stored);
}

const Run *stored_baseline_run(StoredBaseline *stored, const char *name, GError **error)
{
    Run *run = g_hash_table_lookup(stored->runs, name);
    if (run)
        return run;
    g_autofree char *path = g_build_filename(stored->dir, name, NULL);
    run = store_load(path, error);
    if (run)
        g_hash_table_insert(stored->runs, g_strdup(name), run);
    return run;
}

static bool damaged(GError **error, const char *what)
{
    return fail(error, STATUS_BAD_INPUT, "%s", what);
}

/* A run that is gone or has changed fails with STATUS_UNABLE, and a damaged file as bad input. */
static bool read_pointer(StoredBaseline *stored, json_t *json, MetricBaseline *pointer,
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
    const Run *run = stored_baseline_run(stored, name, &cause);
    if (!run)
        return fail(error, STATUS_UNABLE, "%s", cause->message);
    const RunResult entry = {run, index >= 0 && index < (json_int_t)run->results->len
                                      ? run->results->pdata[index]
                                      : NULL};
    const Metric *found = metric_of(entry, metric);
    if (!entry.result || strcmp(entry.result->scenario, scenario) != 0 || (metric && !found))
        return fail(error, STATUS_UNABLE, "%s no longer has its result of %s", run->dir, scenario);
    *pointer = (MetricBaseline){found ? found->name : NULL, entry};
    return true;
}

static bool read_pointers(StoredBaseline *stored, json_t *json, GArray *metrics, GError **error)
{
    if (!json_is_array(json))
        return damaged(error, "a scenario lacks \"anchors\", \"open\" or \"before\"");
    for (size_t i = 0; i < json_array_size(json); i++) {
        MetricBaseline pointer = {0};
        if (!read_pointer(stored, json_array_get(json, i), &pointer, error))
            return false;
        if (baselines_get(metrics, pointer.metric).result)
            return damaged(error, "a scenario has two anchors for one metric");
        baselines_set(metrics, pointer.metric, pointer.entry);
    }
    return true;
}

static bool read_flake(json_t *json, Flake *flake, GError **error)
{
    const char *verdict;
    int failures, nights, accepted;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, 0, "{s:s, s:i, s:i, s:b}", "verdict", &verdict, "failures",
                       &failures, "nights", &nights, "accepted", &accepted) != 0)
        return damaged(error, problem.text);
    *flake = (Flake){VERDICT_ERROR, g_strdup(json_string_value(json_object_get(json, "call"))),
                     (guint)MAX(failures, 0), (guint)MAX(nights, 0), accepted};
    while (verdict_names[flake->verdict] && strcmp(verdict_names[flake->verdict], verdict) != 0)
        flake->verdict++;
    return verdict_names[flake->verdict] || damaged(error, "a flake's verdict is no failure");
}

static bool begins_with_ending(const GArray *metrics, GError **error)
{
    return (metrics->len > 0 && !g_array_index(metrics, MetricBaseline, 0).metric) ||
           damaged(error, "a scenario's first anchor must have no metric");
}

static bool read_scenario(StoredBaseline *stored, json_t *json, DeviceBaseline *device,
                          GError **error)
{
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    g_autoptr(GArray) before = g_array_new(FALSE, FALSE, sizeof(MetricBaseline));
    const char *until = json_string_value(json_object_get(json, "until"));
    if (!read_pointers(stored, json_object_get(json, "anchors"), metrics, error) ||
        !read_pointers(stored, json_object_get(json, "open"), open, error) ||
        !begins_with_ending(metrics, error) ||
        (until && (!read_pointers(stored, json_object_get(json, "before"), before, error) ||
                   !begins_with_ending(before, error))))
        return false;

    ScenarioBaseline *scenario =
        baseline_add_scenario(device, g_array_index(metrics, MetricBaseline, 0).entry);
    g_array_append_vals(g_array_set_size(scenario->metrics, 0), metrics->data, metrics->len);
    g_array_append_vals(scenario->open, open->data, open->len);
    scenario->accepted = g_strdup(json_string_value(json_object_get(json, "accepted")));
    scenario->note = g_strdup(json_string_value(json_object_get(json, "note")));
    scenario->until = g_strdup(until);
    g_array_append_vals(scenario->before, before->data, before->len);
    json_t *flake = json_object_get(json, "flaky");
    return !json_is_object(flake) || read_flake(flake, &scenario->flake, error);
}

static bool read_device(StoredBaseline *stored, json_t *json, MissingRun missing, GError **error)
{
    json_t *scenarios = json_object_get(json, "scenarios");
    if (json_array_size(scenarios) == 0)
        return damaged(error, "a device has no \"scenarios\"");
    DeviceBaseline *device = baseline_add_device(stored->baseline, (RunResult){0});
    for (size_t i = 0; i < json_array_size(scenarios); i++) {
        g_autoptr(GError) cause = NULL;
        if (!read_scenario(stored, json_array_get(scenarios, i), device, &cause) &&
            (missing == MISSING_RUN_FAILS || cause->code != STATUS_UNABLE))
            return fail(error, (Status)cause->code, "%s", cause->message);
    }
    /* The latest night only names the device, so it may have been deleted. */
    MetricBaseline latest = {0};
    if (device->scenarios->len == 0)
        g_ptr_array_remove(stored->baseline->devices, device);
    else if (read_pointer(stored, json_object_get(json, "latest"), &latest, NULL))
        device->latest = latest.entry;
    else
        device->latest = baseline_ending(device->scenarios->pdata[0]);
    return true;
}

static bool read_document(StoredBaseline *stored, json_t *json, MissingRun missing, GError **error)
{
    json_t *devices = json_object_get(json, "devices");
    if (json_integer_value(json_object_get(json, "format")) != STORE_FORMAT)
        return fail(error, STATUS_BAD_INPUT, "this clleak reads only its format %d", STORE_FORMAT);
    if (!json_is_array(devices))
        return damaged(error, "it has no \"devices\"");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (!read_device(stored, json_array_get(devices, i), missing, error))
            return false;
    return true;
}

static bool read_baseline(StoredBaseline *stored, MissingRun missing, GError **error)
{
    g_autofree char *path = g_build_filename(stored->dir, FILE_NAME, NULL);
    size_t size;
    g_autofree char *text = read_file(path, LARGEST_BASELINE, &size, error);
    if (!text)
        return false;
    json_error_t problem;
    json_t *json = json_loadb(text, size, 0, &problem);
    g_autoptr(GError) cause = NULL;
    const bool read =
        json ? read_document(stored, json, missing, &cause) : damaged(&cause, problem.text);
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

StoredBaseline *store_load_baseline(const char *dir, MissingRun missing, GError **error)
{
    g_autoptr(StoredBaseline) stored = g_new(StoredBaseline, 1);
    *stored = (StoredBaseline){
        g_strdup(dir), baseline_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)run_free)};
    return !store_has_baseline(dir) || read_baseline(stored, missing, error)
               ? g_steal_pointer(&stored)
               : NULL;
}

static json_t *pointer_json(MetricBaseline pointer, GHashTable *names)
{
    guint index = 0;
    g_ptr_array_find(pointer.entry.run->results, pointer.entry.result, &index);
    char *name = g_path_get_basename(pointer.entry.run->dir);
    g_hash_table_add(names, name);
    return JSON_ADD(json_pack("{s:s*}", "metric", pointer.metric), {"run", store_json_text(name)},
                    {"result", json_integer(index)},
                    {"scenario", store_json_text(pointer.entry.result->scenario)});
}

static json_t *pointers_json(const GArray *pointers, GHashTable *names)
{
    json_t *json = json_array();
    for (guint i = 0; i < pointers->len; i++)
        json_array_append_new(json,
                              pointer_json(g_array_index(pointers, MetricBaseline, i), names));
    return json;
}

static json_t *scenario_json(const ScenarioBaseline *scenario, GHashTable *names)
{
    return JSON_ADD(json_object(), {"accepted", store_json_text(scenario->accepted)},
                    {"note", store_json_text(scenario->note)},
                    {"anchors", pointers_json(scenario->metrics, names)},
                    {"open", pointers_json(scenario->open, names)},
                    {"until", store_json_text(scenario->until)},
                    {"before", pointers_json(scenario->before, names)},
                    {"flaky", store_flake_json(&scenario->flake)});
}

/* Adds to `names` each run that the document points into. */
static json_t *baseline_json(const Baseline *baseline, GHashTable *names)
{
    json_t *devices = json_array();
    for (guint d = 0; d < baseline->devices->len; d++) {
        const DeviceBaseline *device = baseline->devices->pdata[d];
        json_t *scenarios = json_array();
        for (guint s = 0; s < device->scenarios->len; s++)
            json_array_append_new(scenarios, scenario_json(device->scenarios->pdata[s], names));
        json_t *latest = pointer_json((MetricBaseline){NULL, device->latest}, names);
        json_array_append_new(
            devices, JSON_ADD(json_object(), {"latest", latest}, {"scenarios", scenarios}));
    }
    return JSON_ADD(store_json_document(), {"devices", devices});
}

GHashTable *stored_baseline_run_names(const StoredBaseline *stored)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_decref(baseline_json(stored->baseline, names));
    return names;
}

bool store_save_baseline(const StoredBaseline *stored, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = store_json_dump(baseline_json(stored->baseline, names));
    g_autofree char *path = g_build_filename(stored->dir, FILE_NAME, NULL);
    return write_file(path, text, -1, error);
}
