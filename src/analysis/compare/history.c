#include "analysis/compare/compare.h"

typedef struct {
    PairRule rule;
    GTree *baselines;      /* a Baseline for each host and job */
    GHashTable *timelines; /* a Timeline for each ScenarioBaseline of those */
    History *history;
    GHashTable *stored; /* the baselines of a RunIndex, or NULL */
} HistoryBuilder;

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return g_strcmp0(a, b);
}

static HistoryBuilder begin(PairRule rule, GHashTable *stored)
{
    return (HistoryBuilder){
        rule, g_tree_new_full(compare_keys, NULL, g_free, (GDestroyNotify)baseline_free),
        g_hash_table_new(NULL, NULL), history_new(), stored};
}

static Timeline *timeline_for(HistoryBuilder *builder, ScenarioBaseline *baseline, const char *job)
{
    Timeline *timeline = g_hash_table_lookup(builder->timelines, baseline);
    if (timeline)
        return timeline;
    timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.job = job,
                           .entries = g_array_new(FALSE, FALSE, sizeof(RunResult)),
                           .episodes = g_array_new(FALSE, FALSE, sizeof(Episode)),
                           .metrics = g_ptr_array_new(),
                           .good = g_array_new(FALSE, FALSE, sizeof(MetricBaseline))};
    g_hash_table_insert(builder->timelines, baseline, timeline);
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

static Episode *find_lasting(const GArray *episodes, const char *metric)
{
    for (guint i = episodes->len; i-- > 0;)
        if (lasts(&g_array_index(episodes, Episode, i), metric))
            return &g_array_index(episodes, Episode, i);
    return NULL;
}

static void add_episode(GArray *episodes, Episode episode)
{
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *earlier = &g_array_index(episodes, Episode, i);
        if (earlier->fixed.result && g_strcmp0(earlier->metric, episode.metric) == 0)
            episode.earlier_fix = earlier->fixed;
    }
    g_array_append_val(episodes, episode);
}

static bool is_same_experiment(RunResult old, RunResult new)
{
    static const char *const none[] = {NULL};
    char **before = old.run->options.env, **after = new.run->options.env;
    return !driver_changed(old, new) &&
           !texts_differ(old.result->source_sha256, new.result->source_sha256) &&
           g_strv_equal(before ? (const char *const *)before : none,
                        after ? (const char *const *)after : none);
}

/* A regression becomes the baseline, so that it is named once and its fix is seen. */
static void record_change(Timeline *timeline, const MetricChange *change)
{
    GArray *episodes = timeline->episodes;
    for (guint i = 0; i < episodes->len; i++) {
        Episode *episode = &g_array_index(episodes, Episode, i);
        if (!lasts(episode, change->metric) || !ends(episode, change))
            continue;
        episode->flaky |= !change->metric && is_same_experiment(episode->first_bad, change->new);
        if (!episode->flaky)
            episode->fixed = change->new;
    }
    const Episode *lasting = find_lasting(episodes, change->metric);
    const bool is_flake = lasting && lasting->flaky &&
                          lasting->first_bad.result->verdict == change->new.result->verdict;
    if (change->kind == CHANGE_REGRESSED && !is_flake) {
        const RunResult good = baselines_get(timeline->good, change->metric);
        add_episode(episodes, (Episode){change->metric, good.result ? good : change->old,
                                        change->new, .against = change->old});
        baselines_set(change->scenario->baseline->metrics, change->metric, change->new);
    }
    if (change->kind != CHANGE_INCONCLUSIVE && change->kind != CHANGE_REMOVED)
        baselines_set(timeline->good, change->metric, change->new);
}

/* What leaks or fails without having regressed did so from the start, for all that is known. */
static void record_old_problem(GArray *episodes, const ScenarioComparison *scenario,
                               const char *metric)
{
    if (!leaks_or_fails(scenario->new, metric) || find_lasting(episodes, metric))
        return;
    add_episode(episodes, (Episode){.metric = metric, .first_bad = scenario->new});
    baselines_set(scenario->baseline->metrics, metric, scenario->new);
}

