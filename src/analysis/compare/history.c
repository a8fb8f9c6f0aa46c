#include "analysis/compare/history.h"

#include <math.h>

static void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->entries);
    g_array_unref(timeline->episodes);
    g_array_unref(timeline->good);
    g_free(timeline);
}

History *history_new(PairRule rule)
{
    History *history = g_new(History, 1);
    *history = (History){
        rule,
        g_ptr_array_new_with_free_func((GDestroyNotify)timeline_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)reference_free),
        g_hash_table_new(NULL, NULL),
    };
    return history;
}

void history_free(History *history)
{
    if (!history)
        return;
    g_ptr_array_unref(history->timelines);
    g_hash_table_unref(history->references);
    g_hash_table_unref(history->timeline_of);
    g_free(history);
}

static Baseline *reference_for(History *history, const char *host, const char *job)
{
    g_autofree char *key = g_strdup_printf("%s\n%s", host ? host : "", job ? job : "");
    if (!g_hash_table_contains(history->references, key))
        g_hash_table_insert(history->references, g_strdup(key), reference_new());
    return g_hash_table_lookup(history->references, key);
}

static Timeline *timeline_for(History *history, const DeviceBaseline *lane, ScenarioBaseline *track,
                              const char *job)
{
    Timeline *timeline = g_hash_table_lookup(history->timeline_of, track);
    if (timeline)
        return timeline;
    timeline = g_new(Timeline, 1);
    *timeline = (Timeline){lane, job, g_array_new(FALSE, FALSE, sizeof(RunResult)),
                           g_array_new(FALSE, FALSE, sizeof(Episode)),
                           g_array_new(FALSE, FALSE, sizeof(MetricBaseline))};
    g_ptr_array_add(history->timelines, timeline);
    g_hash_table_insert(history->timeline_of, track, timeline);
    return timeline;
}

static bool lasts(const Episode *episode, const char *metric)
{
    return !episode->fixed.result && g_strcmp0(episode->metric, metric) == 0;
}

/* A regression also ends when the leak falls back to what it was before. */
static bool ends(const Episode *episode, const MetricChange *change)
{
    if (change->kind != CHANGE_IMPROVED)
        return change->kind == CHANGE_FIXED;
    MetricChange since;
    return episode->last_good.result &&
           change_judge(episode->last_good, change->new, change->metric, &since) &&
           (since.kind == CHANGE_UNCHANGED || since.kind == CHANGE_IMPROVED);
}

/* A regression becomes the new normal, so that it is named once and its fix is seen. */
static void record_change(Timeline *timeline, ScenarioBaseline *track, const MetricChange *change)
{
    for (guint i = 0; i < timeline->episodes->len; i++) {
        Episode *episode = &g_array_index(timeline->episodes, Episode, i);
        if (lasts(episode, change->metric) && ends(episode, change))
            episode->fixed = change->new;
    }
    if (change->kind == CHANGE_REGRESSED) {
        const RunResult good = anchors_get(timeline->good, change->metric);
        const Episode episode = {
            change->metric, good.result ? good : change->old, change->new, change->old, {0}};
        g_array_append_val(timeline->episodes, episode);
        anchors_set(track->anchors, change->metric, change->new);
    }
    if (change->kind != CHANGE_INCONCLUSIVE && change->kind != CHANGE_REMOVED)
        anchors_set(timeline->good, change->metric, change->new);
}

/* What is bad without having regressed was so from the start, for all that is known. */
static void record_standing(Timeline *timeline, ScenarioBaseline *track, RunResult entry,
                            const char *metric)
{
    if (!leaks_or_fails(entry, metric))
        return;
    for (guint i = 0; i < timeline->episodes->len; i++)
        if (lasts(&g_array_index(timeline->episodes, Episode, i), metric))
            return;
    const Episode episode = {.metric = metric, .first_bad = entry};
    g_array_append_val(timeline->episodes, episode);
    anchors_set(track->anchors, metric, entry);
}

