#include "analysis/ticket/ticket.h"

#include <string.h>

static const char *value_of(const Result *result, ResultKey key)
{
    const char *const values[] = {result->scenario, result->driver, result->device,
                                  result->variant};
    return values[key] && *values[key] ? values[key] : "none";
}

static bool is_its_file(const Result *result, const char *given)
{
    g_autofree char *name = g_path_get_basename(given);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    return result->own_scenario && strcmp(name, result->scenario) == 0;
}

static bool is_its_device(const Run *run, const Result *result, const char *given)
{
    const Device *device = run_device(run, result);
    guint64 index;
    if (g_ascii_string_to_unsigned(given, 10, 0, G_MAXUINT64, &index, NULL))
        return device && device->index == index;
    return strcasestr(value_of(result, KEY_DEVICE), given);
}

/* A file, an index or part of a name is tried only where no value is exactly what was given. */
static GPtrArray *matching(const Run *run, const GPtrArray *results, ResultKey key,
                           const char *given)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++)
        if (!given || strcmp(value_of(results->pdata[i], key), given) == 0)
            g_ptr_array_add(kept, results->pdata[i]);
    const bool loosely = given && kept->len == 0;
    for (guint i = 0; loosely && i < results->len; i++)
        if ((key == KEY_SCENARIO && is_its_file(results->pdata[i], given)) ||
            (key == KEY_DEVICE && is_its_device(run, results->pdata[i], given)))
            g_ptr_array_add(kept, results->pdata[i]);
    return kept;
}

static char **distinct_values(const GPtrArray *results, ResultKey key)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++) {
        const char *value = value_of(results->pdata[i], key);
        if (!g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, g_strdup(value));
    }
    g_ptr_array_add(values, NULL);
    return (char **)g_ptr_array_free(values, FALSE);
}

/* The plain scenario is the simpler case, so a variant must have fared worse to be chosen. */
static const Result *worst(const GPtrArray *results)
{
    const Result *chosen = results->pdata[0];
    for (guint i = 1; i < results->len; i++) {
        const Result *other = results->pdata[i];
        if (other->verdict == chosen->verdict ? chosen->variant && !other->variant
                                              : result_worst_first(&other, &chosen) < 0)
            chosen = other;
    }
    return chosen;
}

ResultChoice choose_result(const Run *run, char *const given[RESULT_KEYS])
{
    g_autoptr(GPtrArray) results = g_ptr_array_ref(run->results);
    for (ResultKey key = 0; key < RESULT_KEYS; key++) {
        g_autoptr(GPtrArray) before = results;
        results = matching(run, before, key, given[key]);
        if (results->len == 0)
            return (ResultChoice){.key = key, .values = distinct_values(before, key)};
        g_auto(GStrv) values = distinct_values(results, key);
        if (key != KEY_VARIANT && values[1])
            return (ResultChoice){NULL, key, .ambiguous = true, g_steal_pointer(&values)};
    }
    return (ResultChoice){.result = worst(results)};
}