static void count_failure(GArray *episodes, RunResult first, RunResult second)
{
    const bool first_failed = leaks_or_fails(first, NULL),
               second_failed = leaks_or_fails(second, NULL);
    if (second_failed && !find_lasting(episodes, NULL))
        add_episode(episodes, (Episode){NULL, first, second, .against = first});
    Episode *episode = find_lasting(episodes, NULL);
    if (!episode)
        return;
    episode->flaky |= second.result && first_failed != second_failed;
    episode->failures += first_failed || second_failed;
    episode->runs++;
}

/* A change needs the second measurement to agree, as it did on the night itself. Only a failure
 * counts whatever that shows. */
static void drop_unconfirmed(const ScenarioComparison *scenario, const Run *again)
{
    const RunResult second = pair_measured_again(again, scenario->new);
    for (guint i = 0; second.result && i < scenario->changes->len; i++) {
        MetricChange *change = &g_array_index(scenario->changes, MetricChange, i);
        const bool is_news = change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED ||
                             (change->kind == CHANGE_REGRESSED && change->metric);
        if (is_news && !baseline_confirms(change, second))
            change->kind = CHANGE_INCONCLUSIVE;
    }
}

static void record_scenario(Timeline *timeline, const ScenarioComparison *scenario,
                            RunResult second)
{
    const Result *result = scenario->new.result;
    g_array_append_val(timeline->entries, scenario->new);
    for (guint i = 0; i < scenario->changes->len; i++)
        record_change(timeline, &g_array_index(scenario->changes, MetricChange, i));
    if (!verdict_is_failure(result->verdict))
        baselines_set(timeline->good, NULL, scenario->new);
    record_old_problem(timeline->episodes, scenario, NULL);
    count_failure(timeline->episodes, scenario->new, second);
    for (guint i = 0; i < result->metrics->len; i++) {
        const char *metric = ((const Metric *)result->metrics->pdata[i])->name;
        if (!second.result || leaks_or_fails(second, metric))
            record_old_problem(timeline->episodes, scenario, metric);
    }
}

/* A baseline keeps its note after the fix, so a note belongs only to the episodes that last when
 * it first appears. */
static void record_note(Timeline *timeline, const Result *result, const char *note)
{
    const GArray *episodes = timeline->episodes;
    for (guint i = 0; note && *note && g_strcmp0(note, timeline->note) != 0 && i < episodes->len;
         i++) {
        Episode *episode = &g_array_index(episodes, Episode, i);
        if (!episode->fixed.result || episode->fixed.result == result)
            episode->note = note;
    }
    timeline->note = note;
}

