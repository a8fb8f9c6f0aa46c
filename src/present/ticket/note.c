/* The order of a ticket, and its first screen. */
#include "present/ticket/note.h"

#include "present/stack_words.h"
#include "present/ticket/claims.h"
#include "present/ticket/fault.h"
#include "present/words.h"

#include <string.h>

enum { MOST_CASES = 6, MOST_QUOTED_LINES = 20, LONGEST_QUOTED_LINE = 200 };

static void warning(Markdown *md, const Ticket *ticket)
{
    static const char *const warnings[FAULT_UNKNOWN + 1] = {
        [FAULT_LOADER] = "> **This is for the makers of the ICD loader,** not of the driver.",
        [FAULT_CALLER] =
            "> **The application's own code leaks.** Fix that before going to a vendor.",
        [FAULT_BOTH] = "> **The application leaks too.** Fix that and measure again before filing.",
        [FAULT_UNKNOWN] = "> **The evidence does not show that this is the driver's fault.**",
    };
    const char *text = warnings[fault_of(ticket->run, ticket->result)];
    if (text)
        md_block(md, text);
    if (ticket->result->verdict == VERDICT_INCONCLUSIVE)
        md_block(md, "> **These samples show neither a leak nor its absence.** Measure for longer "
                     "before filing.");
}

static void expected(Markdown *md, const Result *result)
{
    if (result->summary)
        md_labelled(md, "Each iteration:", "%s.", result->summary);
    if (g_strcmp0(result->variant, "fresh-context") == 0)
        md_labelled(md, "Variant:", "Every iteration has a new context, released at its end.");
    if (verdict_is_failure(result->verdict))
        md_labelled(md, "Expected:", "Every call succeeds, and the process ends normally.");
    else
        md_labelled(md, "Expected:", "After warm-up, further iterations add nothing.");
}

static void actual_leak(Markdown *md, const Result *result)
{
    const Metric *metric = result_headline(result);
    if (!metric || result->growth != GROWTH_LEAK)
        return;
    if (words_shape(metric->fit.shape))
        md_more(md, "It grows %s.", words_shape(metric->fit.shape));
    const char *forecast = strrchr(md_keep(md, words_forecast(result, metric)), ':');
    if (forecast && !strchr(result->per, ':'))
        md_more(md, "That makes%s.", forecast + 1);
    const char *culprit =
        result->stacks->len ? md_keep(md, words_culprit(result->stacks->pdata[0])) : NULL;
    if (culprit && metric_info(metric->name) == &metric_table[METRIC_HEAP])
        md_more(md, "The top allocator is %s.", culprit);
}

static void unsafe_cases(Markdown *md, char *const *names)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    guint shown = 0;
    for (; names[shown] && shown < MOST_CASES; shown++)
        g_string_append_printf(lines, "%s\n", names[shown]);
    md_more(md, names[shown] ? "The first unsafe ones (run.json has all):" : "The unsafe ones:");
    md_code_block(md, "", lines->str);
}

static void actual(Markdown *md, const Result *result)
{
    md_labelled(md, "Actual:", "%s", md_keep(md, words_sentence(result)));
    actual_leak(md, result);
    if (words_stop(result))
        md_more(md, "The run ended early: %s.", words_stop(result));
    if (result->failure && !verdict_is_failure(result->verdict))
        md_more(md, "It %s.", md_keep(md, words_failure(result)));
    const char *cases = md_keep(md, words_cases(result));
    if (cases)
        md_labelled(md, "Cases:", "%s.", cases);
    if (result->unsafe_cases)
        unsafe_cases(md, result->unsafe_cases);
    if (result->watched && result->watched->findings)
        md_labelled(md, "Findings:", "%s.",
                    md_keep(md, g_strjoinv("; ", result->watched->findings)));
}

static void versions(Markdown *md, const Ticket *ticket)
{
    const Result *before = ticket->before;
    const char *driver = before ? words_or(md_keep(md, words_driver(before)), "the baseline") : "";
    const char *sentence = before ? md_keep(md, words_sentence(before)) : "";
    if (claims_last_good(ticket)) {
        md_labelled(md, "Last good version:", "%s. %s", driver, sentence);
        md_labelled(md, "First bad version:", "%s. None between the two was compared.",
                    md_keep(md, words_driver(ticket->result)));
        return;
    }
    const Fault fault = fault_of(ticket->run, ticket->result);
    if (fault != FAULT_NONE && fault != FAULT_CALLER)
        md_labelled(md, "Last good version:", "Not known.");
    if (before)
        md_labelled(md, "Baseline:", "%s, measured %.10s. %s", driver,
                    words_or(ticket->baseline->started, "earlier"), sentence);
    else if (ticket->baseline)
        md_labelled(md, "Baseline:", "It has no result for this scenario and driver.");
}

static const char *shortened(Markdown *md, const char *line)
{
    return strlen(line) <= LONGEST_QUOTED_LINE
               ? line
               : md_keep(md, g_strdup_printf("%.*s...", LONGEST_QUOTED_LINE, line));
}

void note_output(Markdown *md, const char *output)
{
    g_auto(GStrv) lines = g_strsplit(md_keep(md, g_strchomp(g_strdup(output))), "\n", -1);
    const guint count = g_strv_length(lines);
    const guint first = count > MOST_QUOTED_LINES ? count - MOST_QUOTED_LINES : 0;
    g_autoptr(GString) quoted = g_string_new(first > 0 ? "...\n" : "");
    for (guint i = first; i < count; i++)
        g_string_append_printf(quoted, "%s\n", shortened(md, lines[i]));
    md_code_block(md, "", quoted->str);
}

static void attachments(Markdown *md, const Ticket *ticket)
{
    const bool logged = ticket->log && *ticket->log;
    if (logged && verdict_is_failure(ticket->result->verdict)) {
        md_block(md, "## The end of the driver's log");
        note_output(md, ticket->log);
    }
    md_block(md, "---");
    md_paragraph(md, "Made by clleak %s. Attached:", CLLEAK_VERSION);
    if (ticket->repro)
        md_more(md, "%s (the reproducer),", ticket->repro->file_name);
    if (ticket->samples)
        md_more(md, "samples.csv (the readings),");
    md_more(md, "driver.log (%s) and run.json (the result, with whole stacks).",
            logged        ? "what the process printed"
            : ticket->log ? "empty"
                          : "none was kept");
    md_more(md, "Any user name, host name or home directory reads USER, HOST or ~.");
}

char *note_markdown(const Ticket *ticket, const Attachments *files)
{
    const Result *result = ticket->result;
    Markdown *md = md_new();
    md_block(md, "#");
    md_more(md, "%s", md_keep(md, claims_title(ticket)));
    warning(md, ticket);
    expected(md, result);
    actual(md, result);
    if (ticket->repro)
        md_labelled(md, "How often:", "%s", md_keep(md, claims_reproduction(ticket)));
    versions(md, ticket);
    if (files->has_plot)
        md_block(md, "![The measured curve and its fit](plot.png)");
    note_steps(md, ticket);
    note_stacks(md, result);
    note_growth(md, result);
    note_balance(md, result);
    note_other_results(md, ticket);
    note_environment(md, ticket);
    note_repeat(md, ticket, files);
    attachments(md, ticket);
    return md_finish(md);
}