static void record_pair(Timeline *timeline, const ScenarioComparison *pair)
{
    const Result *result = pair->new.result;
    g_array_append_val(timeline->entries, pair->new);
    for (guint i = 0; i < pair->changes->len; i++)
        record_change(timeline, pair->track, &g_array_index(pair->changes, MetricChange, i));
    if (!verdict_is_failure(result->verdict))
        anchors_set(timeline->good, NULL, pair->new);
    record_standing(timeline, pair->track, pair->new, NULL);
    for (guint i = 0; i < result->metrics->len; i++)
        record_standing(timeline, pair->track, pair->new,
                        ((const Metric *)result->metrics->pdata[i])->name);
}

void history_add(History *history, RunSelection side, const char *job)
{
    Baseline *reference = reference_for(history, side.run->machine.label, job);
    g_autoptr(GPtrArray) sections = sections_compare(reference, side, history->rule);
    for (guint s = 0; s < sections->len; s++) {
        DeviceComparison *section = sections->pdata[s];
        reference_follow(reference, section);
        for (guint p = 0; p < section->pairs->len; p++) {
            const ScenarioComparison *pair = section->pairs->pdata[p];
            if (pair->new.result)
                record_pair(timeline_for(history, section->lane, pair->track, job), pair);
        }
    }
}

RunResult timeline_latest(const Timeline *timeline)
{
    return g_array_index(timeline->entries, RunResult, timeline->entries->len - 1);
}

GPtrArray *timeline_metrics(const Timeline *timeline)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < timeline->episodes->len; i++) {
        const char *name = g_array_index(timeline->episodes, Episode, i).metric;
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(name));
    }
    for (guint i = timeline->entries->len; names->len == 0 && i-- > 0;) {
        const Result *result = g_array_index(timeline->entries, RunResult, i).result;
        const Metric *heap = result_metric(result, metric_table[METRIC_HEAP].name);
        const Metric *metric = heap ? heap : result_headline(result);
        if (metric)
            g_ptr_array_add(names, g_strdup(metric->name));
    }
    return names;
}

double entry_one_time(RunResult entry, const char *name)
{
    const Metric *metric = metric_of(entry, name);
    if (!metric)
        return NAN;
    const double setup = setup_cost(entry.result);
    const bool counts_setup = g_str_equal(name, metric_table[METRIC_HEAP].name) && !isnan(setup);
    return metric->fit.one_time + (counts_setup ? setup : 0);
}

bool timeline_driver_changed(const Timeline *timeline, guint index)
{
    return index > 0 && driver_changed(g_array_index(timeline->entries, RunResult, index - 1),
                                       g_array_index(timeline->entries, RunResult, index));
}

/* A leak that got worse is another regression than its beginning. */
static gboolean same_regression(gconstpointer group, gconstpointer other)
{
    const Episode *a = &g_array_index((const GArray *)group, Episode, 0), *b = other;
    const Result *first = a->first_bad.result, *second = b->first_bad.result;
    return g_strcmp0(a->metric, b->metric) == 0 && same_scenario(first, second) &&
           leaks_or_fails(a->last_good, a->metric) == leaks_or_fails(b->last_good, b->metric) &&
           g_strcmp0(first->family, second->family) == 0 &&
           g_strcmp0(first->driver_version, second->driver_version) == 0;
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(((const Episode *)a)->first_bad.run->started,
                     ((const Episode *)b)->first_bad.run->started);
}

GArray *history_episodes(const History *history)
{
    GArray *episodes = g_array_new(FALSE, FALSE, sizeof(Episode));
    for (guint i = 0; i < history->timelines->len; i++) {
        const GArray *own = ((const Timeline *)history->timelines->pdata[i])->episodes;
        g_array_append_vals(episodes, own->data, own->len);
    }
    g_array_sort(episodes, earliest_first);
    return episodes;
}

GPtrArray *history_regressions(const History *history)
{
    g_autoptr(GArray) episodes = history_episodes(history);
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        if (!episode->last_good.result)
            continue;
        guint at = groups->len;
        if (!g_ptr_array_find_with_equal_func(groups, episode, same_regression, &at))
            g_ptr_array_add(groups, g_array_new(FALSE, FALSE, sizeof(Episode)));
        g_array_append_vals(groups->pdata[at], episode, 1);
    }
    return groups;
}
