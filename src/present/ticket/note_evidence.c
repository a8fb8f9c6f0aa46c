/* The sections that answer what a maintainer would ask next. */
#include "analysis/compare/pairing.h"
#include "present/stack_words.h"
#include "present/ticket/fault.h"
#include "present/ticket/note.h"
#include "present/words.h"

#include <math.h>

enum { MOST_STACKS = 3, MOST_THREADS = 8, MOST_FRAMES = 24, MOST_OTHER_RESULTS = 30 };

/* The scenario's own module is left out: the reader does not have it. */
static void build_ids(Document *note, const Result *result, const GPtrArray *stacks, guint shown)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *own_module = g_strconcat(result->scenario, ".so", NULL);
    g_hash_table_add(seen, own_module);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < MIN(stacks->len, shown); i++) {
        const Stack *stack = stacks->pdata[i];
        for (guint j = 0; j < MIN(stack->frames->len, MOST_FRAMES); j++) {
            const Frame *frame = stack->frames->pdata[j];
            if (frame->module && frame->build_id && g_hash_table_add(seen, frame->module))
                g_string_append_printf(lines, "%s  %s\n", frame->build_id, frame->module);
        }
    }
    if (lines->len == 0)
        return;
    document_text(note, TONE_PLAIN, "The offsets are as");
    document_more(note, TONE_CODE, "addr2line -e LIBRARY");
    document_more(note, TONE_PLAIN, "takes them, for these build ids:");
    document_code(note, "", lines->str);
}

static void frames(Document *note, const Stack *stack)
{
    g_autofree char *lines = words_stack(stack, MOST_FRAMES);
    document_code(note, "", lines);
}

static void stack_list(Document *note, const Result *result, const GPtrArray *stacks, guint shown)
{
    for (guint i = 0; i < MIN(stacks->len, shown); i++) {
        const Stack *stack = stacks->pdata[i];
        g_autofree char *culprit = words_culprit(stack);
        g_autofree char *rate = isfinite(stack->rate) ? words_stack_rate(stack, result->per) : NULL;
        document_text(note, TONE_PLAIN, "%s%s %s:", words_or(rate, "In"), rate ? ", from" : "",
                      words_or(culprit, "no frames"));
        frames(note, stack);
    }
    if (stacks->len > shown)
        document_text(note, TONE_PLAIN, "run.json has %u more.", stacks->len - shown);
    build_ids(note, result, stacks, shown);
}

static void stack_sections(Document *note, const Result *result)
{
    if (result->failure && result->failure->backtraces->len > 0) {
        document_heading(note, result->failure->backtraces->len > 1
                                   ? "Backtraces, one for each thread"
                                   : "Backtrace");
        stack_list(note, result, result->failure->backtraces, MOST_THREADS);
    }
    if (result->stacks->len == 0 && !result->stacks_note)
        return;
    document_heading(note, "Where it is allocated");
    if (result->stacks->len == 0)
        document_text(note, TONE_PLAIN, "No stacks: %s.", result->stacks_note);
    else if (isfinite(result->stacks_share))
        document_text(note, TONE_PLAIN,
                      "The stacks that keep growing after warm-up explain %.0f%% of the rate.",
                      100 * result->stacks_share);
    stack_list(note, result, result->stacks, MOST_STACKS);
}

static char *metric_rate(const Metric *metric)
{
    const Fit *fit = &metric->fit;
    if (fit->verdict != GROWTH_LEAK)
        return isfinite(fit->rate_high)
                   ? g_strconcat("at most ", figure_bound(fit->rate_high, metric->unit).text, NULL)
                   : g_strdup("?");
    const Figure rate = figure_amount(fit->rate, metric->unit);
    const Figure low = figure_amount(fit->rate_low, metric->unit);
    const Figure high = figure_amount(fit->rate_high, metric->unit);
    return g_str_equal(low.text, high.text)
               ? g_strdup(rate.text)
               : g_strdup_printf("%s (%s to %s)", rate.text, low.text, high.text);
}

static void one_time_costs(Document *note, const Phases *phases)
{
    if (isfinite(phases->load) && isfinite(phases->setup))
        document_text(note, TONE_PLAIN,
                      "Before the loop, loading the driver took %s of heap and setup %s.",
                      figure_cost(phases->load, UNIT_BYTES).text,
                      figure_cost(phases->setup, UNIT_BYTES).text);
    if (isfinite(phases->kept_after_teardown))
        document_text(note, TONE_PLAIN,
                      "%s of heap is still held after teardown. A tool that looks once, at exit, "
                      "reports all of that, whether it grows or not.",
                      figure_cost(phases->kept_after_teardown, UNIT_BYTES).text);
}

