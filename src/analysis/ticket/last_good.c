#include "analysis/ticket/ticket.h"

#include "analysis/compare/compare.h"

#include <string.h>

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
