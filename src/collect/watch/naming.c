#include "collect/watch/naming.h"

#include "base/text.h"
#include "host/provenance.h"
#include "host/sandbox.h"
#include "store/store.h"

#include <stdlib.h>

static char *text_of(const char *recorded)
{
    return *recorded ? g_strstrip(g_utf8_make_valid(recorded, -1)) : NULL;
}

static Library library_at(const char *path)
{
    char *real = *path ? realpath(path, NULL) : NULL;
    return (Library){real, real ? library_build_id(real) : NULL};
}

static void replace_library(Library *library, const char *path)
{
    g_free(library->path);
    g_free(library->build_id);
    *library = library_at(path);
}

/* An installed driver goes by its .icd file, and so gets the label that `clleak run` gives it. */
static char *how_to_give(const char *library, const Options *options)
{
    g_autoptr(GPtrArray) installed = g_ptr_array_new_with_free_func((GDestroyNotify)location_free);
    g_auto(GStrv) env = environment_with(options->env);
    locate_installed(env, installed);
    g_autofree char *name = g_path_get_basename(library);
    for (guint i = 0; i < installed->len; i++) {
        const Location *location = installed->pdata[i];
        if (strcmp(location->library, library) == 0 || strcmp(location->library, name) == 0)
            return g_strdup(location->given);
    }
    return g_strdup(library);
}

static Driver *copy_found(const FoundDriver *found, Run *run)
{
    Driver *driver = store_copy_driver(found->driver);
    if (!driver->installed_by)
        driver->installed_by = provenance_package(driver->library.path, found->location->prefix);
    if (!run->jemalloc_version)
        run->jemalloc_version = g_strdup(found->jemalloc_version);
    return driver;
}

/* A wrapper script may have set up what the driver needs, so the survey may come to nothing. */
static Driver *survey(const Identity *identity, Run *run)
{
    g_autofree char *given = how_to_give(identity->library, &run->options);
    const Options options = {.drivers = (char *[]){given, NULL}, .env = run->options.env};
    g_autoptr(GPtrArray) found = drivers_survey(&options, NULL);
    Driver *driver = found && found->len ? copy_found(found->pdata[0], run) : driver_new();
    if (!driver->label)
        driver->label = text_file_name(identity->family);
    if (!driver->family)
        driver->family = text_of(identity->family);
    return driver;
}

static bool has_label(const Run *run, const char *label)
{
    for (guint i = 0; i < run->drivers->len; i++)
        if (strcmp(((const Driver *)run->drivers->pdata[i])->label, label) == 0)
            return true;
    return false;
}

static Driver *add_driver(Run *run, Driver *driver, const Identity *identity)
{
    g_autofree char *label = g_strdup(driver->label);
    for (unsigned twin = 2; has_label(run, driver->label); twin++) {
        g_free(driver->label);
        driver->label = g_strdup_printf("%s-%u", label, twin);
    }
    if (identity->library[0])
        replace_library(&driver->library, identity->library);
    replace_library(&driver->loader, identity->loader);
    g_ptr_array_add(run->drivers, driver);
    return driver;
}

/* NULL for a process that made no context, unless it was given a driver. */
static const Driver *driver_of(const Identity *identity, const FoundDriver *chosen, Run *run)
{
    g_autofree char *path = realpath(identity->library, NULL);
    if (chosen && path && g_strcmp0(path, chosen->driver->library.path) != 0)
        chosen = NULL;
    for (guint i = 0; i < run->drivers->len; i++) {
        const Driver *driver = run->drivers->pdata[i];
        if (chosen ? strcmp(driver->label, chosen->driver->label) == 0
                   : path && g_strcmp0(driver->library.path, path) == 0)
            return driver;
    }
    if (chosen)
        return add_driver(run, copy_found(chosen, run), identity);
    return path ? add_driver(run, survey(identity, run), identity) : NULL;
}

/* A program can get past --device with clCreateContextFromType. */
static void add_device(const Driver *driver, const Result *result, const Run *run)
{
    if (!result->device || run_device(run, result))
        return;
    if (run->options.devices)
        notice("the program chose the device \"%s\", which --device does not name", result->device);
    Device *device = device_new();
    device->index = driver->devices->len;
    device->name = g_strdup(result->device);
    device->driver_version = g_strdup(result->driver_version);
    g_ptr_array_add(driver->devices, device);
}

/* The script or module among Python's arguments, or NULL. */
static const char *python_script(char *const *words)
{
    for (; *words && **words == '-'; words++) {
        if (g_str_equal(*words, "-c"))
            return NULL;
        if (g_str_equal(*words, "-m"))
            return words[1];
        words += words[1] && (g_str_equal(*words, "-W") || g_str_equal(*words, "-X"));
    }
    return *words;
}

/* "app" for ./app, and "train.py" for python3 train.py. */
static char *program_name(char *const *arguments)
{
    g_autofree char *program = g_path_get_basename(arguments[0]);
    const char *script = g_str_has_prefix(program, "python") ? python_script(arguments + 1) : NULL;
    g_autofree char *name = g_path_get_basename(script ? script : program);
    return text_file_name(name);
}

static bool name_is_taken(const Run *run, const Result *result)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *other = run->results->pdata[i];
        if (g_strcmp0(other->driver, result->driver) == 0 &&
            g_strcmp0(other->variant, result->variant) == 0 &&
            strcmp(other->scenario, result->scenario) == 0)
            return true;
    }
    return false;
}

void name_by_arguments(Result *result, char *const *arguments, const Run *run)
{
    g_autofree char *name = program_name(arguments);
    for (unsigned twin = 1; twin == 1 || name_is_taken(run, result); twin++) {
        g_free(result->scenario);
        result->scenario = twin == 1 ? g_strdup(name) : g_strdup_printf("%s-%u", name, twin);
    }
    g_autofree char *stem = store_stem(run, result);
    result->samples = g_strconcat(stem, ".csv", NULL);
}

Result *name_result(const Process *process, const char *variant, const FoundDriver *chosen,
                    Run *run)
{
    const Identity *identity = &process->record->identity;
    const Driver *driver = process->record->uses_opencl ? driver_of(identity, chosen, run) : NULL;
    Result *result = result_new();
    result->variant = g_strdup(variant);
    if (driver) {
        result->driver = g_strdup(driver->label);
        result->family = identity->family[0] ? text_of(identity->family) : g_strdup(driver->family);
        result->driver_version = text_of(identity->driver_version);
        result->device = text_of(identity->device);
        add_device(driver, result, run);
    }
    name_by_arguments(result, process->arguments, run);
    return result;
}
