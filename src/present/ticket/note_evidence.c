/* The sections that answer what a maintainer would ask next. */
#include "present/stack_words.h"
#include "present/ticket/fault.h"
#include "present/ticket/note.h"
#include "present/words.h"

#include <math.h>

enum { MOST_STACKS = 3, MOST_THREADS = 8, MOST_FRAMES = 24, MOST_OTHER_RESULTS = 30 };

/* The scenario's own module is left out: the reader does not have it. */
static void build_ids(Markdown *md, const Result *result, const GPtrArray *stacks, guint shown)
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
    md_block(md, "The offsets are as `addr2line -e LIBRARY` takes them, for these build ids:");
    md_code_block(md, "", lines->str);
}

static void stack_list(Markdown *md, const Result *result, const GPtrArray *stacks, guint shown)
{
    for (guint i = 0; i < MIN(stacks->len, shown); i++) {
        const Stack *stack = stacks->pdata[i];
        const char *culprit = words_or(md_keep(md, words_culprit(stack)), "no frames");
        if (isfinite(stack->rate))
            md_paragraph(md, "%s, from %s:", md_keep(md, words_stack_rate(stack, result->per)),
                         culprit);
        else
            md_paragraph(md, "In %s:", culprit);
        md_code_block(md, "", md_keep(md, words_stack(stack, MOST_FRAMES)));
    }
    if (stacks->len > shown)
        md_paragraph(md, "run.json has %u more.", stacks->len - shown);
    build_ids(md, result, stacks, shown);
}

void note_stacks(Markdown *md, const Result *result)
{
    if (result->failure && result->failure->backtraces->len > 0) {
        md_block(md, result->failure->backtraces->len > 1 ? "## Backtraces, one for each thread"
                                                          : "## Backtrace");
        stack_list(md, result, result->failure->backtraces, MOST_THREADS);
    }
    if (result->stacks->len == 0 && !result->stacks_note)
        return;
    md_block(md, "## Where it is allocated");
    if (result->stacks->len == 0)
        md_paragraph(md, "No stacks: %s.", result->stacks_note);
    else if (isfinite(result->stacks_share))
        md_paragraph(md, "The stacks that keep growing after warm-up explain %.0f%% of the rate.",
                     100 * result->stacks_share);
    stack_list(md, result, result->stacks, MOST_STACKS);
}

static const char *metric_verdict(Markdown *md, const Metric *metric)
{
    const char *verdict = verdict_names[metric->fit.verdict];
    if (metric->explained_by)
        return md_keep(md, g_strconcat("follows the ", words_noun(metric->explained_by), NULL));
    return metric->informational ? md_keep(md, g_strconcat(verdict, ", not counted", NULL))
                                 : verdict;
}

static const char *metric_rate(Markdown *md, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    if (fit->verdict != GROWTH_LEAK)
        return isfinite(fit->rate_high)
                   ? md_keep(md, g_strconcat("at most ",
                                             figure_bound(fit->rate_high, metric->unit).text, NULL))
                   : "?";
    const Figure rate = figure_amount(fit->rate, metric->unit);
    const Figure low = figure_amount(fit->rate_low, metric->unit);
    const Figure high = figure_amount(fit->rate_high, metric->unit);
    return md_keep(md, g_str_equal(low.text, high.text)
                           ? g_strdup(rate.text)
                           : g_strdup_printf("%s (%s to %s)", rate.text, low.text, high.text));
}

static void one_time_costs(Markdown *md, const Phases *phases)
{
    if (isfinite(phases->load) && isfinite(phases->setup))
        md_paragraph(md, "Before the loop, loading the driver took %s of heap and setup %s.",
                     figure_size(phases->load).text, figure_size(phases->setup).text);
    if (isfinite(phases->kept_after_teardown))
        md_paragraph(md,
                     "%s of heap is still held after teardown. A tool that looks once, at exit, "
                     "reports all of that, whether it grows or not.",
                     figure_size(phases->kept_after_teardown).text);
}

void note_growth(Markdown *md, const Result *result)
{
    if (result->metrics->len == 0 ||
        (verdict_is_failure(result->verdict) && result->growth != GROWTH_LEAK))
        return;
    md_block(md, "## What grows, and whether it stops after warm-up");
    md_paragraph(md, "Over %s.", md_keep(md, words_counted(result->iterations, "iteration")));
    if (result->driver)
        md_more(md, "Live heap is what is allocated and not yet freed, as jemalloc counts it, so "
                    "neither fragmentation nor an allocator's caching shows in it.");
    md_table(md, "Metric | Verdict | Per iteration | One-time | Warm-up ends at");
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        md_row(md, words_noun(metric->name), metric_verdict(md, metric), metric_rate(md, metric),
               figure_amount(metric->fit.one_time, metric->unit).text,
               figure_number(metric->fit.settled_at).text, NULL);
    }
    const char *missing = md_keep(md, words_not_measured(result));
    if (missing)
        md_paragraph(md, "Limits: %s.", missing);
    one_time_costs(md, &result->phases);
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

static void holders(Markdown *md, const Result *result)
{
    const GPtrArray *all = result->watched->holders;
    for (guint i = 0; i < MIN(all->len, MOST_STACKS); i++) {
        const Holder *holder = all->pdata[i];
        if (!(holder->rate > 0))
            return;
        md_paragraph(md, "%s %s per %s, taken by %s and never released:",
                     figure_number(holder->rate).text, holder->type, result->per, holder->call);
        md_code_block(md, "",
                      md_keep(md, words_stack(&(Stack){.frames = holder->frames}, MOST_FRAMES)));
    }
}

void note_balance(Markdown *md, const Result *result)
{
    if (result->balances->len == 0 && (result->verdict != VERDICT_LEAK || !result->source))
        return;
    md_block(md, "## Whether creates and releases balance");
    if (result->balances->len == 0) {
        md_paragraph(md, "No counts were recorded.");
        return;
    }
    md_paragraph(md,
                 "%s An OpenCL layer counted these references over %s:", balance_verdict(result),
                 md_keep(md, words_counted(result->balance_iterations, "iteration")));
    md_table(md, "Object | Created | Retained | Released | Left");
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        md_row(md, balance->type, figure_number(balance->created).text,
               figure_number(balance->retained).text, figure_number(balance->released).text,
               figure_number(fault_outstanding(balance)).text, NULL);
    }
    if (result->watched)
        holders(md, result);
}

void note_other_results(Markdown *md, const Ticket *ticket)
{
    if (!ticket->result->driver)
        return;
    md_block(md, "## Other drivers on the same machine");
    guint others = 0;
    for (guint i = 0; i < ticket->run->results->len && others < MOST_OTHER_RESULTS; i++) {
        const Result *other = ticket->run->results->pdata[i];
        if (same_device(other, ticket->result) || !same_scenario(other, ticket->result))
            continue;
        if (others++ == 0)
            md_table(md, "Driver | Device | Result");
        md_row(md, words_or(md_keep(md, words_driver(other)), "?"), words_or(other->device, "?"),
               md_keep(md, words_sentence(other)), NULL);
    }
    if (others == 0)
        md_paragraph(md, "None was measured in this run.");
}
