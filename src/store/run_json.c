/* run.json: the whole document, its version, and the file. */
#include "store/json.h"
#include "store/store.h"

#include <string.h>

enum { LARGEST_RUN_JSON = 1 << 30 };
enum { MOST_RESULTS = 10000, MOST_TARGETS = 256, MOST_METRICS = 1000 };
static const char RUN_JSON[] = "run.json";

json_t *store_run_to_json(const Run *run)
{
    json_t *json = store_json_document();
    json_object_update_new(json, schema_write(&run_schema, run));
    return json;
}

static bool check_format(const json_t *json, GError **error)
{
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format < 1)
        return fail(error, STATUS_BAD_INPUT, "not a clleak run: it has no \"format\" number");
    if (format > STORE_FORMAT)
        return fail(error, STATUS_BAD_INPUT,
                    "format %" JSON_INTEGER_FORMAT " comes from a newer clleak; this one reads "
                    "up to format %d",
                    format, STORE_FORMAT);
    return true;
}

static bool stays_inside(const char *path)
{
    if (!path)
        return true;
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    return !g_path_is_absolute(path) && !texts_contain(steps, "..");
}

static bool check_paths(const Run *run, GError **error)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        const char *const paths[] = {result->samples, result->log, result->source};
        for (size_t p = 0; p < G_N_ELEMENTS(paths); p++)
            if (!stays_inside(paths[p]))
                return fail(error, STATUS_BAD_INPUT,
                            "the path \"%s\" points outside the run directory", paths[p]);
    }
    return true;
}

Run *store_run_from_json(json_t *json, GError **error)
{
    g_autoptr(Run) run = run_new();
    if (!check_format(json, error) || !schema_read(&run_schema, json, run, error) ||
        !check_paths(run, error))
        return NULL;
    for (guint i = 0; i < run->results->len; i++)
        upgrade_result(run->results->pdata[i]);
    return g_steal_pointer(&run);
}

char *store_run_json(const Run *run)
{
    return store_json_dump(store_run_to_json(run));
}

bool store_save(const Run *run, GError **error)
{
    g_autofree char *text = store_run_json(run);
    g_autofree char *path = g_build_filename(run->dir, RUN_JSON, NULL);
    if (strlen(text) > LARGEST_RUN_JSON)
        return fail(error, STATUS_UNABLE, "%s would be over 1 GiB; measure less in one run", path);
    return write_file(path, text, -1, error);
}

static char *run_dir(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return strcmp(name, RUN_JSON) == 0 ? g_path_get_dirname(path) : g_strdup(path);
}

bool store_is_run(const char *path)
{
    g_autofree char *dir = run_dir(path);
    g_autofree char *file = g_build_filename(dir, RUN_JSON, NULL);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

static Run *parse_run(const char *text, size_t size, bool with_stacks, GError **error)
{
    json_error_t problem;
    json_auto_t *json = json_loadb(text, size, 0, &problem);
    if (!json) {
        fail(error, STATUS_BAD_INPUT, "line %d: cut off or not JSON: %s", problem.line,
             problem.text);
        return NULL;
    }
    json_t *results = json_object_get(json, "results");
    /* A run that was stored without its causes needs its stacks to find them. */
    with_stacks = with_stacks || !json_object_get(json, "causes");
    for (size_t i = 0; !with_stacks && i < json_array_size(results); i++) {
        json_object_del(json_array_get(results, i), "stacks");
        json_object_del(json_array_get(results, i), "inventory");
    }
    return store_run_from_json(json, error);
}

static Run *load(const char *path, bool with_stacks, GError **error)
{
    if (!store_is_run(path)) {
        fail(error, STATUS_BAD_INPUT, "%s is not a run: %s", path,
             g_file_test(path, G_FILE_TEST_EXISTS) ? "it holds no run.json" : "it does not exist");
        return NULL;
    }
    g_autofree char *dir = run_dir(path);
    g_autofree char *file = store_path(&(Run){.dir = dir}, RUN_JSON, error);
    size_t size;
    g_autofree char *text = file ? read_file(file, LARGEST_RUN_JSON, &size, error) : NULL;
    if (!text)
        return NULL;
    Run *run = parse_run(text, size, with_stacks, error);
    if (run)
        run->dir = g_steal_pointer(&dir);
    else
        g_prefix_error(error, "%s: ", file);
    return run;
}

Run *store_load(const char *path, GError **error)
{
    return load(path, true, error);
}

Run *store_load_without_stacks(const char *path, GError **error)
{
    return load(path, false, error);
}

bool store_check_comparable(const Run *run, GError **error)
{
    bool fits = run->results->len <= MOST_RESULTS && run->drivers->len <= MOST_TARGETS;
    for (guint i = 0; fits && i < run->results->len; i++)
        fits = ((const Result *)run->results->pdata[i])->metrics->len <= MOST_METRICS;
    g_autoptr(GArray) targets = fits ? selection_devices((RunSelection){run, NULL}) : NULL;
    return (targets && targets->len <= MOST_TARGETS) ||
           fail(error, STATUS_BAD_INPUT,
                "%s is too large to compare: the limits are %d results, %d devices and %d metrics",
                run->dir, MOST_RESULTS, MOST_TARGETS, MOST_METRICS);
}

static const char *find_label(const Run *run, const char *name, GError **error)
{
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint i = 0; i < run->drivers->len; i++) {
        const Driver *driver = run->drivers->pdata[i];
        if (strcmp(driver->label, name) == 0)
            return driver->label;
        g_string_append_printf(labels, "%s%s", i > 0 ? ", " : "", driver->label);
    }
    fail(error, STATUS_BAD_INPUT, "%s has no driver \"%s\"; it has %s", run->dir, name,
         labels->len > 0 ? labels->str : "none");
    return NULL;
}

Run *store_load_selection(const char *argument, const char **driver, GError **error)
{
    *driver = NULL;
    g_autofree char *path = g_strdup(argument);
    for (char *colon; !store_is_run(path) && (colon = strrchr(path, ':'));)
        *colon = '\0';
    const bool split = store_is_run(path) && strcmp(path, argument) != 0;

    g_autoptr(Run) run = store_load(split ? path : argument, error);
    if (!run || !store_check_comparable(run, error))
        return NULL;
    *driver = split ? find_label(run, argument + strlen(path) + 1, error) : NULL;
    return !split || *driver ? g_steal_pointer(&run) : NULL;
}
