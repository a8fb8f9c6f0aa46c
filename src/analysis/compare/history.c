#include "analysis/compare/history.h"

#include "analysis/compare/devices.h"

/* A timeline while runs are being added to it. */
typedef struct {
    Timeline *timeline;
    GArray *good; /* MetricBaseline: the latest result that was no worse than those before it */
} OpenTimeline;

typedef struct {
    PairRule rule;
    GTree *baselines;      /* a Baseline for each host and job */
    GHashTable *timelines; /* an OpenTimeline for each ScenarioBaseline of those */
    History *history;
} HistoryBuilder;

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return g_strcmp0(a, b);
}

static HistoryBuilder begin(PairRule rule)
{
    return (HistoryBuilder){
        rule, g_tree_new_full(compare_keys, NULL, g_free, (GDestroyNotify)baseline_free),
        g_hash_table_new_full(NULL, NULL, NULL, g_free), history_new()};
}

static OpenTimeline *timeline_for(HistoryBuilder *builder, ScenarioBaseline *baseline,
                                  const char *job)
{
    OpenTimeline *open = g_hash_table_lookup(builder->timelines, baseline);
    if (open)
        return open;
    open = g_new(OpenTimeline, 1);
    *open = (OpenTimeline){g_new(Timeline, 1), g_array_new(FALSE, FALSE, sizeof(MetricBaseline))};
    *open->timeline = (Timeline){.job = job,
                                 g_array_new(FALSE, FALSE, sizeof(RunResult)),
                                 g_array_new(FALSE, FALSE, sizeof(Episode)),
                                 g_ptr_array_new()};
    g_hash_table_insert(builder->timelines, baseline, open);
    return open;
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

/* A regression becomes the baseline, so that it is named once and its fix is seen. */
static void record_change(OpenTimeline *open, ScenarioBaseline *baseline,
                          const MetricChange *change)
{
    GArray *episodes = open->timeline->episodes;
    for (guint i = 0; i < episodes->len; i++) {
        Episode *episode = &g_array_index(episodes, Episode, i);
        if (lasts(episode, change->metric) && ends(episode, change))
            episode->fixed = change->new;
    }
    if (change->kind == CHANGE_REGRESSED) {
        const RunResult good = baselines_get(open->good, change->metric);
        const Episode episode = {
            change->metric, good.result ? good : change->old, change->new, change->old, {0}};
        g_array_append_val(episodes, episode);
        baselines_set(baseline->metrics, change->metric, change->new);
    }
    if (change->kind != CHANGE_INCONCLUSIVE && change->kind != CHANGE_REMOVED)
        baselines_set(open->good, change->metric, change->new);
}

/* What leaks or fails without having regressed did so from the start, for all that is known. */
static void record_old_problem(GArray *episodes, const ScenarioComparison *scenario,
                               const char *metric)
{
    if (!leaks_or_fails(scenario->new, metric))
        return;
    for (guint i = 0; i < episodes->len; i++)
        if (lasts(&g_array_index(episodes, Episode, i), metric))
            return;
    const Episode episode = {.metric = metric, .first_bad = scenario->new};
    g_array_append_val(episodes, episode);
    baselines_set(scenario->baseline->metrics, metric, scenario->new);
}

static void record_scenario(OpenTimeline *open, const ScenarioComparison *scenario)
{
    const Result *result = scenario->new.result;
    g_array_append_val(open->timeline->entries, scenario->new);
    for (guint i = 0; i < scenario->changes->len; i++)
        record_change(open, scenario->baseline, &g_array_index(scenario->changes, MetricChange, i));
    if (!verdict_is_failure(result->verdict))
        baselines_set(open->good, NULL, scenario->new);
    record_old_problem(open->timeline->episodes, scenario, NULL);
    for (guint i = 0; i < result->metrics->len; i++)
        record_old_problem(open->timeline->episodes, scenario,
                           ((const Metric *)result->metrics->pdata[i])->name);
}

static void add_run(HistoryBuilder *builder, RunSelection selection, const char *job)
{
    const char *host = selection.run->machine.label;
    g_autofree char *key = g_strjoin("\n", host ? host : "", job, NULL);
    if (!g_tree_lookup(builder->baselines, key))
        g_tree_insert(builder->baselines, g_strdup(key), baseline_new());
    Baseline *baseline = g_tree_lookup(builder->baselines, key);

    g_autoptr(GPtrArray) devices = compare_devices(baseline, selection, builder->rule);
    for (guint d = 0; d < devices->len; d++) {
        DeviceComparison *device = devices->pdata[d];
        baseline_follow(baseline, device);
        for (guint s = 0; s < device->scenarios->len; s++) {
            const ScenarioComparison *scenario = device->scenarios->pdata[s];
            if (scenario->new.result)
                record_scenario(timeline_for(builder, scenario->baseline, job), scenario);
        }
    }
}

static void add_once(GPtrArray *names, const char *name)
{
    if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)name);
}

