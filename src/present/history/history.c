#include "present/history/history.h"

#include "present/compare/words.h"
#include "present/words.h"
#include "store/run_index.h"

enum { MOST_HOSTS_NAMED = 8 };

Chronicle *chronicle_load(const char *dir)
{
    Chronicle *chronicle = g_new(Chronicle, 1);
    *chronicle = (Chronicle){g_strdup(dir), shelf_load(dir), 0, g_ptr_array_new(),
                             history_new(PAIR_SAME_DEVICE)};
    for (guint i = 0; i < chronicle->shelf->len; i++) {
        const Shelved *shelved = chronicle->shelf->pdata[i];
        if (shelved->run)
            history_add(chronicle->history, (RunSelection){shelved->run, NULL}, shelved->job);
        else
            g_ptr_array_add(chronicle->skipped, shelved->problem);
    }
    chronicle->runs = chronicle->shelf->len - chronicle->skipped->len;
    return chronicle;
}

void chronicle_free(Chronicle *chronicle)
{
    if (!chronicle)
        return;
    history_free(chronicle->history);
    g_ptr_array_unref(chronicle->skipped);
    g_ptr_array_unref(chronicle->shelf);
    g_free(chronicle->dir);
    g_free(chronicle);
}

static const char *host_of(RunResult entry)
{
    return words_or(entry.run->machine.label, "an unnamed host");
}

/* Adds a copy of the name, unless the array has it. */
static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static char *words_hosts(const GPtrArray *hosts)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(hosts->len, MOST_HOSTS_NAMED); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", (const char *)hosts->pdata[i]);
    if (hosts->len > MOST_HOSTS_NAMED)
        g_string_append_printf(text, " and %u more", hosts->len - MOST_HOSTS_NAMED);
    return g_string_free(text, FALSE);
}

static void note_hosts(Document *document, const GArray *episodes)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) still = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        add_once(hosts, host_of(episode->first_bad));
        if (!episode->fixed.result)
            add_once(still, host_of(episode->first_bad));
    }
    g_autofree char *all = words_hosts(hosts), *some = words_hosts(still);
    if (still->len > 0 && still->len < hosts->len)
        document_note(document, "seen on %s; still open on %s", all, some);
    else
        document_note(document, "seen on %s", all);
}

/* The latest fix, where it is fixed everywhere. */
static RunResult fixed_everywhere(const GArray *episodes)
{
    for (guint i = 0; i < episodes->len; i++)
        if (!g_array_index(episodes, Episode, i).fixed.result)
            return (RunResult){0};
    return g_array_index(episodes, Episode, episodes->len - 1).fixed;
}

static void add_regression(Document *document, const GArray *episodes)
{
    const Episode *first = &g_array_index(episodes, Episode, 0);
    const RunResult fixed = fixed_everywhere(episodes);
    document_cell(document, fixed.result ? TONE_GOOD : TONE_BAD, fixed.result ? "fixed" : "open");
    document_cell_take(document, TONE_PLAIN, words_scenario(first->first_bad.result));
    document_cell(document, TONE_PLAIN, words_episode_subject(first));
    document_cell_take(document, TONE_PLAIN, words_version(first->last_good.result));
    document_cell_take(document, TONE_PLAIN, words_version(first->first_bad.result));
    document_cell_take(document, TONE_PLAIN, fixed.result ? words_version(fixed.result) : NULL);
    g_autofree char *old = words_standing(first->against, first->metric);
    g_autofree char *new = words_standing(first->first_bad, first->metric);
    document_note(document, "from %s to %s, first in %s", old, new, first->first_bad.run->dir);
    note_hosts(document, episodes);
}

static void add_regressions(Document *document, const History *history)
{
    static const char *const titles[] = {"state",     "scenario",  "metric",
                                         "last good", "first bad", "fixed in"};
    g_autoptr(GPtrArray) regressions = history_regressions(history);
    document_heading(document, "Regressions, the latest first");
    if (regressions->len == 0)
        document_text(document, TONE_PLAIN, "None.");
    document_table(document, "llllll", titles);
    for (guint i = regressions->len; i-- > 0;)
        add_regression(document, regressions->pdata[i]);
}

