/* Rate and one-time cost over time: a chart for each scenario, with a line for each device. */
#include "present/compare/compare.h"
#include "present/history/history.h"
#include "present/words.h"

#include <math.h>

/* A reader can tell only so many colours apart, and a browser hold so many plots. */
enum { MOST_LINES = 6, MOST_DOTS = 40, MOST_CHARTS = 120 };

typedef enum { INTEREST_NONE, INTEREST_LEAK_OR_FAILURE, INTEREST_REGRESSION } Interest;

/* Of one driver family, scenario and metric. */
typedef struct {
    const char *metric;
    GPtrArray *timelines;
    Interest interest;
} ChartGroup;

static void group_free(ChartGroup *group)
{
    g_ptr_array_unref(group->timelines);
    g_free(group);
}

static Interest interest_of(const Timeline *timeline)
{
    for (guint i = 0; i < timeline->episodes->len; i++)
        if (g_array_index(timeline->episodes, Episode, i).last_good.result)
            return INTEREST_REGRESSION;
    return timeline->episodes->len > 0 ? INTEREST_LEAK_OR_FAILURE : INTEREST_NONE;
}

static bool fits_in(const ChartGroup *group, const Timeline *timeline, const char *metric)
{
    const Result *theirs = timeline_latest(group->timelines->pdata[0]).result;
    const Result *ours = timeline_latest(timeline).result;
    return group->timelines->len < MOST_LINES && same_scenario(theirs, ours) &&
           g_str_equal(group->metric, metric) && g_strcmp0(theirs->family, ours->family) == 0;
}

static void add_to_group(GPtrArray *groups, Timeline *timeline, const char *metric)
{
    guint at = 0;
    while (at < groups->len && !fits_in(groups->pdata[at], timeline, metric))
        at++;
    if (at == groups->len) {
        ChartGroup *fresh = g_new(ChartGroup, 1);
        *fresh = (ChartGroup){metric, g_ptr_array_new(), INTEREST_NONE};
        g_ptr_array_add(groups, fresh);
    }
    ChartGroup *group = groups->pdata[at];
    g_ptr_array_add(group->timelines, timeline);
    group->interest = MAX(group->interest, interest_of(timeline));
}

static int most_interesting_first(gconstpointer a, gconstpointer b)
{
    const ChartGroup *left = *(const ChartGroup *const *)a, *right = *(const ChartGroup *const *)b;
    if (left->interest != right->interest)
        return (int)right->interest - (int)left->interest;
    return g_strcmp0(timeline_latest(left->timelines->pdata[0]).result->scenario,
                     timeline_latest(right->timelines->pdata[0]).result->scenario);
}

/* Hosts that take one version on different days share the mark of the first. */
static void mark_driver(Panel *panel, RunResult entry, double time)
{
    const char *label = words_or(entry.result->driver_version, entry.result->driver);
    for (guint i = 0; i < panel->marks->len; i++) {
        Mark *mark = panel->marks->pdata[i];
        if (g_strcmp0(mark->label, label) == 0) {
            mark->x = fmin(mark->x, time);
            return;
        }
    }
    panel_add_mark(panel, label, time);
}

/* The host, and what else it takes to tell the line from the others. */
static char *line_label(const ChartGroup *group, const Timeline *timeline)
{
    const RunResult ours = timeline_latest(timeline);
    const char *detail = NULL;
    for (guint i = 0; i < group->timelines->len; i++) {
        const Timeline *other = group->timelines->pdata[i];
        const RunResult theirs = timeline_latest(other);
        if (other == timeline || g_strcmp0(theirs.run->machine.label, ours.run->machine.label) != 0)
            continue;
        if (g_strcmp0(other->job, timeline->job) != 0)
            detail = timeline->job;
        else if (g_strcmp0(theirs.result->driver, ours.result->driver) != 0)
            detail = ours.result->driver;
        else
            detail = ours.result->device;
    }
    return g_strjoin(", ", words_or(ours.run->machine.label, "?"), detail, NULL);
}

static void add_lines(Panel *rates, Panel *costs, const ChartGroup *group, guint index)
{
    const Timeline *timeline = group->timelines->pdata[index];
    const guint count = timeline->entries->len;
    g_autofree double *times = g_new(double, 3 * (gsize)count);
    double *rate = times + count, *cost = rate + count;
    for (guint i = 0; i < count; i++) {
        const RunResult entry = g_array_index(timeline->entries, RunResult, i);
        const Metric *metric = metric_of(entry, group->metric);
        times[i] = run_start_time(entry.run);
        rate[i] = metric ? metric->fit.rate : NAN;
        cost[i] = footprint_of(entry, group->metric);
        if (metric)
            rates->unit = costs->unit = metric->unit;
        if (timeline_driver_changed(timeline, i)) {
            mark_driver(rates, entry, times[i]);
            mark_driver(costs, entry, times[i]);
        }
    }
    const Stroke stroke = count <= MOST_DOTS ? STROKE_POINTS : STROKE_CURVE;
    g_autofree char *label = line_label(group, timeline);
    panel_add_line(rates, label, stroke, index, (Series){times, rate, count}, 0);
    panel_add_line(costs, label, stroke, index, (Series){times, cost, count}, 0);
}

static Chart *group_chart(const ChartGroup *group)
{
    const Result *result = timeline_latest(group->timelines->pdata[0]).result;
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *title = g_strdup_printf("%s: %s", scenario, words_noun(group->metric));
    g_autofree char *leak = g_strconcat("leak per ", result->per, NULL);
    Chart *chart = chart_new(title, result->family, 2);
    Panel *rates = chart_add_panel(chart, leak, NULL, UNIT_UNKNOWN);
    Panel *costs = chart_add_panel(chart, "one-time cost", NULL, UNIT_UNKNOWN);
    rates->dates = costs->dates = true;
    for (guint i = 0; i < group->timelines->len; i++)
        add_lines(rates, costs, group, i);
    return chart;
}

void history_add_charts(Document *document, const History *history)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    for (guint t = 0; t < history->timelines->len; t++) {
        Timeline *timeline = history->timelines->pdata[t];
        for (guint m = 0; m < timeline->metrics->len && timeline->metrics->pdata[m]; m++)
            add_to_group(groups, timeline, timeline->metrics->pdata[m]);
    }
    g_ptr_array_sort(groups, most_interesting_first);
    if (groups->len > MOST_CHARTS)
        document_text(document, TONE_DIM, "The page draws the %d most telling of %u plots.",
                      MOST_CHARTS, groups->len);
    for (guint i = 0; i < MIN(groups->len, MOST_CHARTS); i++)
        document_chart(document, group_chart(groups->pdata[i]));
}
