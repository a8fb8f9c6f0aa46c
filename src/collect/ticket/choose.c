#include "collect/ticket/choose.h"

#include "present/words.h"

#include <string.h>

typedef struct {
    const char *noun;
    const char *option; /* NULL where the user need not choose among several */
    const char *(*value)(const Result *result);
    /* Tried where no value is exactly what the user gave; optional. */
    bool (*resembles)(const Run *run, const Result *result, const char *given);
} Criterion;

static const char *scenario_of(const Result *result)
{
    return result->scenario;
}

static const char *driver_of(const Result *result)
{
    return words_or(result->driver, "none");
}

static const char *device_of(const Result *result)
{
    return words_or(result->device, "none");
}

static const char *variant_of(const Result *result)
{
    return words_or(result->variant, "none");
}

static bool is_its_file(G_GNUC_UNUSED const Run *run, const Result *result, const char *given)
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
    return strcasestr(device_of(result), given);
}

static GPtrArray *distinct_values(const GPtrArray *results, const Criterion *criterion)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++) {
        char *value = (char *)criterion->value(results->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, value);
    }
    g_ptr_array_add(values, NULL);
    return values;
}

static GPtrArray *matching(const Run *run, const GPtrArray *results, const Criterion *criterion,
                           const char *given)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++)
        if (!given || strcmp(criterion->value(results->pdata[i]), given) == 0)
            g_ptr_array_add(kept, results->pdata[i]);
    const bool loosely = given && kept->len == 0 && criterion->resembles;
    for (guint i = 0; loosely && i < results->len; i++)
        if (criterion->resembles(run, results->pdata[i], given))
            g_ptr_array_add(kept, results->pdata[i]);
    return kept;
}

static bool narrow(const Run *run, GPtrArray **results, const Criterion *criterion,
                   const char *given, GError **error)
{
    g_autoptr(GPtrArray) before = *results;
    *results = matching(run, before, criterion, given);
    const bool none = (*results)->len == 0;
    g_autoptr(GPtrArray) values = distinct_values(none ? before : *results, criterion);
    g_autofree char *list = g_strjoinv(", ", (char **)values->pdata);
    if (none)
        return fail(error, STATUS_BAD_INPUT, "the run has no result for the %s \"%s\"; it has: %s",
                    criterion->noun, given, words_or(list, "no results"));
    if (criterion->option && values->pdata[1])
        return fail(error, STATUS_BAD_INPUT, "choose a %s with %s: %s", criterion->noun,
                    criterion->option, list);
    return true;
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

const Result *choose_result(const Run *run, const Choice *choice, GError **error)
{
    static const Criterion scenario = {"scenario", NULL, scenario_of, is_its_file};
    static const Criterion driver = {"driver", "--driver", driver_of, NULL};
    static const Criterion device = {"device", "--device", device_of, is_its_device};
    static const Criterion variant = {"variant", NULL, variant_of, NULL};
    g_autoptr(GPtrArray) results = g_ptr_array_ref(run->results);
    const bool chosen = narrow(run, &results, &scenario, choice->scenario, error) &&
                        narrow(run, &results, &driver, choice->driver, error) &&
                        narrow(run, &results, &device, choice->device, error) &&
                        narrow(run, &results, &variant, choice->variant, error);
    return chosen ? worst(results) : NULL;
}
