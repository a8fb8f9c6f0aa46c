#include "store/store.h"

#include "store/json.h"

#include <string.h>

enum { LARGEST_BASELINE = 64 << 20 };

static const char FILE_NAME[] = "baseline.json";

bool store_has_baseline(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, FILE_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

/* A baseline while its file is read. */
typedef struct {
    Baseline *baseline;
    BaselineUse use;
} BaselineReader;

const Run *store_baseline_run(Baseline *baseline, const char *name, bool with_stacks,
                              GError **error)
{
    Run *run = g_hash_table_lookup(baseline->runs, name);
    if (run)
        return run;
    g_autofree char *path = g_build_filename(baseline->dir, name, NULL);
    run = (with_stacks ? store_load : store_load_without_stacks)(path, error);
    if (run)
        g_hash_table_insert(baseline->runs, g_strdup(name), run);
    return run;
}

static bool damaged(GError **error, const char *what)
{
    return fail(error, STATUS_BAD_INPUT, "%s", what);
}

/* A run that is gone or has changed fails with STATUS_UNABLE, and a damaged file as bad input. */
static bool read_pointer(BaselineReader reader, json_t *json, MetricBaseline *pointer,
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
    const Run *run =
        store_baseline_run(reader.baseline, name, reader.use != BASELINE_TO_SHOW, &cause);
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

static bool read_pointers(BaselineReader reader, json_t *json, GArray *metrics, GError **error)
{
    if (!json_is_array(json))
        return damaged(error, "a scenario lacks \"anchors\", \"open\" or \"before\"");
    for (size_t i = 0; i < json_array_size(json); i++) {
        MetricBaseline pointer = {0};
        if (!read_pointer(reader, json_array_get(json, i), &pointer, error))
            return false;
        if (baselines_get(metrics, pointer.metric).result)
            return damaged(error, "a scenario has two anchors for one metric");
        baselines_set(metrics, pointer.metric, pointer.entry);
    }
    return true;
}

static bool begins_with_ending(const GArray *metrics, GError **error)
{
    return (metrics->len > 0 && !g_array_index(metrics, MetricBaseline, 0).metric) ||
           damaged(error, "a scenario's first anchor must have no metric");
}

static bool read_scenario(BaselineReader reader, json_t *json, ScenarioBaseline *scenario,
                          GError **error)
{
    return schema_read(&scenario_baseline_schema, json, scenario, error) &&
           (!scenario->flake || verdict_is_failure(scenario->flake->verdict) ||
            damaged(error, "a flake's verdict is no failure")) &&
           read_pointers(reader, json_object_get(json, "anchors"), scenario->metrics, error) &&
           read_pointers(reader, json_object_get(json, "open"), scenario->open, error) &&
           begins_with_ending(scenario->metrics, error) &&
           (!scenario->until ||
            (read_pointers(reader, json_object_get(json, "before"), scenario->before, error) &&
             begins_with_ending(scenario->before, error)));
}

static bool read_device(BaselineReader reader, json_t *json, GError **error)
{
    json_t *scenarios = json_object_get(json, "scenarios");
    if (json_array_size(scenarios) == 0)
        return damaged(error, "a device has no \"scenarios\"");
    DeviceBaseline *device = baseline_add_device(reader.baseline, (RunResult){0});
    for (size_t i = 0; i < json_array_size(scenarios); i++) {
        g_autoptr(GError) cause = NULL;
        ScenarioBaseline *scenario = baseline_add_scenario(device, (RunResult){0});
        if (read_scenario(reader, json_array_get(scenarios, i), scenario, &cause))
            continue;
        if (reader.use == BASELINE_TO_JUDGE || cause->code != STATUS_UNABLE)
            return fail(error, (Status)cause->code, "%s", cause->message);
        g_ptr_array_remove(device->scenarios, scenario);
    }
    /* The latest night only names the device, so it may have been deleted. */
    MetricBaseline latest = {0};
    if (device->scenarios->len == 0)
        g_ptr_array_remove(reader.baseline->devices, device);
    else if (read_pointer(reader, json_object_get(json, "latest"), &latest, NULL))
        device->latest = latest.entry;
    else
        device->latest = baseline_ending(device->scenarios->pdata[0]);
    return true;
}

static bool read_document(BaselineReader reader, json_t *json, GError **error)
{
    json_t *devices = json_object_get(json, "devices");
    if (json_integer_value(json_object_get(json, "format")) != STORE_FORMAT)
        return fail(error, STATUS_BAD_INPUT, "this clleak reads only its format %d", STORE_FORMAT);
    if (!json_is_array(devices))
        return damaged(error, "it has no \"devices\"");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (!read_device(reader, json_array_get(devices, i), error))
            return false;
    return true;
}

Baseline *store_load_baseline(const char *dir, BaselineUse use, GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new();
    baseline->dir = g_strdup(dir);
    if (!store_has_baseline(dir))
        return g_steal_pointer(&baseline);
    g_autofree char *path = g_build_filename(dir, FILE_NAME, NULL);
    size_t size;
    g_autofree char *text = read_file(path, LARGEST_BASELINE, &size, error);
    if (!text)
        return NULL;
    json_error_t problem;
    json_auto_t *json = json_loadb(text, size, 0, &problem);
    g_autoptr(GError) cause = NULL;
    if (!json)
        damaged(&cause, problem.text);
    else if (read_document((BaselineReader){baseline, use}, json, &cause))
        return g_steal_pointer(&baseline);
    if (cause->code == STATUS_UNABLE)
        fail(error, STATUS_UNABLE,
             "the baseline has lost a run: %s; restore it, or take the latest results with "
             "`clleak accept`",
             cause->message);
    else
        fail(error, STATUS_BAD_INPUT, "cannot use %s: %s; restore it, or remove it to start anew",
             path, cause->message);
    return NULL;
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
    return JSON_ADD(schema_write(&scenario_baseline_schema, scenario),
                    {"anchors", pointers_json(scenario->metrics, names)},
                    {"open", pointers_json(scenario->open, names)},
                    {"before", pointers_json(scenario->before, names)});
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

GHashTable *store_baseline_run_names(const Baseline *baseline)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_decref(baseline_json(baseline, names));
    return names;
}

bool store_save_baseline(const Baseline *baseline, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = store_json_dump(baseline_json(baseline, names));
    g_autofree char *path = g_build_filename(baseline->dir, FILE_NAME, NULL);
    return write_file(path, text, -1, error);
}