static void growth(Document *note, const Result *result)
{
    if (result->metrics->len == 0 ||
        (verdict_is_failure(result->verdict) && result->growth != GROWTH_LEAK))
        return;
    document_heading(note, "What grows, and whether it stops after warm-up");
    g_autofree char *length = words_counted(result->iterations, "iteration");
    document_text(note, TONE_PLAIN, "Over %s.", length);
    if (result->driver)
        document_more(note, TONE_PLAIN,
                      "Live heap is what is allocated and not yet freed, as jemalloc counts it, so "
                      "neither fragmentation nor an allocator's caching shows in it.");
    document_table(
        note, "llrrr",
        (const char *[]){"Metric", "Verdict", "Per iteration", "One-time", "Warm-up ends at"});
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        document_cell(note, TONE_PLAIN, words_noun(metric->name));
        document_cell_take(note, TONE_PLAIN, words_metric_verdict(metric));
        document_cell_take(note, TONE_PLAIN, metric_rate(metric));
        document_cell(note, TONE_PLAIN, figure_cost(metric->fit.one_time, metric->unit).text);
        document_cell(note, TONE_PLAIN, figure_number(metric->fit.settled_at).text);
    }
    g_autofree char *missing = words_not_measured(result);
    if (missing)
        document_text(note, TONE_PLAIN, "Limits: %s.", missing);
    one_time_costs(note, &result->phases);
}

static const char *balance_verdict(const Result *result)
{
    bool balanced = true;
    for (guint i = 0; i < result->balances->len; i++)
        balanced = balanced && fault_outstanding(result->balances->pdata[i]) == 0;
    if (balanced)
        return "They balance.";
    if (verdict_is_failure(result->verdict))
        return "Some were still held when it failed.";
    if (result->watched && result->blame != BLAME_APPLICATION && result->blame != BLAME_BOTH)
        return "Some were still held at the end, but no count was found to keep growing.";
    return "They do not balance.";
}

static void holders(Document *note, const Result *result)
{
    const GPtrArray *all = result->holders;
    for (guint i = 0; i < MIN(all->len, MOST_STACKS); i++) {
        const Holder *holder = all->pdata[i];
        if (!(holder->rate > 0))
            return;
        g_autofree char *rate = words_rate(holder->rate, UNIT_COUNT, holder->type, result->per);
        document_text(note, TONE_PLAIN, "%s, taken by %s and never released:", rate, holder->call);
        frames(note, &(Stack){.frames = holder->frames});
    }
}

static void reference_counts(Document *note, const Result *result)
{
    if (result->balances->len == 0 && (result->verdict != VERDICT_LEAK || !result->source))
        return;
    document_heading(note, "Whether creates and releases balance");
    if (result->balances->len == 0) {
        document_text(note, TONE_PLAIN, "No counts were recorded.");
        return;
    }
    g_autofree char *length = words_counted(result->balance_iterations, "iteration");
    document_text(note, TONE_PLAIN,
                  "%s An OpenCL layer counted these references over %s:", balance_verdict(result),
                  length);
    document_table(note, "lrrrr",
                   (const char *[]){"Object", "Created", "Retained", "Released", "Left"});
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        document_cell(note, TONE_PLAIN, balance->type);
        document_cell(note, TONE_PLAIN, figure_number(balance->created).text);
        document_cell(note, TONE_PLAIN, figure_number(balance->retained).text);
        document_cell(note, TONE_PLAIN, figure_number(balance->released).text);
        document_cell(note, TONE_PLAIN, figure_number(fault_outstanding(balance)).text);
    }
    if (result->watched)
        holders(note, result);
}

static void other_drivers(Document *note, const Ticket *ticket)
{
    if (!ticket->result->driver)
        return;
    document_heading(note, "Other drivers on the same machine");
    guint others = 0;
    for (guint i = 0; i < ticket->run->results->len && others < MOST_OTHER_RESULTS; i++) {
        const Result *other = ticket->run->results->pdata[i];
        if (same_device(other, ticket->result) || !same_scenario(other, ticket->result))
            continue;
        if (others++ == 0)
            document_table(note, "lll", (const char *[]){"Driver", "Device", "Result"});
        document_cell_take(note, TONE_PLAIN, words_driver(other));
        document_cell(note, TONE_PLAIN, words_or(other->device, "?"));
        document_cell_take(note, TONE_PLAIN, words_sentence(other));
    }
    if (others == 0)
        document_text(note, TONE_PLAIN, "None was measured in this run.");
}

void note_evidence(Document *note, const Ticket *ticket)
{
    stack_sections(note, ticket->result);
    growth(note, ticket->result);
    reference_counts(note, ticket->result);
    other_drivers(note, ticket);
}
