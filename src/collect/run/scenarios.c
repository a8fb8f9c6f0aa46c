#include "collect/run/run.h"

#include "store/store.h"

#include <fnmatch.h>

static const char *const core_six[] = {"platform", "context",   "build", "enqueue",
                                       "buffer",   "lifecycle", NULL};

static void scenario_free(Scenario *scenario)
{
    g_free(scenario->name);
    g_free(scenario->source);
    g_free(scenario->module);
    g_free(scenario->summary);
    g_strfreev(scenario->calls);
    g_strfreev(scenario->command);
    g_free(scenario);
}

/* The core six, then the rest by name. */
static GPtrArray *built_in_names(void)
{
    g_autofree char *dir = installed_path("lib/clleak/scenarios");
    g_autoptr(GPtrArray) files = list_dir(dir);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < files->len; i++) {
        char *name = files->pdata[i];
        if (!g_str_has_suffix(name, ".so"))
            continue;
        *strrchr(name, '.') = '\0';
        if (!g_strv_contains(core_six, name))
            g_ptr_array_add(names, g_strdup(name));
    }
    text_sort(names);
    for (int i = 0; core_six[i]; i++)
        g_ptr_array_insert(names, i, g_strdup(core_six[i]));
    return names;
}

static bool is_built_in(const char *name)
{
    g_autoptr(GPtrArray) names = built_in_names();
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

bool names_run(const char *argument)
{
    return store_is_run(argument) && !g_str_equal(argument, "all") && !is_built_in(argument);
}

static Scenario *built_in(const char *name)
{
    g_autofree char *source = g_strdup_printf("share/clleak/scenarios/%s.c", name);
    g_autofree char *module = g_strdup_printf("lib/clleak/scenarios/%s.so", name);
    Scenario *scenario = g_new0(Scenario, 1);
    scenario->name = g_strdup(name);
    scenario->source = installed_path(source);
    scenario->module = installed_path(module);
    return scenario;
}

static Scenario *users_own(const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    *strrchr(file, '.') = '\0';
    Scenario *scenario = g_new0(Scenario, 1);
    scenario->name = g_utf8_make_valid(*file ? file : "scenario", -1);
    scenario->source = g_canonicalize_filename(path, NULL);
    scenario->own = true;
    return scenario;
}

bool names_source(const char *argument)
{
    return g_regex_match_simple("\\.(c|cc|cpp|cxx)$", argument, G_REGEX_RAW, 0);
}

static const char *path_of(const Scenario *scenario)
{
    return scenario->source ? scenario->source : scenario->module;
}

/* Takes the scenario, which may be NULL after an error. The same one twice is kept once. */
static bool add(GPtrArray *scenarios, Scenario *scenario, GError **error)
{
    if (!scenario)
        return false;
    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *other = scenarios->pdata[i];
        if (strcmp(other->name, scenario->name) != 0)
            continue;
        const bool same =
            strcmp(path_of(other), path_of(scenario)) == 0 ||
            fail(error, STATUS_BAD_INPUT, "%s and %s would both be the scenario \"%s\"; rename one",
                 path_of(other), path_of(scenario), scenario->name);
        scenario_free(scenario);
        return same;
    }
    g_ptr_array_add(scenarios, scenario);
    return true;
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t k = 0; k <= length; k++)
        row[k] = k;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= length; k++) {
            const size_t replaced = diagonal + (g_ascii_tolower(*a) != b[k - 1]);
            diagonal = row[k];
            row[k] = MIN(replaced, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[length];
}

static const char *nearest(const char *word, const GPtrArray *names)
{
    const char *best = names->pdata[0];
    for (guint i = 1; i < names->len; i++)
        if (edit_distance(word, names->pdata[i]) < edit_distance(word, best))
            best = names->pdata[i];
    return best;
}

static bool add_argument(GPtrArray *scenarios, const char *argument, const GPtrArray *names,
                         GError **error)
{
    if (names_run(argument))
        return fail(error, STATUS_BAD_INPUT,
                    "%s is a run, which only `clleak run RUN` takes, without other scenarios",
                    argument);
    if (names_program(argument) && !is_built_in(argument))
        return add(scenarios, program_new((char *const[]){(char *)argument, NULL}, error), error);
    if (names_source(argument))
        return g_file_test(argument, G_FILE_TEST_IS_REGULAR)
                   ? add(scenarios, users_own(argument), error)
                   : fail(error, STATUS_BAD_INPUT, "the scenario file %s does not exist", argument);
    const char *pattern = strcmp(argument, "all") == 0 ? "*" : argument;
    bool matched = false;
    for (guint i = 0; i < names->len; i++) {
        if (fnmatch(pattern, names->pdata[i], 0) != 0)
            continue;
        matched = true;
        if (!add(scenarios, built_in(names->pdata[i]), error))
            return false;
    }
    return matched || fail(error, STATUS_BAD_INPUT,
                           "unknown scenario \"%s\"; the nearest is \"%s\" (see `clleak list "
                           "scenarios`; your own is a .c or .cpp file, or the path of a program)",
                           argument, nearest(argument, names));
}

GPtrArray *scenarios_resolve(char *const *arguments, char *const *programs, GError **error)
{
    g_autoptr(GPtrArray) names = built_in_names();
    g_autoptr(GPtrArray) scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
    const char *const *wanted =
        (arguments && *arguments) || programs ? (const char *const *)arguments : core_six;
    for (; wanted && *wanted; wanted++)
        if (!add_argument(scenarios, *wanted, names, error))
            return NULL;
    for (; programs && *programs; programs++) {
        g_auto(GStrv) command = NULL;
        if (!g_shell_parse_argv(*programs, NULL, &command, NULL))
            fail(error, STATUS_BAD_INPUT, "cannot read the command \"%s\"", *programs);
        if (!command || !add(scenarios, program_new(command, error), error))
            return NULL;
    }
    return g_steal_pointer(&scenarios);
}

/* A file's name may be plainer than its scenario's `name`, which may be NULL. */
static Scenario *stored_source(const Run *run, const char *relative, const char *name,
                               GError **error)
{
    g_autofree char *path = store_path(run, relative, error);
    if (!path ||
        !(names_source(path) || fail(error, STATUS_BAD_INPUT, "%s is no .c or .cpp file", path)))
        return NULL;
    Scenario *scenario = users_own(path);
    if (name && *name && !strchr(name, '/')) {
        g_free(scenario->name);
        scenario->name = g_strdup(name);
    }
    return scenario;
}

static bool add_result(GPtrArray *scenarios, const Run *run, const Result *result, GError **error)
{
    if (result->program && result->program->command[0])
        return add(scenarios, program_new(result->program->command, error), error);
    if (result_is_built_in(result) && is_built_in(result->scenario))
        return add(scenarios, built_in(result->scenario), error);
    if (result->source)
        return add(scenarios, stored_source(run, result->source, result->scenario, error), error);
    return fail(error, STATUS_BAD_INPUT,
                "%s has no scenario for %s; only what `run`, `nightly`, `explore` or `reduce` "
                "measured can be run again",
                run->dir, result->scenario);
}

GPtrArray *scenarios_of_run(const Run *run, GError **error)
{
    g_autoptr(GPtrArray) scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
    for (guint i = 0; i < run->results->len; i++)
        if (!add_result(scenarios, run, run->results->pdata[i], error))
            return NULL;
    for (char **file = run->explored ? run->explored->suspects : NULL; file && *file; file++) {
        Scenario *suspect = stored_source(run, *file, NULL, error);
        if (suspect && FIND_BY(scenarios, Scenario, name, suspect->name))
            scenario_free(suspect); /* one device has measured it */
        else if (!add(scenarios, suspect, error))
            return NULL;
    }
    if (scenarios->len == 0)
        fail(error, STATUS_BAD_INPUT, "%s has no scenario to run again", run->dir);
    return scenarios->len > 0 ? g_steal_pointer(&scenarios) : NULL;
}

GPtrArray *scenarios_catalogue(const Options *options, GError **error)
{
    char all[] = "all";
    g_autoptr(GPtrArray) scenarios = scenarios_resolve((char *const[]){all, NULL}, NULL, error);
    for (guint i = 0; i < scenarios->len; i++)
        if (!survey_scenario(scenarios->pdata[i], options, error))
            return NULL;
    return g_steal_pointer(&scenarios);
}
