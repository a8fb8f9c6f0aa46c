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
    if (has_c && has_cxx) {
        char *cxxflags = after_variable("CXXFLAGS", cflags);
        options->cxxflags = cxxflags ? cxxflags : g_strdup("");
    }
}

static bool prepare_own(Plan *plan, Scenario *scenario, GError **error)
{
    if (plan->replays) {
        scenario->module = g_strdup_printf("%s/%s" SEQUENCE_MODULE, plan->modules, scenario->name);
        return survey_scenario(scenario, &plan->options, error);
    }
    if (!plan->modules)
        plan->modules = make_temp_dir(error);
    return plan->modules && scenario_compile(scenario, &plan->options, plan->modules, error) &&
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
        if (scenario->source && (!source || (scenario->own && !prepare_own(plan, scenario, error))))
            return false;
        has_programs |= scenario->command != NULL;
    }
    if (has_programs && !plan->options.follows_calls)
        notice("a program may run thousands of times, and writes its files each time; only those "
               "in TMPDIR are removed");
    return true;
}

static Plan *plan_begin(const Options *options)
{
    interrupt_catch();
    Plan *plan = g_new0(Plan, 1);
    options_copy(&plan->options, options);
    plan->shares_gpus = options->jobs > 0;
    limits_apply(&plan->options);
    plan->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    return plan;
}

Plan *plan_new(const Options *options, GError **error)
{
    g_autoptr(Plan) plan = plan_begin(options);
    plan->scenarios = scenarios_resolve(options->scenarios, options->programs, error);
    if (!plan->scenarios || !(plan->drivers = drivers_choose(&plan->options, error)) ||
        !prepare_scenarios(plan, error))
        return NULL;
    return g_steal_pointer(&plan);
}

Plan *plan_without_scenarios(const Options *options, GError **error)
{
    g_autoptr(Plan) plan = plan_begin(options);
    plan->scenarios = g_ptr_array_new();
    plan->drivers = drivers_choose(&plan->options, error);
    return plan->drivers ? g_steal_pointer(&plan) : NULL;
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
