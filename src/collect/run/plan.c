#include "collect/run/run.h"

#include "store/store.h"

static char *after_variable(const char *variable, const char *flags)
{
    const char *inherited = g_getenv(variable);
    return inherited && *inherited ? g_strjoin(" ", inherited, flags, NULL) : g_strdup(flags);
}

/* The run records the flags with those of the environment, since a ticket builds with them. */
static void inherit_flags(Options *options, const GPtrArray *scenarios)
{
    bool has_c = false, has_cxx = false;
    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *scenario = scenarios->pdata[i];
        if (!scenario->source)
            continue;
        const bool is_c = g_str_has_suffix(scenario->source, ".c");
        has_c = has_c || (scenario->own && is_c);
        has_cxx = has_cxx || !is_c;
    }
    if (!has_c && !has_cxx)
        return;
    g_autofree char *cflags = options->cflags;
    g_autofree char *ldflags = options->ldflags;
    options->cflags = after_variable(has_c ? "CFLAGS" : "CXXFLAGS", cflags);
    options->ldflags = after_variable("LDFLAGS", ldflags);
    if (has_c && has_cxx && !options->cxxflags) {
        char *cxxflags = after_variable("CXXFLAGS", cflags);
        options->cxxflags = cxxflags ? cxxflags : g_strdup("");
    }
}

static bool prepare_own(Plan *plan, Scenario *scenario, const Source *source, GError **error)
{
    if (plan->replays) {
        scenario->module = g_strdup_printf("%s/%s" SEQUENCE_MODULE, plan->modules, scenario->name);
        return survey_scenario(scenario, &plan->options, error);
    }
    if (!plan->modules)
        plan->modules = make_temp_dir(error);
    return plan->modules &&
           scenario_compile(scenario, source, &plan->options, plan->modules, error) &&
           (scenario->command || survey_scenario(scenario, &plan->options, error));
}

static bool prepare_scenarios(Plan *plan, GError **error)
{
    inherit_flags(&plan->options, plan->scenarios);
    bool has_programs = false;
    for (guint i = 0; i < plan->scenarios->len; i++) {
        Scenario *scenario = plan->scenarios->pdata[i];
        Source *source = scenario->source ? source_read(scenario->source, error) : NULL;
        g_ptr_array_add(plan->sources, source);
        if (scenario->source &&
            (!source || (scenario->own && !prepare_own(plan, scenario, source, error))))
            return false;
        has_programs |= scenario->command != NULL;
    }
    if (has_programs && !plan->options.follows_calls)
        notice("a program may run thousands of times, and writes its files each time; only those "
               "in TMPDIR are removed");
    return true;
}

/* Takes the scenarios, which are NULL after an error. */
static Plan *plan_of(const Options *options, GPtrArray *scenarios, GError **error)
{
    interrupt_catch();
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    options_copy(&plan->options, options);
    plan->shares_gpus = options->jobs > 0;
    limits_apply(&plan->options);
    plan->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    plan->scenarios = scenarios;
    if (!scenarios || !(plan->drivers = drivers_choose(&plan->options, error)) ||
        !prepare_scenarios(plan, error))
        return NULL;
    return g_steal_pointer(&plan);
}

Plan *plan_new(const Options *options, GError **error)
{
    return plan_of(options, scenarios_resolve(options->scenarios, options->programs, error), error);
}

/* The run's options may name them by relative paths. NULL where it took the installed ones. */
static char **drivers_of(const Run *run)
{
    char **drivers = NULL;
    for (guint i = 0; run->options.drivers && i < run->drivers->len; i++) {
        const Driver *driver = run->drivers->pdata[i];
        g_autofree char *named = g_strconcat(driver->label, "=", driver->given, NULL);
        const bool was_named = g_environ_getenv(run->options.drivers, driver->label);
        texts_add_once(&drivers, was_named && driver->given ? named : driver->given);
    }
    return drivers;
}

static void announce(const Run *run, const Options *options)
{
    g_autoptr(GString) settings = g_string_new(NULL);
    shell_add_all(settings, options->env);
    notice("running the scenarios of %s again%s%s", run->dir, settings->len ? ", with " : "",
           settings->str);
    for (char **name = run->options.withheld; name && *name; name++)
        if (!g_getenv(*name) && !(options->env && g_environ_getenv(options->env, *name)))
            notice("the run had %s set, and does not store its value", *name);
}

Plan *plan_again(const Options *options, const Run *run, GError **error)
{
    const Options *old = &run->options;
    g_auto(GStrv) drivers = drivers_of(run);
    Options again = *options; /* it borrows all that it points to */
    again.drivers = options->drivers ? options->drivers : drivers;
    again.devices = options->drivers || options->devices ? options->devices : old->devices;
    again.env = options->env ? options->env : old->env;
    again.mine = options->mine ? options->mine : old->mine;
    again.cflags = options->cflags ? options->cflags : old->cflags;
    again.cxxflags = options->cflags ? NULL : old->cxxflags;
    again.ldflags = options->ldflags ? options->ldflags : old->ldflags;
    again.timeout = options->timeout > 0 ? options->timeout : old->timeout;
    again.fresh_context |= old->fresh_context;
    if (!options->iterations && options->time == 0 && options->min_time == 0) {
        again.iterations = old->iterations;
        again.time = old->time;
        again.min_time = old->min_time;
    }
    for (guint i = 0; i < run->results->len; i++) {
        const Program *program = ((const Result *)run->results->pdata[i])->program;
        if (program && program->directory && g_file_test(program->directory, G_FILE_TEST_IS_DIR))
            again.directory = program->directory;
    }
    GPtrArray *scenarios = scenarios_of_run(run, error);
    if (scenarios)
        announce(run, &again);
    return plan_of(&again, scenarios, error);
}

Plan *plan_without_scenarios(const Options *options, GError **error)
{
    return plan_of(options, g_ptr_array_new(), error);
}

bool plan_set_scenarios(Plan *plan, char *const *arguments, GError **error)
{
    g_ptr_array_unref(plan->scenarios);
    g_ptr_array_set_size(plan->sources, 0);
    plan->scenarios = *arguments ? scenarios_resolve(arguments, NULL, error) : g_ptr_array_new();
    return plan->scenarios && prepare_scenarios(plan, error);
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    if (plan->modules)
        remove_tree(plan->modules);
    g_free(plan->modules);
    options_clear(&plan->options);
    g_clear_pointer(&plan->scenarios, g_ptr_array_unref);
    g_clear_pointer(&plan->sources, g_ptr_array_unref);
    g_clear_pointer(&plan->drivers, g_ptr_array_unref);
    g_free(plan);
}
