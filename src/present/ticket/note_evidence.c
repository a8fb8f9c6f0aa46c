/* The sections that answer what a maintainer would ask next. */
#include "analysis/compare/compare.h"
#include "present/run/run.h"
#include "present/ticket/ticket.h"
#include "present/words.h"

#include <math.h>

enum { MOST_OTHER_RESULTS = 30 };

static const StackLimits NOTE_LIMITS = {.stacks = 3, .threads = 8, .frames = 24};

void note_stacks(Document *note, const Result *result)
{
    evidence_add_stacks(note, result, NOTE_LIMITS);
    if (result->stacks->len == 0 && result->stacks_note) {
        document_heading(note, "Where it is allocated");
        document_text(note, TONE_PLAIN, "No stacks: %s.", result->stacks_note);
    }
}

static void growth(Document *note, const Result *result)
{
    if (result->metrics->len == 0 ||
        (verdict_is_failure(result->verdict) && result->growth != GROWTH_LEAK))
        return;
    g_autofree char *length = words_counted(result->iterations, words_step(result));
    g_autofree char *missing = words_not_measured(result);
    document_heading(note, "What grows, and whether it stops after warm-up");
    document_text(note, TONE_PLAIN, "Over %s.", length);
    if (result->driver)
        document_more(note, TONE_PLAIN,
                      "Live heap is what is allocated and not yet freed, as jemalloc counts it, so "
                      "neither fragmentation nor an allocator's caching shows in it.");
    evidence_add_metrics(note, result);
    if (missing)
        document_text(note, TONE_PLAIN, "Limits: %s.", missing);
    evidence_add_costs(note, result);
    if (isfinite(result->phases.kept_after_teardown))
        document_text(note, TONE_PLAIN,
                      "A tool that looks once, at exit, reports all that is kept after teardown, "
                      "whether it grows or not.");
}

static const char *balance_verdict(const Result *result)
{
    bool balanced = true;
    for (guint i = 0; i < result->balances->len; i++)
        balanced = balanced && balance_outstanding(result->balances->pdata[i]) == 0;
    if (balanced)
        return "They balance.";
    if (verdict_is_failure(result->verdict))
        return "Some were still held when it failed.";
    if (result->watched && result->blame != BLAME_APPLICATION && result->blame != BLAME_BOTH)
        return "Some were still held at the end, but no count was found to keep growing.";
    return "They do not balance.";
}

static void reference_counts(Document *note, const Result *result)
{
    if (result->balances->len > 0) {
        evidence_add_balances(note, result);
        document_text(note, TONE_PLAIN, "%s An OpenCL layer counted them.",
                      balance_verdict(result));
    } else if (result->verdict == VERDICT_LEAK && result->source) {
        document_heading(note, "References taken and given back");
        document_text(note, TONE_PLAIN, "No counts were recorded.");
    }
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
            document_table(note, "lll", (const char *[]){"driver", "device", "result"});
        document_cell_take(note, TONE_PLAIN, words_driver(other));
        document_cell(note, TONE_PLAIN, words_or(other->device, "?"));
        document_cell_take(note, TONE_PLAIN, words_sentence(other));
    }
    if (others == 0)
        document_text(note, TONE_PLAIN, "None was measured in this run.");
}

void note_evidence(Document *note, const Ticket *ticket)
{
    g_auto(GStrv) findings = words_findings(ticket->result);
    g_autofree char *reasons = g_strjoinv("; ", findings);
    document_fact(note, "Findings", reasons);
    growth(note, ticket->result);
    reference_counts(note, ticket->result);
    other_drivers(note, ticket);
}
