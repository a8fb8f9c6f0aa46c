#include "analysis/ticket/ticket.h"

#include <string.h>

static const char *value_of(const Result *result, ResultKey key)
{
    const char *const values[] = {result->scenario, result->driver, result->device,
                                  result->variant};
    return values[key] && *values[key] ? values[key] : "none";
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
        if ((key == KEY_SCENARIO && result_is_of_file(results->pdata[i], given)) ||
            (key == KEY_DEVICE && is_its_device(run, results->pdata[i], given)))
            g_ptr_array_add(kept, results->pdata[i]);
    return kept;
}

static char **distinct_values(const GPtrArray *results, ResultKey key)
{
    char **values = g_new0(char *, 1);
    for (guint i = 0; i < results->len; i++)
        texts_add_once(&values, value_of(results->pdata[i], key));
    return values;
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

const Result *choose_result(const Run *run, char *const given[RESULT_KEYS], GError **error)
{
    static const char *const nouns[RESULT_KEYS] = {"scenario", "driver", "device", "variant"};
    g_autoptr(GPtrArray) results = g_ptr_array_ref(run->results);
    for (ResultKey key = 0; key < RESULT_KEYS; key++) {
        g_autoptr(GPtrArray) before = results;
        results = matching(run, before, key, given[key]);
        g_auto(GStrv) values = distinct_values(results->len > 0 ? results : before, key);
        g_autofree char *list = g_strjoinv(", ", values);
        if (results->len == 0)
            fail(error, STATUS_BAD_INPUT, "the run has no result for the %s \"%s\"; it has: %s",
                 nouns[key], given[key], *list ? list : "no results");
        else if (key != KEY_VARIANT && values[1])
            fail(error, STATUS_BAD_INPUT, "choose a %s with --%s: %s", nouns[key], nouns[key],
                 list);
        else
            continue;
        return NULL;
    }
    return worst(results);
}

static bool is_older(const Result *old, const Result *new)
{
    return g_strcmp0(old->family, new->family) == 0 && old->driver_version &&
           new->driver_version &&strverscmp(old->driver_version, new->driver_version) < 0;
}

/* Whether `compare` would call the step from one to the other a regression. */
static bool is_free_of(RunResult good, RunResult bad)
{
    const Metric *headline = result_headline(bad.result);
    const char *metric =
        headline && !verdict_is_failure(bad.result->verdict) ? headline->name : NULL;
    MetricChange change;
    return !change_of_presence(good, bad, &change) && change_judge(good, bad, metric, &change) &&
           change.kind == CHANGE_REGRESSED && !leaks_or_fails(good, metric);
}

bool is_last_good(RunResult old, RunResult new)
{
    return old.result && is_older(old.result, new.result) && is_free_of(old, new);
}

const Result *last_good_in(const Run *run, RunResult bad)
{
    const Result *last = NULL;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *other = run->results->pdata[i];
        if (same_scenario(other, bad.result) &&
            other == pair_result((RunSelection){run, other->driver}, bad) &&
            (!last || is_older(last, other)) && is_last_good((RunResult){run, other}, bad))
            last = other;
    }
    return last;
}

const Result *first_fixed(const Run *run, RunResult bad)
{
    const Result *first = NULL;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *other = run->results->pdata[i];
        if (same_scenario(other, bad.result) && is_older(bad.result, other) &&
            (!first || is_older(other, first)) && is_free_of((RunResult){run, other}, bad))
            first = other;
    }
    return first;
}