/* `driver` is a label, or NULL for all. */
static void add_run(HistoryBuilder *builder, const IndexedRun *night, const char *driver)
{
    const char *host = night->run->machine.label;
    g_autofree char *key = g_strjoin("\n", host ? host : "", night->job, NULL);
    if (!g_tree_lookup(builder->baselines, key))
        g_tree_insert(builder->baselines, g_strdup(key), baseline_new());
    Baseline *baseline = g_tree_lookup(builder->baselines, key);

    g_autoptr(Comparison) comparison = compare_devices(
        comparison_new(), baseline, (RunSelection){night->run, driver}, builder->rule);
    g_autoptr(GPtrArray) compared = scenarios_on_both_sides(comparison);
    for (guint i = 0; i < compared->len; i++)
        drop_unconfirmed(compared->pdata[i], night->again);
    baseline_follow(baseline, comparison);
    for (guint i = 0; i < comparison->scenarios->len; i++) {
        const ScenarioComparison *scenario = comparison->scenarios->pdata[i];
        const Result *result = scenario->new.result;
        if (!result)
            continue;
        Timeline *timeline = timeline_for(builder, scenario->baseline, night->job);
        record_scenario(timeline, scenario, pair_measured_again(night->again, scenario->new));
        record_note(timeline, result,
                    night->notes ? g_hash_table_lookup(night->notes, result) : NULL);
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

/* Times are whole seconds. Within the second of an acceptance, its baseline shows what it took. */
static bool began_after(const Episode *episode, const ScenarioBaseline *accepted)
{
    const int order = g_strcmp0(episode->first_bad.run->started, accepted->accepted);
    const RunResult taken = baselines_get(accepted->metrics, episode->metric);
    return order == 0 ? !episode->flaky && !leaks_or_fails(taken, episode->metric) : order > 0;
}

static void accept_episodes(GArray *episodes, const ScenarioBaseline *accepted)
{
    for (guint i = 0; accepted->accepted && i < episodes->len; i++) {
        Episode *episode = &g_array_index(episodes, Episode, i);
        if (episode->fixed.result || began_after(episode, accepted))
            continue;
        episode->accepted = accepted;
        episode->note = accepted->note ? accepted->note : episode->note;
    }
}

static void note_acceptance(Timeline *timeline, GHashTable *stored)
{
    const Baseline *baseline =
        stored ? g_hash_table_lookup(stored, timeline->job ? timeline->job : "") : NULL;
    const Result *latest = timeline_latest(timeline).result;
    for (guint d = 0; baseline && d < baseline->devices->len; d++) {
        const DeviceBaseline *device = baseline->devices->pdata[d];
        if (texts_differ(device->latest.result->family, latest->family) ||
            texts_differ(device->latest.result->device, timeline->device.result->device))
            continue;
        for (guint s = 0; s < device->scenarios->len; s++)
            if (same_scenario(baseline_ending(device->scenarios->pdata[s]).result, latest))
                accept_episodes(timeline->episodes, device->scenarios->pdata[s]);
    }
}

static gboolean close_timelines(G_GNUC_UNUSED gpointer key, gpointer value, gpointer data)
{
    const GPtrArray *devices = ((const Baseline *)value)->devices;
    const HistoryBuilder *builder = data;
    for (guint d = 0; d < devices->len; d++) {
        const DeviceBaseline *device = devices->pdata[d];
        for (guint s = 0; s < device->scenarios->len; s++) {
            Timeline *timeline =
                g_hash_table_lookup(builder->timelines, device->scenarios->pdata[s]);
            timeline->device = device->latest;
            choose_metrics(timeline);
            note_acceptance(timeline, builder->stored);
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
        *first = (Regression){g_array_new(FALSE, FALSE, sizeof(Episode)), .fixed = episode->fixed};
        g_ptr_array_add(regressions, first);
    }
    Regression *regression = regressions->pdata[at];
    g_array_append_vals(regression->episodes, episode, 1);
    texts_add_once(&regression->hosts, episode->first_bad.run->machine.label);
    if (!episode->fixed.result)
        texts_add_once(&regression->open_hosts, episode->first_bad.run->machine.label);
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

static int current_then_newest_first(gconstpointer a, gconstpointer b)
{
    const CauseHistory *one = *(const CauseHistory *const *)a,
                       *other = *(const CauseHistory *const *)b;
    return one->current != other->current ? other->current - one->current
                                          : g_strcmp0(other->first->started, one->first->started);
}

static void follow_causes(History *history, const RunIndex *index)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < index->runs->len; r++) {
        const Run *run = ((const IndexedRun *)index->runs->pdata[r])->run;
        for (guint i = 0; i < run->causes->len; i++) {
            const Cause *cause = run->causes->pdata[i];
            CauseHistory *seen = g_hash_table_lookup(by_id, cause->id);
            if (!seen) {
                seen = g_new0(CauseHistory, 1);
                seen->first = run;
                g_hash_table_insert(by_id, cause->id, seen);
                g_ptr_array_add(history->causes, seen);
            }
            seen->cause = cause;
            seen->known = cause->known ? cause->known : seen->known;
            seen->latest = run;
            seen->runs++;
            texts_add_once(&seen->hosts, run->machine.label);
        }
    }
    for (guint t = 0; t < history->timelines->len; t++) {
        char **ids = timeline_latest(history->timelines->pdata[t]).result->causes;
        for (; ids && *ids; ids++) {
            CauseHistory *seen = g_hash_table_lookup(by_id, *ids);
            if (seen)
                seen->current = true;
        }
    }
    g_ptr_array_sort(history->causes, current_then_newest_first);
}

History *history_of_runs(const RunIndex *index)
{
    HistoryBuilder builder = begin(PAIR_SAME_DEVICE, index->baselines);
    for (guint i = 0; i < index->runs->len; i++)
        add_run(&builder, index->runs->pdata[i], NULL);
    History *history = finish(&builder);
    follow_causes(history, index);
    return history;
}

History *history_of_drivers(const Run *run)
{
    HistoryBuilder builder = begin(PAIR_FREELY, NULL);
    for (guint i = 0; i < run->drivers->len; i++)
        add_run(&builder, &(IndexedRun){.run = (Run *)run},
                ((const Driver *)run->drivers->pdata[i])->label);
    return finish(&builder);
}
