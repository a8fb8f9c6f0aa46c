#include "collect/run/plan.h"

#include "base/files.h"
#include "host/interrupt.h"
#include "host/limits.h"
#include "store/source.h"

static bool prepare_own(Plan *plan, Scenario *scenario, GError **error)
{
    if (!plan->modules)
        plan->modules = make_temp_dir(error);
    if (!plan->modules || !scenario_compile(scenario, &plan->options, plan->modules, error))
        return false;
    g_autofree char *summary = scenario_describe(scenario, &plan->options, error);
    return summary != NULL;
}

static bool prepare_scenarios(Plan *plan, GError **error)
{
    const Scenario *own = NULL;
    for (guint i = 0; i < plan->scenarios->len; i++) {
        Scenario *scenario = plan->scenarios->pdata[i];
        Source *source = source_read(scenario->source, error);
        if (!source)
            return false;
        g_ptr_array_add(plan->sources, source);
        if (scenario->own && !prepare_own(plan, scenario, error))
            return false;
        own = scenario->own ? scenario : own;
    }
    if (own) /* the run records all the flags, since a ticket builds with them */
        scenario_inherit_flags(own, &plan->options);
    return true;
}

Plan *plan_new(const Options *options, GError **error)
{
    interrupt_catch();
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    options_copy(&plan->options, options);
    plan->shares_gpus = options->jobs > 0;
    limits_apply(&plan->options);
    plan->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    plan->scenarios = scenarios_resolve(options->scenarios, error);
    if (!plan->scenarios || !(plan->drivers = drivers_choose(&plan->options, error)) ||
        !prepare_scenarios(plan, error))
        return NULL;
    return g_steal_pointer(&plan);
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
