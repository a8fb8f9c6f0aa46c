#include "present/run/evidence.h"

#include "present/run/summary.h"
#include "present/stack_words.h"
#include "present/words.h"

#include <math.h>

enum { MOST_FRAMES = 64 };

static void add_costs(Document *document, const Result *result)
{
    static const char *const titles[] = {"one-time cost", "= loading the driver", "+ setup",
                                         "+ the loop", "heap kept after teardown"};
    const bool parts = isfinite(result->phases.load);
    const double kept = result->phases.kept_after_teardown;
    if (!parts && result->iterations == 0)
        return;
    document_table(document, !parts ? "l" : isfinite(kept) ? "lllll" : "llll", titles);
    summary_add_cost_cells(document, result, parts);
    if (parts && isfinite(kept))
        document_cell(document, TONE_PLAIN, figure_cost(kept, UNIT_BYTES).text);
}

/* Folded under its rate, which may be NULL, and its name. Build ids let the vendor resolve the
 * offsets in a stripped library. */
static void add_stack(Document *document, const Stack *stack, const char *rate, bool open)
{
    g_autofree char *place = words_culprit(stack);
    Document *folded = document_folded(document, open, "%s", "");
    if (rate)
        document_more(document, TONE_BOLD, "%s:", rate);
    document_more(document, TONE_PLAIN, "%s", words_or(place, "no frames"));

    g_autofree char *frames = words_stack(stack, MOST_FRAMES);
    g_autoptr(GString) code = g_string_new(frames);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < MIN(stack->frames->len, MOST_FRAMES); i++) {
        const Frame *frame = stack->frames->pdata[i];
        if (frame->module && frame->build_id && g_hash_table_add(seen, frame->build_id))
            g_string_append_printf(code, "\nbuild id %s  %s", frame->build_id, frame->module);
    }
    document_code(folded, "", code->str);
}

static void add_backtraces(Document *document, const GPtrArray *backtraces)
{
    if (backtraces->len > 0)
        document_heading(document, backtraces->len > 1 ? "Threads" : "Backtrace");
    for (guint i = 0; i < backtraces->len; i++)
        add_stack(document, backtraces->pdata[i], NULL, i == 0);
}

static void add_holders(Document *document, const Result *result, const GPtrArray *holders)
{
    if (holders->len > 0)
        document_heading(document, "References that were never released");
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = holders->pdata[i];
        g_autofree char *amount =
            holder->rate > 0 ? words_rate(holder->rate, UNIT_COUNT, holder->type, result->per)
                             : g_strdup_printf("%s %s at the end", figure_number(holder->held).text,
                                               holder->type);
        add_stack(document, &(Stack){.call = holder->call, .frames = holder->frames}, amount,
                  i == 0 && holder->rate > 0);
    }
}

static void add_growing_stacks(Document *document, const Result *result)
{
    if (result->stacks->len == 0)
        return;
    document_heading(document, "Stacks that keep growing");
    if (isfinite(result->stacks_share))
        document_more(document, TONE_DIM, "explain %.0f%% of the heap's rate",
                      100 * result->stacks_share);
    for (guint i = 0; i < result->stacks->len; i++) {
        g_autofree char *rate = words_stack_rate(result->stacks->pdata[i], result->per);
        add_stack(document, result->stacks->pdata[i], rate, i == 0);
    }
}

static void add_cases(Document *document, const char *title, char **cases)
{
    if (!cases || !*cases)
        return;
    Document *folded = document_folded(document, false, "%s (%u)", title, g_strv_length(cases));
    for (; *cases; cases++)
        document_item(folded, TONE_PLAIN, "%s", *cases);
}

void evidence_add_findings(Document *document, const Result *result)
{
    add_costs(document, result);
    if (result->failure)
        add_backtraces(document, result->failure->backtraces);
    add_holders(document, result, result->holders);
    add_growing_stacks(document, result);
    add_cases(document, "Unsafe cases", result->unsafe_cases);
    add_cases(document, "Safe cases", result->safe_cases);
}

static void add_metric(Document *document, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    document_cell(document, TONE_PLAIN, words_noun(metric->name));
    document_cell_take(document, TONE_PLAIN, words_metric_verdict(metric));
    document_cell(document, TONE_PLAIN, shape_names[fit->shape]);
    document_cell_take(document, TONE_PLAIN, summary_rate(metric));
    const double bounds[] = {fit->rate_low, fit->rate_high};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        document_cell_take(document, TONE_PLAIN,
                           fit->verdict >= GROWTH_INCONCLUSIVE && isfinite(bounds[i])
                               ? words_rate(bounds[i], metric->unit, NULL, NULL)
                               : NULL);
    document_cell(document, TONE_PLAIN,
                  isfinite(fit->one_time) ? figure_cost(fit->one_time, metric->unit).text : "");
    document_cell(document, TONE_PLAIN,
                  isfinite(fit->settled_at) ? figure_number(fit->settled_at).text : "");
}

static void add_balances(Document *document, const Result *result)
{
    g_autofree char *length = words_counted(result->balance_iterations, "iteration");
    document_heading(document, "References taken and given back in %s", length);
    document_table(document, "lrrr",
                   (const char *const[]){"object", "created", "retained", "released"});
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        document_cell(document, TONE_PLAIN, balance->type);
        document_cell(document, TONE_PLAIN, figure_number(balance->created).text);
        document_cell(document, TONE_PLAIN, figure_number(balance->retained).text);
        document_cell(document, TONE_PLAIN, figure_number(balance->released).text);
    }
}

void evidence_add_figures(Document *document, const Result *result)
{
    document_table(document, "lllrrrrr",
                   (const char *const[]){"metric", "verdict", "shape", "per iteration", "at least",
                                         "at most", "one-time", "settled at"});
    for (guint i = 0; i < result->metrics->len; i++)
        add_metric(document, result->metrics->pdata[i]);
    if (result->balances->len > 0)
        add_balances(document, result);
}