static void add_driver_changes(Document *document, const GPtrArray *timelines)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint t = 0; t < timelines->len; t++) {
        const Timeline *timeline = timelines->pdata[t];
        for (guint i = 1; i < timeline->entries->len; i++) {
            const RunResult *entry = &g_array_index(timeline->entries, RunResult, i);
            if (!timeline_driver_changed(timeline, i) || !g_hash_table_add(said, entry->run->dir))
                continue;
            g_autofree char *started = words_started(entry->run);
            g_autofree char *old = words_version(entry[-1].result);
            g_autofree char *new = words_version(entry->result);
            document_text(document, TONE_PLAIN, "%s: the driver changed from %s to %s.", started,
                          old, g_str_equal(old, new) ? "another build of it" : new);
        }
    }
}

static void add_one_time(Document *document, RunResult entry, const char *name)
{
    const Metric *metric = metric_of(entry, name);
    document_cell(document, TONE_PLAIN,
                  metric ? figure_amount(entry_one_time(entry, name), metric->unit).text : "");
}

static void add_series(Document *document, const Timeline *timeline, const char *metric)
{
    const RunResult first = g_array_index(timeline->entries, RunResult, 0);
    const RunResult latest = timeline_latest(timeline);
    document_cell_take(document, TONE_PLAIN, words_scenario(latest.result));
    document_cell(document, TONE_PLAIN, metric);
    document_cell(document, TONE_PLAIN, figure_number(timeline->entries->len).text);
    document_cell_take(document, TONE_PLAIN, words_standing(first, metric));
    document_cell_take(document, TONE_PLAIN, words_standing(latest, metric));
    add_one_time(document, first, metric);
    add_one_time(document, latest, metric);
    g_autofree char *failure = words_failure(latest.result);
    if (failure)
        document_note(document, "the latest run %s", failure);
}

/* The timelines of one device. */
static void add_device(Document *document, const GPtrArray *timelines)
{
    static const char *const titles[] = {"scenario",    "metric",         "runs",  "first rate",
                                         "latest rate", "first one-time", "latest"};
    const Timeline *any = timelines->pdata[0];
    g_autofree char *target = words_target(any->lane->latest.result);
    document_heading(document, "%s: %s%s%s", host_of(any->lane->latest), target,
                     any->job ? ", in " : "", words_or(any->job, ""));
    add_driver_changes(document, timelines);
    document_table(document, "llrllrr", titles);
    for (guint t = 0; t < timelines->len; t++) {
        g_autoptr(GPtrArray) metrics = timeline_metrics(timelines->pdata[t]);
        for (guint m = 0; m < MAX(metrics->len, 1); m++)
            add_series(document, timelines->pdata[t], m < metrics->len ? metrics->pdata[m] : NULL);
    }
}

static int by_host(gconstpointer a, gconstpointer b)
{
    const Timeline *left = *(const Timeline *const *)a, *right = *(const Timeline *const *)b;
    return g_strcmp0(host_of(left->lane->latest), host_of(right->lane->latest));
}

static void add_devices(Document *document, const History *history)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_ptr_array_extend(left, history->timelines, NULL, NULL);
    g_ptr_array_sort(left, by_host);
    while (left->len > 0) {
        const DeviceBaseline *lane = ((const Timeline *)left->pdata[0])->lane;
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (guint i = 0; i < left->len;)
            if (((const Timeline *)left->pdata[i])->lane == lane)
                g_ptr_array_add(own, g_ptr_array_remove_index(left, i));
            else
                i++;
        add_device(document, own);
    }
}

static void add_span(Document *document, const Chronicle *chronicle)
{
    const GPtrArray *shelf = chronicle->shelf;
    const Shelved *first = shelf->pdata[chronicle->skipped->len];
    const Shelved *last = shelf->pdata[shelf->len - 1];
    g_autofree char *runs = words_counted(chronicle->runs, "run");
    g_autofree char *from = words_started(first->run), *to = words_started(last->run);
    document_text(document, TONE_BOLD, "%s from %s to %s UTC. Rates are per iteration.", runs, from,
                  to);
}

Document *history_document(const Chronicle *chronicle)
{
    g_autofree char *title = g_strconcat("History of ", chronicle->dir, NULL);
    Document *document = document_new(title);
    if (chronicle->runs > 0)
        add_span(document, chronicle);
    for (guint i = 0; i < chronicle->skipped->len; i++)
        document_text(document, TONE_WARN, "Skipped: %s.",
                      (const char *)chronicle->skipped->pdata[i]);
    add_regressions(document, chronicle->history);
    history_add_charts(document, chronicle->history);
    add_devices(document, chronicle->history);
    return document;
}
