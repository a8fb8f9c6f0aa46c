#include "collect/watch/parts.h"

#include "store/store.h"

#include <stdlib.h>

static char *text_of(const char *recorded)
{
    return *recorded ? g_strstrip(g_utf8_make_valid(recorded, -1)) : NULL;
}

static void replace_library(Library *library, const char *path)
{
    g_free(library->path);
    g_free(library->build_id);
    library->path = *path ? realpath(path, NULL) : NULL;
    library->build_id = library->path ? library_build_id(library->path) : NULL;
}

/* An installed driver goes by its .icd file, and so gets the label that `clleak run` gives it.
 * NULL where no such file names the library. */
static char *installed_as(const char *library, const Options *options)
{
    g_auto(GStrv) env = environment_with(options->env);
    g_autoptr(GPtrArray) installed = locate_installed(env);
    g_autofree char *name = g_path_get_basename(library);
    for (guint i = 0; i < installed->len; i++) {
        const FoundDriver *found = installed->pdata[i];
        if (strcmp(found->library, library) == 0 || strcmp(found->library, name) == 0)
            return g_strdup(found->driver->given);
    }
    return NULL;
}

/* A program shows the library that its calls end in, and a driver may forward them to another. */
static bool leads_to(const FoundDriver *found, const char *path)
{
    return FIND_BY(found->entry_points, EntryPoint, module, path) ||
           g_strcmp0(found->driver->library.path, path) == 0;
}

static Driver *copy_found(const FoundDriver *found, Run *run)
{
    Driver *driver = driver_copy(found->driver);
    if (!driver->installed_by)
        driver->installed_by = provenance_package(driver->library.path, found->prefix);
    if (!run->jemalloc_version)
        run->jemalloc_version = g_strdup(found->jemalloc_version);
    return driver;
}

/* A wrapper script may have set up what the driver needs, so the survey may come to nothing. */
static Driver *survey(const Identity *identity, const char *icd, Run *run)
{
    g_autofree char *given = g_strdup(icd ? icd : identity->library);
    const Options options = {.drivers = (char *[]){given, NULL}, .env = run->options.env};
    g_autoptr(GPtrArray) found = drivers_survey(&options, NULL);
    Driver *driver = found && found->len ? copy_found(found->pdata[0], run) : driver_new();
    if (!driver->label)
        driver->label = text_file_name(identity->family);
    if (!driver->family)
        driver->family = text_of(identity->family);
    replace_library(&driver->library, identity->library);
    return driver;
}

static bool has_label(const void *drivers, const char *label)
{
    return FIND_BY(drivers, Driver, label, label);
}

static Driver *add_driver(Run *run, Driver *driver, const Identity *identity)
{
    g_autofree char *label = driver->label;
    driver->label = text_unique(label, "-", has_label, run->drivers);
    replace_library(&driver->loader, identity->loader);
    g_ptr_array_add(run->drivers, driver);
    return driver;
}

/* The driver that a program found by itself, and whose calls end in the library at `path`. */
static const Driver *unchosen_driver(const Identity *identity, const char *path, Run *run)
{
    const Driver *known = FIND_BY(run->drivers, Driver, library.path, path);
    if (known)
        return known;
    g_autofree char *icd = installed_as(identity->library, &run->options);
    g_autoptr(GPtrArray) installed =
        icd ? NULL : drivers_survey(&(Options){.env = run->options.env}, NULL);
    for (guint i = 0; installed && i < installed->len; i++) {
        const FoundDriver *found = installed->pdata[i];
        if (!leads_to(found, path))
            continue;
        known = FIND_BY(run->drivers, Driver, library.path, found->driver->library.path);
        return known ? known : add_driver(run, copy_found(found, run), identity);
    }
    return add_driver(run, survey(identity, icd, run), identity);
}

const Driver *name_driver(const Identity *identity, const FoundDriver *chosen, Run *run)
{
    g_autofree char *path = realpath(identity->library, NULL);
    if (!chosen || (path && !leads_to(chosen, path)))
        return path ? unchosen_driver(identity, path, run) : NULL;
    const Driver *known = FIND_BY(run->drivers, Driver, label, chosen->driver->label);
    return known ? known : add_driver(run, copy_found(chosen, run), identity);
}

void name_device(Result *result, const Identity *identity, const FoundDriver *chosen, Run *run)
{
    const Driver *driver = name_driver(identity, chosen, run);
    if (!driver)
        return;
    result->driver = g_strdup(driver->label);
    result->family = identity->family[0] ? text_of(identity->family) : g_strdup(driver->family);
    result->driver_version = text_of(identity->driver_version);
    result->device = text_of(identity->device);
    if (!result->device || run_device(run, result))
        return;
    if (run->options.devices) /* clCreateContextFromType gets past --device */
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

static bool name_is_taken(const void *run_result, const char *name)
{
    const RunResult *entry = run_result;
    for (guint i = 0; i < entry->run->results->len; i++) {
        const Result *other = entry->run->results->pdata[i];
        if (g_strcmp0(other->driver, entry->result->driver) == 0 &&
            g_strcmp0(other->variant, entry->result->variant) == 0 &&
            strcmp(other->scenario, name) == 0)
            return true;
    }
    return false;
}

void name_result(Result *result, const Run *run)
{
    const char *rank = result->watched->rank;
    g_autofree char *program = program_name(result->watched->process);
    g_autofree char *name = g_strconcat(program, rank ? "-rank" : NULL, rank, NULL);
    g_free(result->scenario);
    result->scenario = text_unique(name, "-", name_is_taken, &(RunResult){run, result});
    g_autofree char *stem = store_stem(run, result);
    result->samples = g_strconcat(stem, ".csv", NULL);
}
