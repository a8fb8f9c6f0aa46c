#include "analysis/nightly/rules.h"

#include "analysis/compare/warnings.h"

static const char *or_unknown(const char *text)
{
    return text ? text : "?";
}

static void leave_out_unasked(Comparison *comparison, DeviceComparison *section)
{
    for (guint i = section->pairs->len; i-- > 0;) {
        const ScenarioComparison *pair = section->pairs->pdata[i];
        if (pair->new.result)
            continue;
        if (pair->track->open->len > 0)
            warnings_add(comparison->warnings, "%s has an open regression, and was not asked for",
                         pair_identity(pair)->scenario);
        g_ptr_array_remove_index(section->pairs, i);
    }
}

static void note_lost_metrics(GPtrArray *lost, const ScenarioComparison *pair)
{
    const Result *result = pair->new.result;
    const char *device = or_unknown(result->device), *driver = or_unknown(result->driver);
    for (guint i = 0; i < pair->changes->len; i++) {
        const MetricChange *change = &g_array_index(pair->changes, MetricChange, i);
        if (change->kind != CHANGE_REMOVED)
            continue;
        if (result->verdict == VERDICT_UNSUPPORTED)
            warnings_add(lost, "%s is no longer supported on %s of %s", result->scenario, device,
                         driver);
        else
            warnings_add(lost, "the metric \"%s\" is no longer measured on %s of %s",
                         change->metric, device, driver);
    }
}

Comparison *night_compare(const Baseline *baseline, const Run *night)
{
    Comparison *comparison = comparison_new();
    g_ptr_array_extend_and_steal(
        comparison->sections,
        sections_compare(baseline, (RunSelection){night, NULL}, PAIR_SAME_DEVICE));
    for (guint s = 0; s < comparison->sections->len; s++) {
        DeviceComparison *section = comparison->sections->pdata[s];
        if (!section->new.result) {
            warnings_add(comparison->lost, "the device %s of the driver %s is missing",
                         or_unknown(section->old.result->device),
                         or_unknown(section->old.result->driver));
            continue;
        }
        leave_out_unasked(comparison, section);
        for (guint p = 0; p < section->pairs->len; p++)
            note_lost_metrics(comparison->lost, section->pairs->pdata[p]);
    }
    warnings_add_for(comparison->warnings, comparison->sections);
    return comparison;
}

static bool is_open(const ScenarioComparison *pair, const char *metric)
{
    return anchors_get(pair->track->open, metric).result != NULL;
}

static bool is_news(const ScenarioComparison *pair, const MetricChange *change)
{
    return change->kind == CHANGE_FIXED || change->kind == CHANGE_IMPROVED ||
           (change->kind == CHANGE_REGRESSED && !is_open(pair, change->metric));
}

static ChangeKind kind_against(const ScenarioBaseline *track, RunResult entry, const char *metric)
{
    MetricChange change;
    return track_judge(track, entry, metric, &change) ? change.kind : CHANGE_UNCHANGED;
}

/* Whether this result shows that an open regression is over. Not seeing it is not enough. */
static bool ends_regression(const ScenarioBaseline *track, const MetricBaseline *open,
                            RunResult entry)
{
    if (!entry.result || kind_against(track, entry, open->metric) == CHANGE_REGRESSED)
        return false;
    if (!open->metric)
        return true;
    const Metric *then = metric_of(open->entry, open->metric);
    const Metric *now = metric_of(entry, open->metric);
    MetricChange since;
    if (!now || !change_judge(open->entry, entry, open->metric, &since))
        return now != NULL; /* it only follows another metric now */
    return since.kind == CHANGE_FIXED || since.kind == CHANGE_IMPROVED ||
           (since.kind == CHANGE_UNCHANGED &&
            (!metric_counts(now) || now->fit.rate_high < then->fit.rate_low));
}

/* What was lost is neither fixed nor measured again. */
static bool is_lost(const ScenarioComparison *pair, const char *metric)
{
    const MetricChange *change = pair_change(pair, metric);
    return (change && change->kind == CHANGE_REMOVED) ||
           (pair_kind(pair) == CHANGE_REMOVED && pair->new.result->verdict == VERDICT_UNSUPPORTED);
}

static bool is_in_doubt(const ScenarioComparison *pair)
{
    for (guint i = 0; i < pair->changes->len; i++)
        if (is_news(pair, &g_array_index(pair->changes, MetricChange, i)))
            return true;
    for (guint i = 0; i < pair->track->open->len; i++) {
        const MetricBaseline *open = &g_array_index(pair->track->open, MetricBaseline, i);
        if (!is_lost(pair, open->metric) && ends_regression(pair->track, open, pair->new))
            return true;
    }
    return false;
}

