#include "collect/logs/logs.h"

#include "analysis/explain/explain.h"
#include "collect/run/run.h"
#include "store/store.h"
#include "util/util.h"

static const Driver *try_driver(LeakLog *log, const FoundDriver *found)
{
    if (found)
        load_address_find(log, found);
    origins_find(log);
    return found ? found->driver : NULL;
}

const Driver *log_driver_choose(LeakLog *log, const GPtrArray *drivers)
{
    for (guint i = 0; i < drivers->len; i++) {
        const Driver *driver = try_driver(log, drivers->pdata[i]);
        if (drivers->len == 1 || leak_log_same_driver(log))
            return driver;
    }
    return try_driver(log, drivers->len > 0 ? drivers->pdata[0] : NULL);
}

bool log_driver_measure(const Explanation *explanation, Options *options, const char *output,
                        Run **run, GError **error)
{
    const Driver *driver = explanation->driver;
    options->scenarios = explanation_scenarios(explanation);
    if (!driver || !options->scenarios[0] || (!output && !leak_log_same_driver(explanation->log)))
        return true;
    g_strfreev(options->drivers);
    options->drivers = g_new0(char *, 2);
    options->drivers[0] = g_strconcat(driver->label, "=", driver->given, NULL);

    g_autoptr(Plan) plan = plan_new(options, error);
    if (!plan)
        return false;
    g_autofree char *dir = output ? store_create(output, error) : make_temp_dir(error);
    *run = dir ? measure(plan, dir, error) : NULL;
    if (dir && !output)
        remove_tree(dir);
    return *run && ((*run)->complete || fail(error, STATUS_UNABLE, "interrupted"));
}
