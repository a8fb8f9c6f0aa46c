#include "present/compare/compare.h"

#include "present/run/run.h"
#include "present/words.h"

#include <math.h>

/* A reader can tell only so many colours apart, and a browser hold so many plots. */
enum { MOST_LINES = 6, MOST_DOTS = 40, MOST_CHARTS = 120 };

typedef enum { INTEREST_NONE, INTEREST_LEAK_OR_FAILURE, INTEREST_REGRESSION } Interest;

/* Of one driver family, scenario and metric. */
typedef struct {
    const char *metric;
    const Timeline *timelines[MOST_LINES];
    guint count;
    const Result *result; /* the latest of the first timeline, for its names */
    Interest interest;
} ChartGroup;

static Interest interest_of(const Timeline *timeline)
{
    for (guint i = 0; i < timeline->episodes->len; i++)
        if (g_array_index(timeline->episodes, Episode, i).last_good.result)
            return INTEREST_REGRESSION;
    return timeline->episodes->len > 0 ? INTEREST_LEAK_OR_FAILURE : INTEREST_NONE;
}

static bool fits_in(const ChartGroup *group, const Result *result, const char *metric)
{
    return group->count < MOST_LINES && same_scenario(group->result, result) &&
           g_str_equal(group->metric, metric) &&
           g_strcmp0(group->result->family, result->family) == 0;
}

static void add_to_group(GArray *groups, const Timeline *timeline, const char *metric)
{
    const Result *result = timeline_latest(timeline).result;
    guint at = 0;
    while (at < groups->len && !fits_in(&g_array_index(groups, ChartGroup, at), result, metric))
        at++;
    if (at == groups->len)
        g_array_append_vals(groups, &(ChartGroup){metric, .result = result}, 1);
    ChartGroup *group = &g_array_index(groups, ChartGroup, at);
    group->timelines[group->count++] = timeline;
    group->interest = MAX(group->interest, interest_of(timeline));
}

static int most_interesting_first(gconstpointer a, gconstpointer b)
{
    const ChartGroup *left = a, *right = b;
    if (left->interest != right->interest)
        return (int)right->interest - (int)left->interest;
    return g_strcmp0(left->result->scenario, right->result->scenario);
}

/* The host, and what else it takes to tell the line from the others. */
static char *line_label(const ChartGroup *group, const Timeline *timeline)
{
    const RunResult ours = timeline_latest(timeline);
    const char *detail = NULL;
    for (guint i = 0; i < group->count; i++) {
        const Timeline *other = group->timelines[i];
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
    const Timeline *timeline = group->timelines[index];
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
        /* Hosts that take one version on different days share the mark of the first. */
        if (timeline_driver_changed(timeline, i)) {
            const char *version = words_or(entry.result->driver_version, entry.result->driver);
            panel_add_mark(rates, version, times[i]);
            panel_add_mark(costs, version, times[i]);
        }
    }
    const Stroke stroke = count <= MOST_DOTS ? STROKE_POINTS : STROKE_CURVE;
    g_autofree char *label = line_label(group, timeline);
    panel_add_line(rates, label, stroke, index, (Series){times, rate, count}, 0);
    panel_add_line(costs, label, stroke, index, (Series){times, cost, count}, 0);
}

static Chart *group_chart(const ChartGroup *group)
{
    const Result *result = group->result;
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *title = g_strdup_printf("%s: %s", scenario, words_noun(group->metric));
    g_autofree char *leak = g_strconcat("leak per ", result->per, NULL);
    Chart *chart = chart_new(title, result->family, 2);
    Panel *rates = chart_add_panel(chart, leak, NULL, UNIT_UNKNOWN);
    Panel *costs = chart_add_panel(chart, "one-time cost", NULL, UNIT_UNKNOWN);
    rates->dates = costs->dates = true;
    for (guint i = 0; i < group->count; i++)
        add_lines(rates, costs, group, i);
    return chart;
}

