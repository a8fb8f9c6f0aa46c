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
    if (options->withheld)
        g_strv_builder_addv(names, (const char **)options->withheld);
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

bool causes_any_known(const GPtrArray *causes)
{
    for (guint i = 0; i < causes->len; i++)
        if (((const Cause *)causes->pdata[i])->known)
            return true;
    return false;
}
