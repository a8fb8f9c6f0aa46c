#include "model/run.h"

#include <math.h>
#include <string.h>

void options_copy(Options *to, const Options *from)
{
    *to = *from;
    to->scenarios = g_strdupv(from->scenarios);
    to->programs = g_strdupv(from->programs);
    to->directory = g_strdup(from->directory);
    to->drivers = g_strdupv(from->drivers);
    to->devices = g_strdupv(from->devices);
    to->env = g_strdupv(from->env);
    to->withheld = g_strdupv(from->withheld);
    to->mine = g_strdupv(from->mine);
    to->label = g_strdup(from->label);
    to->cflags = g_strdup(from->cflags);
    to->cxxflags = g_strdup(from->cxxflags);
    to->ldflags = g_strdup(from->ldflags);
}

void options_clear(Options *options)
{
    g_strfreev(options->scenarios);
    g_strfreev(options->programs);
    g_free(options->directory);
    g_strfreev(options->drivers);
    g_strfreev(options->devices);
    g_strfreev(options->env);
    g_strfreev(options->withheld);
    g_strfreev(options->mine);
    g_free(options->label);
    g_free(options->cflags);
    g_free(options->cxxflags);
    g_free(options->ldflags);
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

Device *device_new(void)
{
    return g_new0(Device, 1);
}

static void device_free(Device *device)
{
    g_free(device->name);
    g_free(device->vendor);
    g_free(device->type);
    g_free(device->version);
    g_free(device->driver_version);
    g_free(device->pci_address);
    g_free(device->pci_id);
    g_free(device);
}

Driver *driver_new(void)
{
    Driver *driver = g_new0(Driver, 1);
    driver->devices = g_ptr_array_new_with_free_func((GDestroyNotify)device_free);
    return driver;
}

static void library_clear(Library *library)
{
    g_free(library->path);
    g_free(library->build_id);
}

void driver_free(Driver *driver)
{
    if (!driver)
        return;
    g_free(driver->label);
    g_free(driver->given);
    g_free(driver->family);
    g_free(driver->vendor);
    g_free(driver->platform_version);
    g_free(driver->installed_by);
    library_clear(&driver->library);
    library_clear(&driver->loader);
    g_ptr_array_unref(driver->devices);
    g_free(driver);
}

static void machine_clear(Machine *machine)
{
    g_free(machine->label);
    g_free(machine->distribution);
    g_free(machine->kernel);
    g_free(machine->architecture);
    g_free(machine->cpu);
    g_free(machine->libc);
    g_free(machine->dri_devices);
    g_free(machine->pci_devices);
    g_free(machine->boot_parameters);
}

Explored *explored_new(void)
{
    return g_new0(Explored, 1);
}

void explored_free(Explored *explored)
{
    if (!explored)
        return;
    g_strfreev(explored->functions);
    g_strfreev(explored->suspects);
    g_strfreev(explored->hardly_searched);
    g_free(explored);
}

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);
    run->drivers = g_ptr_array_new_with_free_func((GDestroyNotify)driver_free);
    run->results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    run->causes = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free);
    return run;
}

void run_free(Run *run)
{
    if (!run)
        return;
    g_free(run->dir);
    g_free(run->clleak_version);
    g_free(run->jemalloc_version);
    g_free(run->started);
    g_free(run->finished);
    machine_clear(&run->machine);
    options_clear(&run->options);
    g_strfreev(run->environment);
    g_ptr_array_unref(run->drivers);
    g_ptr_array_unref(run->results);
    g_ptr_array_unref(run->causes);
    g_strfreev(run->stale_known);
    explored_free(run->explored);
    g_free(run);
}

const Driver *run_driver(const Run *run, const Result *result)
{
    for (guint i = 0; i < run->drivers->len; i++) {
        const Driver *driver = run->drivers->pdata[i];
        if (g_strcmp0(driver->label, result->driver) == 0)
            return driver;
    }
    return NULL;
}

const Device *run_device(const Run *run, const Result *result)
{
    const Driver *driver = run_driver(run, result);
    for (guint i = 0; driver && i < driver->devices->len; i++) {
        const Device *device = driver->devices->pdata[i];
        if (g_strcmp0(device->name, result->device) == 0)
            return device;
    }
    return NULL;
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
