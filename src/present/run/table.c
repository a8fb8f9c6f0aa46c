/* The verdict table, for the terminal and for a job summary. */
#include "present/run/run.h"
#include "present/words.h"

#include <math.h>

/* Whether the one-time cost has parts. */
static bool has_phases(const GPtrArray *results)
{
    for (guint i = 0; i < results->len; i++)
        if (isfinite(((const Result *)results->pdata[i])->phases.load))
            return true;
    return false;
}

static void add_result_row(Document *document, const Result *result, bool phases)
{
    document_cell_take(document, TONE_PLAIN, words_scenario(result));
    document_cell(document, summary_tone(result), verdict_names[result->verdict]);
    if (result->verdict == VERDICT_UNSUPPORTED) {
        document_wide_cell(document, TONE_DIM, result->reason);
        return;
    }
    document_cell_take(document, result->growth == GROWTH_LEAK ? TONE_BAD : TONE_PLAIN,
                       summary_growth(result));
    document_cell(document, TONE_PLAIN, figure_number(result->iterations).text);
    summary_add_cost_cells(document, result, phases);
}

static void add_metric_row(Document *document, const Metric *metric, bool phases)
{
    const Fit *fit = &metric->fit;
    const Tone tone = metric_counts(metric) ? verdict_tone((Verdict)fit->verdict) : TONE_DIM;
    document_cell_take(document, TONE_PLAIN, g_strconcat("  ", metric->name, NULL));
    document_cell_take(document, tone, words_metric_verdict(metric));
    document_cell_take(document, tone == TONE_BAD ? TONE_BAD : TONE_PLAIN,
                       summary_rate(metric, NULL));
    document_cell(document, TONE_PLAIN, "");
    document_cell(document, TONE_PLAIN,
                  isfinite(fit->one_time) ? figure_cost(fit->one_time, metric->unit).text : "");
    if (phases)
        document_wide_cell(document, TONE_PLAIN, "");
}

static void add_notes(Document *notes, const Result *result)
{
    g_autofree char *cause = verdict_is_failure(result->verdict)       ? words_failure(result)
                             : result->verdict == VERDICT_INCONCLUSIVE ? words_sentence(result)
                                                                       : words_caveat(result);
    if (cause)
        document_item(notes, TONE_PLAIN, "%s", cause);
    summary_add_notes(notes, result);
}

/* What none of the sampled results measured, where they agree. Otherwise NULL. */
static char *common_not_measured(const GPtrArray *results)
{
    g_autofree char *common = NULL;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        g_autofree char *missing = words_not_measured(result);
        if (!missing && result->iterations == 0)
            continue;
        if (!missing || (common && !g_str_equal(common, missing)))
            return NULL;
        if (!common)
            common = g_steal_pointer(&missing);
    }
    return g_steal_pointer(&common);
}

static void add_table(Document *document, const GPtrArray *results)
{
    const bool phases = has_phases(results);
    const char *step = words_step(results->pdata[0]);
    g_autofree char *growth = g_strconcat("growth/", step, NULL);
    g_autofree char *steps = g_strconcat(step, "s", NULL);
    document_table(
        document, phases ? "llrrrrrr" : "llrrr",
        (const char *const[]){((const Result *)results->pdata[0])->kind == RESULT_LOG ? "file"
                                                                                      : "scenario",
                              "verdict", growth, steps, "one-time", "= load", "+ setup", "+ loop"});
    g_autofree char *common = common_not_measured(results);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        add_result_row(document, result, phases);
        for (guint k = 0; result->kind == RESULT_LOG && k < result->metrics->len; k++)
            add_metric_row(document, result->metrics->pdata[k], phases);
        add_notes(document_row_notes(document), result);
        g_autofree char *missing =
            common || result_is_blind(result) ? NULL : words_not_measured(result);
        if (missing)
            document_note(document, "%s", missing);
    }
    if (common)
        document_text(document, TONE_DIM, "%s", common);
}

/* Some logs count iterations, and others seconds. */
static void add_table_of_each_step(Document *document, const GPtrArray *results)
{
    for (int timed = 0; timed <= 1; timed++) {
        g_autoptr(GPtrArray) alike = g_ptr_array_new();
        for (guint i = 0; i < results->len; i++)
            if (g_str_equal(words_step(results->pdata[i]), PER_SECOND) == timed)
                g_ptr_array_add(alike, results->pdata[i]);
        if (alike->len > 0)
            add_table(document, alike);
    }
}

/* Returns where the table of this result's driver and device goes. */
static Document *add_title(Document *document, const Result *result)
{
    if (!result->driver)
        return document;
    g_autofree char *driver = words_driver(result);
    Document *card = document_card(document, TONE_PLAIN, result->driver);
    if (result->family)
        document_more(document, TONE_PLAIN, ": %s", driver);
    if (result->device)
        document_more(document, TONE_PLAIN, ", on %s", result->device);
    return card;
}

static void add_tables(Document *document, const GPtrArray *results)
{
    g_autoptr(GPtrArray) groups = summary_by_device(results);
    for (guint i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        add_table_of_each_step(add_title(document, group->pdata[0]), group);
    }
    for (guint i = 0; i < results->len; i++)
        inventory_add_summary(document, results->pdata[i]);
}

void report_table(FILE *out, const Run *run)
{
    g_autoptr(Document) document = document_new(NULL);
    const bool is_suite =
        run->results->len > 1 && ((const Result *)run->results->pdata[0])->program;
    answer_add_run(document, run);
    if (is_suite && run->causes->len > 0) {
        causes_add_table(document, run, false);
        document_heading(document, "Each program");
    }
    add_tables(document, run->results);
    if (has_phases(run->results))
        document_text(document, TONE_DIM,
                      "A bound is that of the least exact metric. One-time costs are of the heap.");
    summary_add_extent(document, run);
    if (run->results->len == 1 ? causes_any_known(run->causes) : !is_suite)
        causes_add_table(document, run, false);
    document_print(document, out);
}

void report_add_summary(Document *document, const Run *run)
{
    g_autoptr(GPtrArray) sorted = results_sorted_worst_first(run->results);
    answer_add_run(document, run);
    summary_add_extent(document, run);
    causes_add_stale_known(document, run);
    causes_add_table(document, run, false);
    add_tables(document, sorted);
}
