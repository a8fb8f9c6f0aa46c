#include "analysis/gate.h"

#include "analysis/causes.h"

static bool holds(const KnownCause *line, const char *id, const Result *result)
{
    return g_str_equal(line->id, id) && result_is_on_driver(result, line->driver) &&
           !line->has_expired;
}

const KnownCause *known_find(const GPtrArray *known, const char *id, const Result *result)
{
    for (guint i = 0; i < known->len; i++)
        if (holds(known->pdata[i], id, result))
            return known->pdata[i];
    return NULL;
}

/* A cause with a stack stands for the heap, also where it is one of objects. */
static bool has_cause(const GPtrArray *causes, const char *metric)
{
    const bool is_heap = g_str_equal(metric, metric_table[METRIC_HEAP].name);
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        if (cause->verdict == VERDICT_LEAK &&
            (g_strcmp0(cause->subject, metric) == 0 || (is_heap && cause->stack)))
            return true;
    }
    return false;
}

char **known_uncaused_metrics(RunResult entry)
{
    g_autoptr(GPtrArray) causes = causes_of_result(entry.run, entry.result);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < entry.result->metrics->len; i++) {
        const Metric *metric = entry.result->metrics->pdata[i];
        if (metric_growth(metric) == GROWTH_LEAK && metric_counts(metric) &&
            !has_cause(causes, metric->name))
            g_strv_builder_add(names, metric->name);
    }
    return g_strv_builder_end(names);
}

static bool lists_metric(const GPtrArray *known, const GPtrArray *causes, const Result *result,
                         const char *metric)
{
    for (guint i = 0; i < known->len; i++) {
        const KnownCause *line = known->pdata[i];
        if (texts_contain(line->also, metric) && causes_find(causes, line->id) &&
            holds(line, line->id, result))
            return true;
    }
    return false;
}

/* The line of the result's failure, or of its largest leak where all of its leaks are known. */
static const KnownCause *cover_of(const GPtrArray *known, RunResult entry, bool of_leaks)
{
    g_autoptr(GPtrArray) causes = causes_of_result(entry.run, entry.result);
    const KnownCause *first = NULL;
    for (guint i = causes->len; i-- > 0;) {
        const Cause *cause = causes->pdata[i];
        if ((cause->verdict == VERDICT_LEAK) == of_leaks &&
            !(first = known_find(known, cause->id, entry.result)))
            return NULL;
    }
    g_auto(GStrv) metrics = of_leaks ? known_uncaused_metrics(entry) : NULL;
    for (char **metric = metrics; metric && *metric; metric++)
        if (!lists_metric(known, causes, entry.result, *metric))
            return NULL;
    return first;
}

/* A cause is known only if it is so on every driver that shows it. */
static const KnownCause *line_of(const GPtrArray *known, const Cause *cause, const Run *run)
{
    const KnownCause *line = NULL;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (texts_contain(result->causes, cause->id) &&
            !(line = known_find(known, cause->id, result)))
            return NULL;
    }
    return line;
}

void known_mark_run(const GPtrArray *known, Run *run)
{
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        result->failure_is_known = cover_of(known, (RunResult){run, result}, false) != NULL;
        result->leaks_are_known = cover_of(known, (RunResult){run, result}, true) != NULL;
    }
    for (guint i = 0; i < run->causes->len; i++) {
        Cause *cause = run->causes->pdata[i];
        const KnownCause *line = line_of(known, cause, run);
        g_free(cause->known);
        cause->known = line ? g_strdup(line->note) : NULL;
    }
}

/* Whether the metric leaked before, and every cause of the new result was there already. */
static bool only_grew(const MetricChange *change)
{
    if (!change->metric || !leaks_or_fails(change->old, change->metric))
        return false;
    g_autoptr(GPtrArray) old = causes_of_result(change->old.run, change->old.result);
    g_autoptr(GPtrArray) new = causes_of_result(change->new.run, change->new.result);
    for (guint i = 0; i < new->len; i++) {
        const Cause *cause = new->pdata[i];
        if (cause->verdict == VERDICT_LEAK && !causes_find(old, cause->id))
            return false;
    }
    return true;
}

/* A line excuses that a cause is there. It does not excuse that the leak is faster than it was. */
void known_mark_comparison(const GPtrArray *known, Comparison *comparison)
{
    g_autoptr(GPtrArray) changes = changes_in(comparison->scenarios);
    for (guint i = 0; i < changes->len; i++) {
        MetricChange *change = changes->pdata[i];
        const KnownCause *line = change->kind == CHANGE_REGRESSED && change->why != WHY_FOOTPRINT
                                     ? cover_of(known, change->new, change->metric != NULL)
                                     : NULL;
        if (!line)
            continue;
        change->known = line->note;
        if (!only_grew(change))
            change->kind = CHANGE_KNOWN;
        else if (change->why == WHY_NONE)
            change->why = WHY_KNOWN_CAUSE_GREW;
    }
}

bool known_is_gone(const KnownCause *cause, const Run *run)
{
    bool was_measured = false;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (!result_is_on_driver(result, cause->driver))
            continue;
        if (texts_contain(result->causes, cause->id))
            return false;
        was_measured = true;
    }
    return was_measured;
}
