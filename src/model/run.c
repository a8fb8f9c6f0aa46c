#include "model/run.h"

#include <math.h>
#include <string.h>

void options_copy(Options *to, const Options *from)
{
    *to = *from;
    schema_copy_members(&options_schema, to);
}

void options_clear(Options *options)
{
    schema_free_members(&options_schema, options);
    *options = (Options){0};
}

void options_withhold(Options *options, bool (*is_kept)(const char *setting))
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new(), names = g_strv_builder_new();
    for (char **name = options->withheld; name && *name; name++)
        g_strv_builder_add(names, *name);
    for (char **setting = options->env; setting && *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        if (is_kept(*setting))
            g_strv_builder_add(kept, *setting);
        else
            g_strv_builder_add(names, name);
    }
    g_strfreev(options->env);
    g_strfreev(options->withheld);
    options->env = g_strv_builder_end(kept);
    options->withheld = g_strv_builder_end(names);
}

const char *options_compiler_flags(const Options *options, const char *source)
{
    const bool own_flags = options->cxxflags && !g_str_has_suffix(source, ".c");
    return own_flags ? options->cxxflags : options->cflags;
}

const Driver *run_driver(const Run *run, const Result *result)
{
    return FIND_BY(run->drivers, Driver, label, result->driver);
}

const Device *run_device(const Run *run, const Result *result)
{
    const Driver *driver = run_driver(run, result);
    return driver ? FIND_BY(driver->devices, Device, name, result->device) : NULL;
}

double run_start_time(const Run *run)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time =
        run->started ? g_date_time_new_from_iso8601(run->started, utc) : NULL;
    return time ? (double)g_date_time_to_unix(time) +
                      (double)g_date_time_get_microsecond(time) / G_USEC_PER_SEC
                : NAN;
}

Cause *causes_find(const GPtrArray *causes, const char *id)
{
    return FIND_BY(causes, Cause, id, id);
}

void known_cause_free(KnownCause *cause)
{
    g_free(cause->id);
    g_free(cause->driver);
    g_free(cause->until);
    g_strfreev(cause->also);
    g_free(cause->note);
    g_free(cause);
}

bool causes_any_known(const GPtrArray *causes)
{
    for (guint i = 0; i < causes->len; i++)
        if (((const Cause *)causes->pdata[i])->known)
            return true;
    return false;
}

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

bool result_is_on_driver(const Result *result, const char *pattern)
{
    return !pattern || text_fits_glob(result->driver, pattern) ||
           text_fits_glob(result->family, pattern);
}
