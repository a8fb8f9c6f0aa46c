#include "present/history/history.h"

#include "present/compare/compare.h"
#include "present/run/run.h"
#include "present/words.h"

enum { MOST_HOSTS_NAMED = 8 };

static char *words_hosts(const GPtrArray *hosts)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(hosts->len, MOST_HOSTS_NAMED); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", (const char *)hosts->pdata[i]);
    if (hosts->len > MOST_HOSTS_NAMED)
        g_string_append_printf(text, " and %u more", hosts->len - MOST_HOSTS_NAMED);
    return g_string_free(text, FALSE);
}

static void add_causes(Document *document, const GPtrArray *causes)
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
        g_autofree char *runs = words_counted(seen->runs, "run"), *hosts = words_hosts(seen->hosts);
        g_autofree char *from = words_started(seen->first), *to = words_started(seen->latest);
        document_note(document, "in %s; %s from %s to %s%s%s", scenarios, runs, from, to,
                      *hosts ? ", on " : "", hosts);
    }
}

static void note_acceptance(Document *document, const AcceptedResult *accepted)
{
    if (accepted)
        document_note(document, "accepted%s%s%s%s", accepted->until ? " until " : "",
                      words_or(accepted->until, ""), accepted->note ? ": " : "",
                      words_or(accepted->note, ""));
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
    note_acceptance(document, episode->accepted);
}

static void add_state(Document *document, const Regression *regression)
{
    const GArray *episodes = regression->episodes;
    const Episode *last = &g_array_index(episodes, Episode, episodes->len - 1);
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

static void add_regression(Document *document, const Regression *regression)
{
    const Episode *first = &g_array_index(regression->episodes, Episode, 0);
    const RunResult fixed = regression->fixed;
    add_state(document, regression);
    document_cell_take(document, TONE_PLAIN, words_scenario(first->first_bad.result));
    document_cell(document, TONE_PLAIN, words_episode_subject(first));
    document_cell_take(document, TONE_PLAIN, words_version(first->last_good.result));
    document_cell_take(document, TONE_PLAIN, words_version(first->first_bad.result));
    document_cell_take(document, TONE_PLAIN, fixed.result ? words_version(fixed.result) : NULL);
    document_cell(document, TONE_PLAIN, words_blame(first->first_bad.result));
    g_autofree char *old = words_standing(first->against, first->metric);
    g_autofree char *new = words_standing(first->first_bad, first->metric);
    document_note(document, "%s before, then %s, first in %s", old, new, first->first_bad.run->dir);
    note_episode(document,
                 &g_array_index(regression->episodes, Episode, regression->episodes->len - 1));
    g_autofree char *all = words_hosts(regression->hosts),
                    *open = words_hosts(regression->open_hosts);
    if (*open && regression->open_hosts->len < regression->hosts->len)
        document_note(document, "seen on %s; still open on %s", all, open);
    else if (*all)
        document_note(document, "seen on %s", all);
}

static void add_regressions(Document *document, const GPtrArray *regressions)
{
    static const char *const titles[] = {"state",     "scenario", "metric", "last good",
                                         "first bad", "fixed in", "blame"};
    document_heading(document, "Regressions, the latest first");
    if (regressions->len == 0)
        document_text(document, TONE_PLAIN, "None.");
    document_table(document, "lllllll", titles);
    for (guint i = regressions->len; i-- > 0;)
        add_regression(document, regressions->pdata[i]);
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
    add_causes(document, history->causes);
    add_regressions(document, history->regressions);
    history_add_charts(document, history);
    add_devices(document, (Timeline *const *)history->timelines->pdata, history->timelines->len);
    return document;
}
