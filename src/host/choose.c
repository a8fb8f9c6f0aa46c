/* Which of the drivers found, and which of their devices, are measured. */
#include "host/drivers.h"

#include <string.h>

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
        found->problem = g_strdup_printf("--device matches none of its devices: %s", names);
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
        if (!found->problem)
            keep_chosen_devices(found, options->devices);
        if (!found->problem) {
            i++;
        } else if (found->location->optional) {
            notice("skipping %s: %s", found->driver->label, found->problem);
            g_ptr_array_remove_index(drivers, i);
        } else {
            fail(error, STATUS_UNABLE, "cannot measure the driver %s: %s", found->location->given,
                 found->problem);
            return NULL;
        }
    }
    return drivers && check_choice(drivers, options, error) ? g_steal_pointer(&drivers) : NULL;
}
