/* The order of a ticket, and its first screen. */
#include "present/ticket/ticket.h"

#include "present/words.h"

#include <string.h>

enum {
    MOST_CASES = 6,
    MOST_QUOTED_LINES = 20,
    LONGEST_QUOTED_LINE = 200,
    LONGEST_QUOTED_SOURCE = 8000
};

static void expected(Document *note, const Result *result)
{
    document_fact(note, "Each iteration", result->listing ? NULL : result->summary);
    if (g_strcmp0(result->variant, "fresh-context") == 0)
        document_fact(note, "Variant", "Every iteration has a new context, released at its end.");
    document_fact(
        note, "Expected",
        verdict_is_failure(result->verdict)
            ? "Each call succeeds, or returns the error that the specification names for it."
            : "After warm-up, further iterations add nothing.");
}

static void leak_rate(Document *note, const Result *result, const Metric *metric)
{
    g_autofree char *forecast = words_forecast(result, metric);
    if (words_shape(metric->fit.shape))
        document_more(note, TONE_PLAIN, "It grows %s.", words_shape(metric->fit.shape));
    document_fact(note, "Rate", forecast);
}

static void actual(Document *note, const Result *result)
{
    g_autofree char *sentence = words_sentence(result);
    g_autofree char *failure = words_failure(result);
    document_fact(note, "Actual", sentence);
    if (words_stop(result))
        document_more(note, TONE_PLAIN, "The run ended early: %s.", words_stop(result));
    if (failure && !verdict_is_failure(result->verdict))
        document_more(note, TONE_PLAIN, "It %s.", failure);
    if (result->growth == GROWTH_LEAK && result_headline(result))
        leak_rate(note, result, result_headline(result));
    document_fact(note, "Fate", fate_names[result->fate]);
    if (result->fate)
        document_more(note, TONE_PLAIN, "(%s)", words_fate(result->fate));
    document_fact(note, "Blame", words_blame(result));
    if (words_blame(result) && result->culprit)
        document_more(note, TONE_PLAIN, "(%s)", result->culprit);
}

static void cases(Document *note, const Result *result)
{
    g_autofree char *tally = words_cases(result);
    document_fact(note, "Cases", tally);
    if (!result->unsafe_cases)
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    char *const *name = result->unsafe_cases;
    for (guint shown = 0; *name && shown < MOST_CASES; shown++)
        g_string_append_printf(lines, "%s\n", *name++);
    document_text(note, TONE_PLAIN,
                  *name ? "The first unsafe ones (run.json has all):" : "The unsafe ones:");
    document_code(note, "", lines->str);
}

static void versions(Document *note, const Ticket *ticket)
{
    const Result *before = ticket->before;
    g_autofree char *old = before ? words_driver(before) : NULL;
    g_autofree char *new = words_driver(ticket->result);
    g_autofree char *sentence = before ? words_sentence(before) : NULL;
    g_autofree char *fixed = ticket->fixed ? words_driver(ticket->fixed) : NULL;
    document_fact(note, "Already fixed in", fixed);
    if (ticket->before_is_last_good) {
        document_fact(note, "Last good version", words_or(old, "the baseline"));
        document_more(note, TONE_PLAIN, ". %s", sentence);
        document_fact(note, "First bad version", new);
        document_more(note, TONE_PLAIN, ". None between the two was compared.");
        return;
    }
    if (ticket->result->verdict >= VERDICT_LEAK && ticket->result->blame != BLAME_APPLICATION &&
        !fixed)
        document_fact(note, "Last good version", "Not known.");
    if (before && before != ticket->fixed) {
        document_fact(note, "Baseline", words_or(old, "the baseline"));
        document_more(note, TONE_PLAIN, ", measured %.10s. %s",
                      words_or(ticket->baseline->started, "earlier"), sentence);
    } else if (ticket->baseline && !before) {
        document_fact(note, "Baseline", "It has no result for this scenario and driver.");
    }
}

void note_output(Document *note, const char *output)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(output));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
    const guint count = g_strv_length(lines);
    const guint first = count > MOST_QUOTED_LINES ? count - MOST_QUOTED_LINES : 0;
    g_autoptr(GString) quoted = g_string_new(first > 0 ? "...\n" : "");
    for (guint i = first; i < count; i++)
        g_string_append_printf(quoted, "%.*s%s\n", LONGEST_QUOTED_LINE, lines[i],
                               strlen(lines[i]) > LONGEST_QUOTED_LINE ? "..." : "");
    document_code(note, "", quoted->str);
}

static void calls(Document *note, const Ticket *ticket)
{
    const Result *result = ticket->result;
    if (result->listing)
        document_code(note, "c", result->listing);
    else if (ticket->source && strlen(ticket->source->text) <= LONGEST_QUOTED_SOURCE)
        document_code(document_folded(note, false, "The calls that it repeats"), "c",
                      ticket->source->text);
}

/* Debian and Ubuntu name each package of symbols after the package that it is for. */
static void missing_names(Document *note, const Ticket *ticket)
{
    const Stack *stack = claims_top_stack(ticket->result);
    const Driver *driver = run_driver(ticket->run, ticket->result);
    const Frame *frame = stack ? stack_culprit(stack) : NULL;
    if (!frame || frame->function || !driver || !driver->installed_by)
        return;
    g_auto(GStrv) words = g_strsplit(driver->installed_by, " ", -1);
    if (g_str_has_prefix(driver->installed_by, "Debian package "))
        document_text(note, TONE_PLAIN, "The package %s-dbgsym would name these frames.", words[2]);
    else
        document_text(note, TONE_PLAIN, "Debug symbols for the %s would name these frames.",
                      driver->installed_by);
}

static void attachments(Document *note, const Ticket *ticket)
{
    const bool logged = ticket->log && *ticket->log;
    if (logged && verdict_is_failure(ticket->result->verdict)) {
        document_heading(note, "The end of the driver's log");
        note_output(note, ticket->log);
    }
    document_heading(note, "Attached");
    document_fact(note, ticket->repro.file_name, ticket->source ? "the reproducer" : NULL);
    document_fact(note, TICKET_SAMPLES, ticket->samples ? "the readings" : NULL);
    document_fact(note, TICKET_LOG,
                  logged        ? "what the process printed"
                  : ticket->log ? "empty"
                  : ticket_admits_output(ticket->result)
                      ? "none was kept"
                      : "left out, since the user's own code can print to it");
    document_fact(note, "run.json", "the result, with whole stacks");
    document_text(note, TONE_PLAIN,
                  "Made by clleak %s. Any user name, host name or home directory reads USER, HOST "
                  "or ~.",
                  CLLEAK_VERSION);
}

Document *note_document(const Ticket *ticket, bool has_plot)
{
    g_autofree char *title = claims_title(ticket->result);
    g_autofree char *reproduction = ticket->source ? claims_reproduction(ticket) : NULL;
    Document *note = document_new(title);
    if (claims_warning(ticket->result))
        document_text(note, TONE_WARN, "%s", claims_warning(ticket->result));
    calls(note, ticket);
    expected(note, ticket->result);
    actual(note, ticket->result);
    document_fact(note, "How often", reproduction);
    versions(note, ticket);
    cases(note, ticket->result);
    if (has_plot)
        document_image(note, TICKET_PLOT, "The measured curve and its fit");
    note_steps(note, ticket);
    note_stacks(note, ticket->result);
    missing_names(note, ticket);
    Document *rest = document_folded(note, false, "Evidence, environment and attachments");
    note_evidence(rest, ticket);
    note_environment(rest, ticket);
    note_repeat(rest, ticket);
    attachments(rest, ticket);
    return note;
}