/* Each metric that ever leaked, or else the one that sums the scenario up. */
static void choose_metrics(Timeline *timeline)
{
    for (guint i = 0; i < timeline->episodes->len; i++)
        add_once(timeline->metrics, g_array_index(timeline->episodes, Episode, i).metric);
    for (guint i = timeline->entries->len; timeline->metrics->len == 0 && i-- > 0;) {
        const Result *result = g_array_index(timeline->entries, RunResult, i).result;
        const Metric *heap = result_metric(result, metric_table[METRIC_HEAP].name);
        const Metric *metric = heap ? heap : result_headline(result);
        add_once(timeline->metrics, metric ? metric->name : NULL);
    }
    if (timeline->metrics->len == 0)
        g_ptr_array_add(timeline->metrics, NULL);
}

static gboolean close_timelines(G_GNUC_UNUSED gpointer key, gpointer value, gpointer data)
{
    const GPtrArray *devices = ((const Baseline *)value)->devices;
    const HistoryBuilder *builder = data;
    for (guint d = 0; d < devices->len; d++) {
        const DeviceBaseline *device = devices->pdata[d];
        for (guint s = 0; s < device->scenarios->len; s++) {
            OpenTimeline *open =
                g_hash_table_lookup(builder->timelines, device->scenarios->pdata[s]);
            Timeline *timeline = open->timeline;
            g_array_unref(open->good);
            timeline->device = device->latest;
            choose_metrics(timeline);
            g_ptr_array_add(builder->history->timelines, timeline);
            g_array_append_vals(builder->history->episodes, timeline->episodes->data,
                                timeline->episodes->len);
        }
    }
    return FALSE;
}

/* A leak that got worse is another regression than its beginning. */
static gboolean belongs_to(gconstpointer regression, gconstpointer episode)
{
    const Episode *a = &g_array_index(((const Regression *)regression)->episodes, Episode, 0),
                  *b = episode;
    const Result *first = a->first_bad.result, *second = b->first_bad.result;
    return g_strcmp0(a->metric, b->metric) == 0 && same_scenario(first, second) &&
           leaks_or_fails(a->last_good, a->metric) == leaks_or_fails(b->last_good, b->metric) &&
           g_strcmp0(first->family, second->family) == 0 &&
           g_strcmp0(first->driver_version, second->driver_version) == 0;
}

static void add_to_regression(GPtrArray *regressions, const Episode *episode)
{
    guint at = regressions->len;
    if (!g_ptr_array_find_with_equal_func(regressions, episode, belongs_to, &at)) {
        Regression *first = g_new(Regression, 1);
        *first = (Regression){g_array_new(FALSE, FALSE, sizeof(Episode)), g_ptr_array_new(),
                              g_ptr_array_new(), episode->fixed};
        g_ptr_array_add(regressions, first);
    }
    Regression *regression = regressions->pdata[at];
    g_array_append_vals(regression->episodes, episode, 1);
    add_once(regression->hosts, episode->first_bad.run->machine.label);
    if (!episode->fixed.result)
        add_once(regression->open_hosts, episode->first_bad.run->machine.label);
    if (regression->fixed.result)
        regression->fixed = episode->fixed;
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(((const Episode *)a)->first_bad.run->started,
                     ((const Episode *)b)->first_bad.run->started);
}

static History *finish(HistoryBuilder *builder)
{
    g_tree_foreach(builder->baselines, close_timelines, builder);
    g_tree_unref(builder->baselines);
    g_hash_table_unref(builder->timelines);
    GArray *episodes = builder->history->episodes;
    g_array_sort(episodes, earliest_first);
    for (guint i = 0; i < episodes->len; i++)
        if (g_array_index(episodes, Episode, i).last_good.result)
            add_to_regression(builder->history->regressions, &g_array_index(episodes, Episode, i));
    return builder->history;
}

History *history_of_runs(const RunIndex *index)
{
    HistoryBuilder builder = begin(PAIR_SAME_DEVICE);
    for (guint i = 0; i < index->runs->len; i++) {
        const IndexedRun *indexed = index->runs->pdata[i];
        add_run(&builder, (RunSelection){indexed->run, NULL}, indexed->job);
    }
    return finish(&builder);
}

History *history_of_drivers(const Run *run)
{
    HistoryBuilder builder = begin(PAIR_FREELY);
    for (guint i = 0; i < run->drivers->len; i++)
        add_run(&builder, (RunSelection){run, ((const Driver *)run->drivers->pdata[i])->label},
                NULL);
    return finish(&builder);
}
