#include "analysis/compare/section.h"

static void pair_free(ScenarioComparison *pair)
{
    g_array_unref(pair->changes);
    g_free(pair);
}

void section_free(DeviceComparison *section)
{
    g_ptr_array_unref(section->pairs);
    g_free(section);
}

static void add_change(ScenarioComparison *pair, const char *metric)
{
    MetricChange change;
    if (track_judge(pair->track, pair->new, metric, &change))
        g_array_append_val(pair->changes, change);
}

static void judge_pair(ScenarioComparison *pair)
{
    MetricChange whole;
    if (change_of_presence(pair->track ? track_ending(pair->track) : (RunResult){0}, pair->new,
                           &whole)) {
        g_array_append_val(pair->changes, whole);
        return;
    }
    const GArray *anchors = pair->track->anchors;
    for (guint i = 0; i < anchors->len; i++)
        add_change(pair, g_array_index(anchors, MetricBaseline, i).metric);
    for (guint i = 0; i < pair->new.result->metrics->len; i++) {
        const Metric *metric = pair->new.result->metrics->pdata[i];
        if (!anchors_get(anchors, metric->name).result)
            add_change(pair, metric->name);
    }
}

static void add_pair(DeviceComparison *section, ScenarioBaseline *track, RunResult new)
{
    ScenarioComparison *pair = g_new(ScenarioComparison, 1);
    *pair = (ScenarioComparison){track, new, g_array_new(FALSE, FALSE, sizeof(MetricChange))};
    judge_pair(pair);
    g_ptr_array_add(section->pairs, pair);
}

/* Removes the track that this result continues from `waiting`, and returns it. */
static ScenarioBaseline *take_track(GPtrArray *waiting, const Result *result, bool alone)
{
    for (guint i = 0; i < waiting->len; i++) {
        const Result *old = track_ending(waiting->pdata[i]).result;
        if (same_scenario(old, result) || (alone && pair_by_position(old, result)))
            return g_ptr_array_remove_index(waiting, i);
    }
    return NULL;
}

static DeviceComparison *section_new(DeviceBaseline *lane, RunResult target, PairRule rule)
{
    DeviceComparison *section = g_new(DeviceComparison, 1);
    *section = (DeviceComparison){lane, lane ? lane->latest : (RunResult){0}, target,
                                  g_ptr_array_new_with_free_func((GDestroyNotify)pair_free)};
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    if (lane)
        g_ptr_array_extend(waiting, lane->tracks, NULL, NULL);

    const guint count = target.run ? target.run->results->len : 0;
    const bool alone = rule == PAIR_FREELY && waiting->len == 1 && count == 1;
    for (guint i = 0; i < count; i++) {
        const Result *result = target.run->results->pdata[i];
        if (same_device(result, target.result))
            add_pair(section, take_track(waiting, result, alone), (RunResult){target.run, result});
    }
    for (guint i = 0; i < waiting->len; i++)
        add_pair(section, waiting->pdata[i], (RunResult){0});
    return section;
}

GPtrArray *sections_compare(const Baseline *reference, RunSelection side, PairRule rule)
{
    const GPtrArray *lanes = reference->lanes;
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(RunResult));
    for (guint i = 0; i < lanes->len; i++)
        g_array_append_val(old, ((const DeviceBaseline *)lanes->pdata[i])->latest);
    g_autoptr(GArray) new = selection_devices(side);
    g_autofree int *partners = pair_targets(old, new, rule);

    GPtrArray *sections = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    g_autofree bool *seen = g_new0(bool, lanes->len + 1);
    for (guint i = 0; i < new->len; i++) {
        DeviceBaseline *lane = partners[i] == UNPAIRED ? NULL : lanes->pdata[partners[i]];
        if (lane)
            seen[partners[i]] = true;
        g_ptr_array_add(sections, section_new(lane, g_array_index(new, RunResult, i), rule));
    }
    for (guint i = 0; i < lanes->len; i++)
        if (!seen[i])
            g_ptr_array_add(sections, section_new(lanes->pdata[i], (RunResult){0}, rule));
    return sections;
}

Baseline *reference_from(RunSelection side)
{
    Baseline *reference = reference_new();
    g_autoptr(GPtrArray) sections = sections_compare(reference, side, PAIR_FREELY);
    for (guint i = 0; i < sections->len; i++)
        reference_follow(reference, sections->pdata[i]);
    return reference;
}

/* A metric with nothing to report may still know more than its anchor. */
static void follow_metric(const ScenarioComparison *pair, const char *metric)
{
    const RunResult old = anchors_get(pair->track->anchors, metric);
    const MetricChange silent = {CHANGE_UNCHANGED, metric, old, pair->new, NULL};
    const MetricChange *change = pair_change(pair, metric);
    if (!old.result || change_raises_the_bar(change ? change : &silent))
        anchors_set(pair->track->anchors, metric, pair->new);
}

static void follow_pair(DeviceBaseline *lane, ScenarioComparison *pair)
{
    if (!pair->track) {
        pair->track = lane_add_track(lane, pair->new);
    } else if (track_ending(pair->track).result->verdict == VERDICT_UNSUPPORTED) {
        if (pair_kind(pair) == CHANGE_ADDED)
            track_reset(pair->track, pair->new);
    } else {
        follow_metric(pair, NULL);
        for (guint i = 0; i < pair->new.result->metrics->len; i++)
            follow_metric(pair, ((const Metric *)pair->new.result->metrics->pdata[i])->name);
    }
}

void reference_follow(Baseline *reference, DeviceComparison *section)
{
    if (!section->new.result)
        return;
    if (!section->lane)
        section->lane = reference_add_lane(reference, section->new);
    section->lane->latest = section->new;
    for (guint i = 0; i < section->pairs->len; i++) {
        ScenarioComparison *pair = section->pairs->pdata[i];
        if (pair->new.result)
            follow_pair(section->lane, pair);
    }
}

const Result *pair_identity(const ScenarioComparison *pair)
{
    return pair->new.result ? pair->new.result : track_ending(pair->track).result;
}

ChangeKind pair_kind(const ScenarioComparison *pair)
{
    ChangeKind kind = pair->changes->len > 0 ? CHANGE_UNCHANGED : CHANGE_INCONCLUSIVE;
    for (guint i = 0; i < pair->changes->len; i++)
        kind = MIN(kind, g_array_index(pair->changes, MetricChange, i).kind);
    return kind;
}

MetricChange *pair_change(const ScenarioComparison *pair, const char *metric)
{
    for (guint i = 0; i < pair->changes->len; i++)
        if (g_strcmp0(g_array_index(pair->changes, MetricChange, i).metric, metric) == 0)
            return &g_array_index(pair->changes, MetricChange, i);
    return NULL;
}

void pair_set_change(ScenarioComparison *pair, MetricChange change)
{
    MetricChange *present = pair_change(pair, change.metric);
    if (present)
        *present = change;
    else
        g_array_append_val(pair->changes, change);
}

GPtrArray *sections_pairs(const GPtrArray *sections)
{
    GPtrArray *pairs = g_ptr_array_new();
    for (guint i = 0; i < sections->len; i++)
        g_ptr_array_extend(pairs, ((const DeviceComparison *)sections->pdata[i])->pairs, NULL,
                           NULL);
    return pairs;
}

ChangeTally sections_tally(const GPtrArray *sections)
{
    ChangeTally tally = {0};
    g_autoptr(GPtrArray) pairs = sections_pairs(sections);
    for (guint i = 0; i < pairs->len; i++)
        tally.of[pair_kind(pairs->pdata[i])]++;
    return tally;
}