/* Rate and one-time cost over time: a chart for each scenario, with a line for each device. */
static void add_charts(Document *document, const History *history)
{
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(ChartGroup));
    for (guint t = 0; t < history->timelines->len; t++) {
        const Timeline *timeline = history->timelines->pdata[t];
        for (guint m = 0; m < timeline->metrics->len && timeline->metrics->pdata[m]; m++)
            add_to_group(groups, timeline, timeline->metrics->pdata[m]);
    }
    g_array_sort(groups, most_interesting_first);
    if (groups->len > MOST_CHARTS)
        document_text(document, TONE_DIM, "The page draws the %d most telling of %u plots.",
                      MOST_CHARTS, groups->len);
    for (guint i = 0; i < MIN(groups->len, MOST_CHARTS); i++)
        document_chart(document, group_chart(&g_array_index(groups, ChartGroup, i)));
}

/* Continues the latest text with `text`, which links to the run's page where it has one. */
static void add_link(Document *document, const RunIndex *index, const Run *run, const char *text)
{
    document_more(document, TONE_DIM, "%s", text);
    for (guint i = 0; i < index->runs->len; i++) {
        const IndexedRun *indexed = index->runs->pdata[i];
        if (indexed->run != run || !indexed->page)
            continue;
        g_autofree char *target = g_uri_escape_string(indexed->page, "/", FALSE);
        document_link(document, target, NULL);
    }
}

static void add_causes(Document *document, const RunIndex *index, const GPtrArray *causes)
{
    static const char *const titles[] = {"state", "id", "blame", "cause"};
    if (causes->len == 0)
        return;
    document_heading(document, "Causes");
    document_table(document, "llll", titles);
    for (guint i = 0; i < causes->len; i++) {
        const CauseHistory *seen = causes->pdata[i];
        document_cell(document, seen->current ? TONE_BAD : TONE_DIM,
                      seen->current ? "current" : "past");
        document_cell(document, TONE_DIM, seen->cause->id);
        document_cell(document, TONE_PLAIN, blame_names[seen->cause->blame]);
        document_cell(document, TONE_PLAIN, seen->cause->title);
        g_autofree char *scenarios = words_some_names(seen->cause->scenarios);
        g_autofree char *runs = words_counted(seen->runs, "run"),
                        *hosts = words_some_names(seen->hosts);
        g_autofree char *from = words_started(seen->first), *to = words_started(seen->latest);
        document_note(document, "in %s; %s from", scenarios, runs);
        Document *notes = document_row_notes(document);
        add_link(notes, index, seen->first, from);
        document_more(notes, TONE_DIM, "to");
        add_link(notes, index, seen->latest, to);
        if (*hosts)
            document_more(notes, TONE_DIM, ", on %s", hosts);
        if (seen->known)
            document_note(document, "known: %s", words_or(seen->known, "no note"));
    }
}

static void note_episode(Document *document, const Episode *episode)
{
    if (episode->flaky)
        document_note(document, "it failed in %u of %u runs", episode->failures, episode->runs);
    if (episode->earlier_fix.result) {
        g_autofree char *gone = words_started(episode->earlier_fix.run);
        g_autofree char *back = words_started(episode->first_bad.run);
        document_note(document, "it went away on %s, and came back on %s", gone, back);
    }
    const char *until = episode->accepted ? episode->accepted->until : NULL;
    if (episode->accepted || episode->note)
        document_note(document, "%s%s%s%s%s", episode->accepted ? "accepted" : "note",
                      until ? " until " : "", words_or(until, ""), episode->note ? ": " : "",
                      words_or(episode->note, ""));
}

static void add_state(Document *document, const Regression *regression, const Episode *last)
{
    if (regression->fixed.result)
        document_cell(document, TONE_GOOD, "fixed");
    else if (last->accepted)
        document_cell(document, TONE_WARN, last->flaky ? "flaky" : "accepted");
    else
        document_cell(document, TONE_BAD,
                      last->flaky                ? "flaky"
                      : last->earlier_fix.result ? "back"
                                                 : "open");
}

