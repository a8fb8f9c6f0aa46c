/* Surveys the drivers, labels them, and chooses those of them and of their devices to measure. */
#include "host/drivers.h"

#include <string.h>

/* "pocl" for pocl.icd and for libpocl.so.2. */
static char *short_name(const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    const bool icd = g_str_has_suffix(file, ".icd");
    const char *name = !icd && g_str_has_prefix(file, "lib") ? file + strlen("lib") : file;
    const char *end = icd ? strrchr(name, '.') : strstr(name, ".so");
    return end && end > name ? g_strndup(name, (gsize)(end - name)) : g_strdup(name);
}

static bool label_is_taken(const void *found_drivers, const char *label)
{
    const GPtrArray *drivers = found_drivers;
    for (guint i = 0; i < drivers->len; i++)
        if (g_strcmp0(((const FoundDriver *)drivers->pdata[i])->driver->label, label) == 0)
            return true;
    return false;
}

/* "pocl-7.1": any NAME, the short name, and at most three numbers of the driver's version. */
static void give_default_label(FoundDriver *found, const GPtrArray *drivers)
{
    g_autofree char *name = short_name(found->driver->given);
    const GPtrArray *devices = found->driver->devices;
    const char *version = devices->len ? ((const Device *)devices->pdata[0])->driver_version : NULL;
    static GRegex *numbers;
    g_autofree char *number =
        version ? text_find(&numbers, "(\\d+(?:\\.\\d+){0,2})", version) : NULL;
    g_autofree char *own = g_strjoin("-", name, number, NULL);
    g_autofree char *base = found->name ? g_strconcat(found->name, "-", own, NULL) : g_strdup(own);
    found->driver->label = text_unique(base, "-", label_is_taken, drivers);
}

/* A NAME given to a directory with several working drivers is only the start of their labels. */
static bool shares_name(const FoundDriver *found, const GPtrArray *drivers)
{
    for (guint i = 0; found->optional && i < drivers->len; i++) {
        const FoundDriver *other = drivers->pdata[i];
        if (other != found && (found->driver->problem || !other->driver->problem) &&
            g_strcmp0(other->name, found->name) == 0)
            return true;
    }
    return false;
}

static bool give_labels(const GPtrArray *drivers, GError **error)
{
    for (guint i = 0; i < drivers->len; i++) {
        FoundDriver *found = drivers->pdata[i];
        if (!found->name || shares_name(found, drivers))
            continue;
        g_autofree char *name = g_utf8_make_valid(found->name, -1);
        if (label_is_taken(drivers, name))
            return fail(error, STATUS_BAD_INPUT, "two drivers are named \"%s\"", name);
        found->driver->label = g_steal_pointer(&name);
    }
    for (guint i = 0; i < drivers->len; i++)
        if (!((FoundDriver *)drivers->pdata[i])->driver->label)
            give_default_label(drivers->pdata[i], drivers);
    return true;
}

/* One library can be installed twice, by two .icd files or by OCL_ICD_FILENAMES as well. */
static bool repeats_earlier(const GPtrArray *drivers, const FoundDriver *found)
{
    const char *path = found->driver->library.path;
    for (guint i = 0; path && drivers->pdata[i] != found; i++)
        if (g_strcmp0(((const FoundDriver *)drivers->pdata[i])->driver->library.path, path) == 0)
            return true;
    return false;
}

GPtrArray *drivers_survey(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = locate_drivers(options, error);
    for (guint i = 0; drivers && i < drivers->len;) {
        if (!survey_driver(drivers->pdata[i], options, error))
            return NULL;
        if (!options->drivers && repeats_earlier(drivers, drivers->pdata[i]))
            g_ptr_array_remove_index(drivers, i);
        else
            i++;
    }
    return drivers && give_labels(drivers, error) ? g_steal_pointer(&drivers) : NULL;
}

static bool selects(const char *selector, const Device *device)
{
    guint64 index;
    if (strcmp(selector, "all") == 0)
        return true;
    /* A number that no device could have, such as 4090, is part of a name. */
    if (g_ascii_string_to_unsigned(selector, 10, 0, 255, &index, NULL))
        return index == device->index;
    g_autofree char *name = g_ascii_strdown(device->name, -1);
    g_autofree char *part = g_ascii_strdown(selector, -1);
    return strstr(name, part) || g_strcmp0(part, device->type) == 0;
}

static bool is_chosen(char *const *selectors, const Device *device)
{
    if (!selectors)
        return device->index == 0;
    for (; *selectors; selectors++)
        if (selects(*selectors, device))
            return true;
    return false;
}

static char *device_names(const GPtrArray *devices)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < devices->len; i++)
        g_string_append_printf(names, "%s%u \"%s\"", i ? ", " : "", i,
                               ((const Device *)devices->pdata[i])->name);
    return g_string_free(names, FALSE);
}

static void keep_chosen_devices(FoundDriver *found, char *const *selectors)
{
    GPtrArray *devices = found->driver->devices;
    g_autofree char *names = device_names(devices);
    for (guint i = devices->len; i-- > 0;)
        if (!is_chosen(selectors, devices->pdata[i]))
            g_ptr_array_remove_index(devices, i);
    if (devices->len == 0)
        found->driver->problem = g_strdup_printf("--device matches none of its devices: %s", names);
}

static bool selects_any(const char *selector, const GPtrArray *drivers)
{
    for (guint i = 0; i < drivers->len; i++) {
        const GPtrArray *devices = ((const FoundDriver *)drivers->pdata[i])->driver->devices;
        for (guint k = 0; k < devices->len; k++)
            if (selects(selector, devices->pdata[k]))
                return true;
    }
    return false;
}

static bool check_choice(const GPtrArray *drivers, const Options *options, GError **error)
{
    if (drivers->len == 0)
        return fail(error, STATUS_UNABLE,
                    "no OpenCL driver with a device to measure; install one, such as Debian's "
                    "pocl-opencl-icd, or name one with --driver (see `clleak list drivers`)");
    for (char **selector = options->devices; selector && *selector; selector++)
        if (!selects_any(*selector, drivers))
            return fail(error, STATUS_UNABLE, "--device %s matches no device", *selector);
    return true;
}

GPtrArray *drivers_choose(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = drivers_survey(options, error);
    for (guint i = 0; drivers && i < drivers->len;) {
        FoundDriver *found = drivers->pdata[i];
        if (!found->driver->problem)
            keep_chosen_devices(found, options->devices);
        if (!found->driver->problem) {
            i++;
        } else if (found->optional) {
            notice("skipping %s: %s", found->driver->label, found->driver->problem);
            g_ptr_array_remove_index(drivers, i);
        } else {
            fail(error, STATUS_UNABLE, "cannot measure the driver %s: %s", found->driver->given,
                 found->driver->problem);
            return NULL;
        }
    }
    return drivers && check_choice(drivers, options, error) ? g_steal_pointer(&drivers) : NULL;
}
