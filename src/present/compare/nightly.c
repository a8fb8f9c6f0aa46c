#include "present/compare/compare.h"

#include "present/run/run.h"
#include "present/words.h"

static void add_advice(Document *document, const Comparison *comparison, const char *dir)
{
    g_autofree char *quoted = g_shell_quote(dir);
    document_heading(document, "What to do");
    if (comparison_count(comparison, CHANGE_REGRESSED) > 0) {
        document_text(document, TONE_PLAIN,
                      "A regression stays red until it is fixed, or accepted:");
        document_text(document, TONE_BOLD, "clleak accept %s SCENARIO --note TEXT", quoted);
    }
    if (comparison->lost->len > 0) {
        document_text(document, TONE_PLAIN,
                      "If what was lost is gone for good, accept everything:");
        document_text(document, TONE_BOLD, "clleak accept %s", quoted);
    }
}

static void add_search(Document *document, const NightOutcome *night, const char *dir)
{
    document_heading(document, "Tonight's search");
    const bool has_gaps = summary_add_search_gaps(document, night->explored);
    summary_add_search(document, night->explored);
    if (!*night->found && !has_gaps)
        document_text(document, TONE_PLAIN, "It found nothing new.");
    for (char **name = night->found; *name; name++)
        document_item(document, TONE_WARN, "new: %s, kept in %s and measured every night", *name,
                      dir);
}

Document *night_document(const NightOutcome *night, const char *dir)
{
    g_autofree char *title = g_strconcat("The night ", night->run->dir, NULL);
    Document *document = document_new(title);
    if (night->first) {
        document_text(document, TONE_PLAIN, "This is the first night, so it is the baseline.");
        report_add_summary(document, night->run);
    } else {
        compare_fill_document(document, night->comparison);
    }
    if (night->explored)
        add_search(document, night, dir);
    if (night->status != STATUS_DONE)
        add_advice(document, night->comparison, dir);
    return document;
}

Document *acceptance_document(const Acceptance *acceptance)
{
    static const char *const titles[] = {"accepted", "driver", "verdict", "from"};
    Document *document = document_new("Accepted");
    document_table(document, "llll", titles);
    for (guint i = 0; i < acceptance->taken->len; i++) {
        const ScenarioBaseline *taken = acceptance->taken->pdata[i];
        const RunResult entry = baseline_ending(taken);
        document_cell_take(document, TONE_PLAIN, words_scenario(entry.result));
        document_cell_take(document, TONE_PLAIN, words_version(entry.result));
        document_cell(document, verdict_tone(entry.result->verdict),
                      verdict_names[entry.result->verdict]);
        document_cell_take(document, TONE_PLAIN, words_started(entry.run));
        if (taken->flake.failures > 0)
            document_note(document, "and its flaky %s", verdict_names[taken->flake.verdict]);
    }
    if (acceptance->until)
        document_text(document, TONE_PLAIN, "After %s the old baseline holds again.",
                      acceptance->until);
    for (guint i = 0; i < acceptance->retired->len; i++) {
        g_autofree char *target =
            words_target(g_array_index(acceptance->retired, RunResult, i).result);
        document_text(document, TONE_WARN, "No longer expected: %s.", target);
    }
    return document;
}