static void add_regression(Document *document, const RunIndex *index, const Regression *regression)
{
    const Episode *first = &g_array_index(regression->episodes, Episode, 0);
    const Episode *last = first + regression->episodes->len - 1;
    const RunResult fixed = regression->fixed;
    add_state(document, regression, last);
    document_cell_take(document, TONE_PLAIN, words_scenario(first->first_bad.result));
    document_cell(document, TONE_PLAIN, words_episode_subject(first));
    document_cell_take(document, TONE_PLAIN, words_version(first->last_good.result));
    document_cell_take(document, TONE_PLAIN, words_version(first->first_bad.result));
    document_cell_take(document, TONE_PLAIN, fixed.result ? words_version(fixed.result) : NULL);
    document_cell(document, TONE_PLAIN, words_blame(first->first_bad.result));
    g_autofree char *old = words_standing(first->against, first->metric);
    g_autofree char *new = words_standing(first->first_bad, first->metric);
    document_note(document, "%s before, then %s, first in", old, new);
    Document *notes = document_row_notes(document);
    add_link(notes, index, first->first_bad.run, first->first_bad.run->dir);
    if (fixed.result) {
        document_more(notes, TONE_DIM, ", fixed in");
        add_link(notes, index, fixed.run, fixed.run->dir);
    }
    note_episode(document, last);
    g_autofree char *all = words_some_names(regression->hosts),
                    *open = words_some_names(regression->open_hosts);
    if (*open && g_strv_length(regression->open_hosts) < g_strv_length(regression->hosts))
        document_note(document, "seen on %s; still open on %s", all, open);
    else if (*all)
        document_note(document, "seen on %s", all);
}

static void add_regressions(Document *document, const RunIndex *index, const GPtrArray *regressions)
{
    static const char *const titles[] = {"state",     "scenario", "metric", "last good",
                                         "first bad", "fixed in", "blame"};
    document_heading(document, "Regressions, the latest first");
    if (regressions->len == 0)
        document_text(document, TONE_PLAIN, "None.");
    document_table(document, "lllllll", titles);
    for (guint i = regressions->len; i-- > 0;)
        add_regression(document, index, regressions->pdata[i]);
}

static void add_one_time(Document *document, RunResult entry, const char *name)
{
    const Metric *metric = metric_of(entry, name);
    document_cell(document, TONE_PLAIN,
                  metric ? figure_amount(footprint_of(entry, name), metric->unit).text : "");
}

static void add_series(Document *document, const Timeline *timeline, const char *metric)
{
    const RunResult first = g_array_index(timeline->entries, RunResult, 0);
    const RunResult latest = timeline_latest(timeline);
    document_cell_take(document, TONE_PLAIN, words_scenario(latest.result));
    document_cell(document, TONE_PLAIN, metric);
    document_cell(document, TONE_PLAIN, figure_number(timeline->entries->len).text);
    document_cell(document, verdict_tone(latest.result->verdict),
                  verdict_names[latest.result->verdict]);
    document_cell_take(document, TONE_PLAIN, words_standing(first, metric));
    document_cell_take(document, TONE_PLAIN, words_standing(latest, metric));
    add_one_time(document, first, metric);
    add_one_time(document, latest, metric);
    g_autofree char *failure = words_failure(latest.result);
    if (failure)
        document_note(document, "the latest run %s", failure);
    for (guint i = 0; i < timeline->episodes->len; i++) {
        const Episode *episode = &g_array_index(timeline->episodes, Episode, i);
        const bool belongs = episode->metric ? g_strcmp0(episode->metric, metric) == 0
                                             : metric == timeline->metrics->pdata[0];
        if (belongs && !episode->last_good.result) /* any other is among the regressions */
            note_episode(document, episode);
    }
}