static GPtrArray *pairs_on_both_sides(const Comparison *comparison)
{
    GPtrArray *pairs = sections_pairs(comparison->sections);
    for (guint i = pairs->len; i-- > 0;) {
        const ScenarioComparison *pair = pairs->pdata[i];
        if (!pair->track || !pair->new.result)
            g_ptr_array_remove_index(pairs, i);
    }
    return pairs;
}

GHashTable *night_doubts(const Comparison *comparison)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) pairs = pairs_on_both_sides(comparison);
    for (guint i = 0; i < pairs->len; i++)
        if (is_in_doubt(pairs->pdata[i]))
            g_hash_table_add(names, pair_identity(pairs->pdata[i])->scenario);
    return names;
}

static RunResult measured_again(const Run *again, RunResult first)
{
    const Result *result =
        again ? pair_result((RunSelection){again, first.result->driver}, first) : NULL;
    return result && result->verdict != VERDICT_UNSUPPORTED ? (RunResult){again, result}
                                                            : (RunResult){0};
}

static void confirm(const ScenarioComparison *pair, MetricChange *change, RunResult second)
{
    const ChangeKind kind =
        second.result ? kind_against(pair->track, second, change->metric) : CHANGE_INCONCLUSIVE;
    if (kind == change->kind || (kind == CHANGE_FIXED && change->kind == CHANGE_IMPROVED))
        return;
    change->why = change->kind == CHANGE_REGRESSED
                      ? "it looked like a regression, but not when measured again"
                      : "it looked better, but not when measured again";
    change->kind = CHANGE_INCONCLUSIVE;
}

/* Adds to `endings` a change for each regression that is over, and forgets that regression. */
static void review_open(ScenarioComparison *pair, RunResult second, GArray *endings)
{
    GArray *open = pair->track->open;
    for (guint i = open->len; i-- > 0;) {
        const MetricBaseline anchor = g_array_index(open, MetricBaseline, i);
        if (is_lost(pair, anchor.metric))
            continue;
        const bool gone = ends_regression(pair->track, &anchor, pair->new);
        const MetricChange *tonight = pair_change(pair, anchor.metric);
        if (gone && (pair->new.result->verdict == VERDICT_UNSUPPORTED ||
                     ends_regression(pair->track, &anchor, second))) {
            const MetricChange ending = {
                leaks_or_fails(pair->new, anchor.metric) ? CHANGE_IMPROVED : CHANGE_FIXED,
                anchor.metric, anchor.entry, pair->new, "the regression is over"};
            g_array_append_val(endings, ending);
            g_array_remove_index(open, i);
        } else if (!tonight || tonight->kind != CHANGE_REGRESSED) {
            const RunResult old = anchors_get(pair->track->anchors, anchor.metric);
            pair_set_change(pair, (MetricChange){CHANGE_REGRESSED, anchor.metric, old, anchor.entry,
                                                 "tonight's results do not rule it out"});
        }
    }
}

static void settle_pair(ScenarioComparison *pair, RunResult second, GArray *endings)
{
    for (guint i = 0; i < pair->changes->len; i++) {
        MetricChange *change = &g_array_index(pair->changes, MetricChange, i);
        if (is_news(pair, change))
            confirm(pair, change, second);
    }
    review_open(pair, second, endings);
    for (guint i = 0; i < pair->changes->len; i++) {
        const MetricChange *change = &g_array_index(pair->changes, MetricChange, i);
        if (change->kind == CHANGE_REGRESSED && !is_open(pair, change->metric))
            anchors_set(pair->track->open, change->metric, pair->new);
    }
}

/* Going back to the baseline is shown as a fix, but only after the baseline has moved: a result
 * that is better than the regression may still be a little worse than the baseline. */
static void show_ending(const GPtrArray *pairs, const MetricChange *ending)
{
    const Metric *metric = metric_of(ending->new, ending->metric);
    if (ending->new.result->verdict == VERDICT_UNSUPPORTED || (metric && !metric_counts(metric)))
        return;
    for (guint i = 0; i < pairs->len; i++)
        if (((const ScenarioComparison *)pairs->pdata[i])->new.result == ending->new.result)
            pair_set_change(pairs->pdata[i], *ending);
}

void night_settle(Baseline *baseline, Comparison *comparison, const Run *again)
{
    g_autoptr(GPtrArray) pairs = pairs_on_both_sides(comparison);
    g_autoptr(GArray) endings = g_array_new(FALSE, FALSE, sizeof(MetricChange));
    for (guint i = 0; i < pairs->len; i++) {
        ScenarioComparison *pair = pairs->pdata[i];
        settle_pair(pair, measured_again(again, pair->new), endings);
    }
    /* A device that only stands in for a missing one must not be expected from now on. */
    for (guint i = 0; i < comparison->sections->len; i++) {
        DeviceComparison *section = comparison->sections->pdata[i];
        if (section->lane || comparison->lost->len == 0)
            reference_follow(baseline, section);
    }
    for (guint i = 0; i < endings->len; i++)
        show_ending(pairs, &g_array_index(endings, MetricChange, i));
}
