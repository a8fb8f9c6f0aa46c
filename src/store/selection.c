#include "store/store.h"

#include <string.h>

enum { MOST_RESULTS = 10000, MOST_TARGETS = 256, MOST_METRICS = 1000 };

bool store_check_comparable(const Run *run, GError **error)
{
    bool fits = run->results->len <= MOST_RESULTS && run->drivers->len <= MOST_TARGETS;
    for (guint i = 0; fits && i < run->results->len; i++)
        fits = ((const Result *)run->results->pdata[i])->metrics->len <= MOST_METRICS;
    g_autoptr(GArray) targets = fits ? selection_devices((RunSelection){run, NULL}) : NULL;
    return (targets && targets->len <= MOST_TARGETS) ||
           fail(error, STATUS_BAD_INPUT,
                "%s is too large to compare: the limits are %d results, %d devices and %d metrics",
                run->dir, MOST_RESULTS, MOST_TARGETS, MOST_METRICS);
}

static const char *find_label(const Run *run, const char *name, GError **error)
{
    g_autoptr(GString) labels = g_string_new(NULL);
    for (guint i = 0; i < run->drivers->len; i++) {
        const Driver *driver = run->drivers->pdata[i];
        if (strcmp(driver->label, name) == 0)
            return driver->label;
        g_string_append_printf(labels, "%s%s", i > 0 ? ", " : "", driver->label);
    }
    fail(error, STATUS_BAD_INPUT, "%s has no driver \"%s\"; it has %s", run->dir, name,
         labels->len > 0 ? labels->str : "none");
    return NULL;
}

Run *store_load_selection(const char *argument, const char **driver, GError **error)
{
    *driver = NULL;
    g_autofree char *path = g_strdup(argument);
    for (char *colon; !store_is_run(path) && (colon = strrchr(path, ':'));)
        *colon = '\0';
    const bool split = store_is_run(path) && strcmp(path, argument) != 0;

    g_autoptr(Run) run = store_load(split ? path : argument, error);
    if (!run || !store_check_comparable(run, error))
        return NULL;
    *driver = split ? find_label(run, argument + strlen(path) + 1, error) : NULL;
    return !split || *driver ? g_steal_pointer(&run) : NULL;
}