/* Of the timelines of one device. */
static void add_driver_changes(Document *document, Timeline *const *timelines, guint count)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint t = 0; t < count; t++) {
        for (guint i = 1; i < timelines[t]->entries->len; i++) {
            const RunResult *entry = &g_array_index(timelines[t]->entries, RunResult, i);
            if (!timeline_driver_changed(timelines[t], i) ||
                !g_hash_table_add(said, entry->run->dir))
                continue;
            g_autofree char *started = words_started(entry->run);
            g_autofree char *old = words_version(entry[-1].result);
            g_autofree char *new = words_version(entry->result);
            document_text(document, TONE_PLAIN, "%s: the driver changed from %s to %s.", started,
                          old, g_str_equal(old, new) ? "another build of it" : new);
        }
    }
}

static void add_device(Document *document, Timeline *const *timelines, guint count)
{
    static const char *const titles[] = {"scenario",       "metric",     "runs",
                                         "latest verdict", "first rate", "latest rate",
                                         "first one-time", "latest"};
    const RunResult device = timelines[0]->device;
    g_autofree char *name = words_target(device.result);
    document_heading(document, "%s: %s", words_or(device.run->machine.label, "an unnamed host"),
                     name);
    if (timelines[0]->job)
        document_more(document, TONE_PLAIN, ", in %s", timelines[0]->job);
    add_driver_changes(document, timelines, count);
    document_table(document, "llrlllrr", titles);
    for (guint t = 0; t < count; t++)
        for (guint m = 0; m < timelines[t]->metrics->len; m++)
            add_series(document, timelines[t], timelines[t]->metrics->pdata[m]);
}

static void add_devices(Document *document, Timeline *const *timelines, guint count)
{
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && timelines[end]->device.result == timelines[first]->device.result)
            end++;
        add_device(document, timelines + first, end - first);
    }
}

static void add_span(Document *document, const GPtrArray *runs)
{
    const IndexedRun *first = runs->pdata[0], *last = runs->pdata[runs->len - 1];
    g_autofree char *count = words_counted(runs->len, "run");
    g_autofree char *from = words_started(first->run), *to = words_started(last->run);
    document_text(document, TONE_BOLD, "%s from %s to %s UTC. Rates are per iteration.", count,
                  from, to);
}

static void add_red_nights(Document *document, const GPtrArray *runs)
{
    guint count = 0;
    const IndexedRun *latest = NULL;
    for (guint i = 0; i < runs->len; i++)
        if (((const IndexedRun *)runs->pdata[i])->status != STATUS_DONE) {
            latest = runs->pdata[i];
            count++;
        }
    g_autofree char *nights = words_counted(count, "night");
    if (latest)
        document_text(document, TONE_PLAIN, "%s failed, most recently %s with status %d.", nights,
                      latest->path, latest->status);
}

Document *history_document(const History *history, const RunIndex *index, const char *dir)
{
    g_autofree char *title = g_strconcat("History of ", dir, NULL);
    Document *document = document_new(title);
    if (index->runs->len > 0)
        add_span(document, index->runs);
    for (guint i = 0; i < index->skipped->len; i++)
        document_text(document, TONE_WARN, "Skipped: %s.",
                      ((const IndexedRun *)index->skipped->pdata[i])->problem);
    add_red_nights(document, index->runs);
    add_causes(document, index, history->causes);
    add_regressions(document, index, history->regressions);
    add_charts(document, history);
    add_devices(document, (Timeline *const *)history->timelines->pdata, history->timelines->len);
    return document;
}

void history_add_runs(Document *document, const RunIndex *index)
{
    document_heading(document, "Runs, the latest first");
    document_table(document, "llll", (const char *const[]){"started", "host", "exit", "run"});
    for (guint i = index->runs->len; i-- > 0;) {
        const IndexedRun *indexed = index->runs->pdata[i];
        document_cell_take(document, TONE_PLAIN, words_started(indexed->run));
        document_cell(document, TONE_PLAIN, indexed->run->machine.label);
        document_cell(document, indexed->status == STATUS_DONE ? TONE_PLAIN : TONE_BAD,
                      figure_number(indexed->status).text);
        document_cell(document, TONE_PLAIN, "");
        add_link(document, index, indexed->run, indexed->path);
    }
}
