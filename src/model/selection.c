#include "model/run.h"

#include <math.h>

bool same_device(const Result *a, const Result *b)
{
    return g_strcmp0(a->driver, b->driver) == 0 && g_strcmp0(a->device, b->device) == 0;
}

bool same_scenario(const Result *a, const Result *b)
{
    return g_strcmp0(a->scenario, b->scenario) == 0 && g_strcmp0(a->variant, b->variant) == 0;
}

GArray *selection_devices(RunSelection selection)
{
    GArray *devices = g_array_new(FALSE, FALSE, sizeof(RunResult));
    for (guint i = 0; i < selection.run->results->len; i++) {
        const RunResult entry = {selection.run, selection.run->results->pdata[i]};
        bool skip = selection.driver && g_strcmp0(selection.driver, entry.result->driver) != 0;
        for (guint t = 0; !skip && t < devices->len; t++)
            skip = same_device(g_array_index(devices, RunResult, t).result, entry.result);
        if (!skip)
            g_array_append_val(devices, entry);
    }
    return devices;
}

const Metric *metric_of(RunResult entry, const char *name)
{
    return entry.result && name ? result_metric(entry.result, name) : NULL;
}

double footprint_of(RunResult entry, const char *name)
{
    const Metric *metric = metric_of(entry, name);
    if (!metric || isnan(metric->fit.one_time))
        return NAN;
    const bool heap = g_str_equal(name, metric_table[METRIC_HEAP].name);
    return fmax(metric->fit.one_time, 0) + (heap ? fmax(result_setup_cost(entry.result), 0) : 0);
}

bool leaks_or_fails(RunResult entry, const char *metric)
{
    if (!metric)
        return entry.result && verdict_is_failure(entry.result->verdict);
    const Metric *measured = metric_of(entry, metric);
    return measured && measured->fit.verdict == GROWTH_LEAK && metric_counts(measured);
}

bool driver_changed(RunResult old, RunResult new)
{
    const Driver *before = run_driver(old.run, old.result),
                 *after = run_driver(new.run, new.result);
    return g_strcmp0(old.result->driver_version, new.result->driver_version) != 0 ||
           (before && after && texts_differ(before->library.build_id, after->library.build_id));
}
