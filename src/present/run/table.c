/* The verdict table. */
#include "present/run/digest.h"
#include "present/run/report.h"
#include "present/stack_words.h"
#include "present/words.h"

#include <math.h>
#include <string.h>

enum { NOTE_INDENT = 6, WIDEST_NAME = 36 };

typedef struct {
    Grid *grid;
    bool phases; /* whether the one-time cost has columns for its parts */
    bool bounds; /* whether a bound has been shown */
} Table;

/* An analysed log: its columns can be anything, so each gets a row. */
static bool is_log(const Result *result)
{
    return !result->driver && !result->watched;
}

static void add_amount(Table *table, Tone tone, double value, Unit unit)
{
    grid_cell(table->grid, tone, "%s", isfinite(value) ? figure_amount(value, unit).text : "");
}

static void add_growth(Table *table, const char *text, Growth growth)
{
    grid_cell(table->grid, growth == GROWTH_LEAK ? TONE_BAD : TONE_PLAIN, "%s", text);
    table->bounds |= text[0] == '<';
}

static void add_one_time(Table *table, OneTime cost)
{
    if (cost.partial)
        grid_cell(table->grid, TONE_PLAIN, "?");
    else
        add_amount(table, TONE_PLAIN, cost.total, cost.unit);
    const double parts[] = {cost.load, cost.setup, cost.loop};
    for (size_t i = 0; table->phases && i < G_N_ELEMENTS(parts); i++)
        add_amount(table, TONE_DIM, parts[i], cost.unit);
}

static void add_result_row(Table *table, const Result *result)
{
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *growth = digest_growth(result);
    const bool own_line = strlen(scenario) > WIDEST_NAME;
    if (own_line)
        grid_line(table->grid, TONE_PLAIN, 2, "%s", scenario);
    grid_cell(table->grid, TONE_PLAIN, "%s", own_line ? "" : scenario);
    grid_cell(table->grid, verdict_tone(result->verdict), "%s", verdict_names[result->verdict]);
    if (result->verdict == VERDICT_UNSUPPORTED) {
        grid_rest(table->grid, TONE_DIM, words_or(result->reason, ""));
        return;
    }
    add_growth(table, growth, result->growth);
    add_amount(table, TONE_PLAIN, result->iterations, UNIT_COUNT);
    add_one_time(table, digest_one_time(result));
}

static void add_metric_row(Table *table, const Metric *metric)
{
    g_autofree char *standing = digest_standing(metric);
    g_autofree char *rate = digest_rate(metric);
    const bool counts = metric_counts(metric);
    grid_cell(table->grid, TONE_PLAIN, "  %s", metric->name);
    grid_cell(table->grid, counts ? verdict_tone((Verdict)metric->fit.verdict) : TONE_DIM, "%s",
              standing);
    add_growth(table, rate, counts ? metric->fit.verdict : GROWTH_FLAT);
    grid_cell(table->grid, TONE_PLAIN, "%s", "");
    add_one_time(table, (OneTime){metric->unit, NAN, NAN, NAN, metric->fit.one_time, false});
}

static void add_failure(Grid *grid, const Result *result)
{
    g_autofree char *failure = words_failure(result);
    if (failure)
        grid_line(grid, TONE_PLAIN, NOTE_INDENT, "%s", failure);
    if (result->verdict != VERDICT_CRASH || !result->failure || !result->failure->backtraces->len)
        return;
    g_autofree char *culprit = words_culprit(result->failure->backtraces->pdata[0]);
    if (culprit)
        grid_line(grid, TONE_PLAIN, NOTE_INDENT, "at %s", culprit);
}

static void add_notes(Grid *grid, const Result *result)
{
    add_failure(grid, result);
    if (result->verdict == VERDICT_INCONCLUSIVE) {
        g_autofree char *sentence = words_sentence(result);
        grid_line(grid, TONE_PLAIN, NOTE_INDENT, "%s", sentence);
    }
    g_autoptr(GPtrArray) notes = digest_notes(result);
    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];
        grid_line(grid, note->tone, NOTE_INDENT, "%s", note->text);
    }
}

/* What none of the group's sampled results measured, where they agree. Otherwise NULL. */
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

static void add_heading(Table *table, const Result *first)
{
    g_autofree char *driver = words_driver(first);
    if (first->driver)
        grid_line(table->grid, TONE_BOLD, 0, "%s%s%s%s%s", first->driver, first->family ? ": " : "",
                  first->family ? driver : "", first->device ? ", on " : "",
                  words_or(first->device, ""));
    grid_titles(table->grid, (const char *const[]){is_log(first) ? "file" : "scenario", "verdict",
                                                   "growth/iteration", "iterations", "one-time",
                                                   "= load", "+ setup", "+ loop"});
}

static void add_group(Table *table, const GPtrArray *results)
{
    add_heading(table, results->pdata[0]);
    g_autofree char *common = common_not_measured(results);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        add_result_row(table, result);
        for (guint k = 0; is_log(result) && k < result->metrics->len; k++)
            add_metric_row(table, result->metrics->pdata[k]);
        add_notes(table->grid, result);
        g_autofree char *missing = common ? NULL : words_not_measured(result);
        if (missing)
            grid_line(table->grid, TONE_DIM, NOTE_INDENT, "%s", missing);
    }
    if (common)
        grid_line(table->grid, TONE_DIM, 2, "%s", common);
}

static bool has_phases(const Run *run)
{
    for (guint i = 0; i < run->results->len; i++)
        if (isfinite(((const Result *)run->results->pdata[i])->phases.load))
            return true;
    return false;
}

void report_table(FILE *out, const Run *run)
{
    const bool phases = has_phases(run);
    g_autoptr(Grid) grid = grid_new(phases ? "llrrrrrr" : "llrrr");
    Table table = {grid, phases, false};
    g_autoptr(GPtrArray) groups = digest_groups(run);
    for (guint i = 0; i < groups->len; i++) {
        add_group(&table, groups->pdata[i]);
        if (run->results->len > 1)
            grid_blank_line(grid);
    }

    g_autofree char *tally = words_tally(run->results);
    if (run->results->len != 1)
        grid_line(grid, TONE_BOLD, 0, "%s", tally);
    if (table.bounds)
        grid_line(grid, TONE_DIM, 0,
                  "\"< X\": no leak above X per iteration in that many "
                  "iterations.%s",
                  phases ? " Bounds and costs are the heap's." : "");
    if (digest_unfinished(run))
        grid_line(grid, TONE_WARN, 0, "%s", digest_unfinished(run));
    grid_print(grid, out);
}
