#include "present/explain/explain.h"

#include "analysis/explain/explain.h"
#include "present/run/run.h"
#include "present/words.h"

const char *const reason_words[] = {
    [REASON_MATCHES_LEAK] = "matches a growing stack",
    [REASON_MAY_BE_OBJECT] = "may be an unreleased object",
    [REASON_MANY_BLOCKS] = "many blocks",
    [REASON_RESEMBLES_LEAK] = "resembles a growing stack",
    [REASON_HELD_BY_OBJECT] = "an object may hold it",
    [REASON_LOG_INCOMPLETE] = "the log is incomplete",
    [REASON_INCONCLUSIVE] = "measuring did not tell",
    [REASON_NO_SCENARIO] = "no scenario for the call",
    [REASON_OTHER_DRIVER] = "its driver was not measured",
    [REASON_CUT_OFF] = "the stack is cut off",
    [REASON_NOT_OPENCL] = "not seen to be OpenCL's",
    [REASON_NOT_GROWING] = "does not grow when repeated",
    [REASON_INITIALISER] = "initialisation",
};

static void add_tally(Document *document, const LeakLog *log, const GArray *groups)
{
    double all = 0, by_verdict[VERDICT_LEAK + 1] = {0};
    for (guint i = 0; i < groups->len; i++) {
        const RecordGroup *group = group_at(groups, i);
        all += group->records;
        by_verdict[reason_verdict(group->example->reason)] += group->records;
    }
    g_autofree char *records = words_counted(all, "loss record");
    g_autofree char *runs = words_counted(log->runs->len, "run");
    document_heading(document, "%s in %s: %s leak, %s one-time, %s unknown", records, runs,
                     figure_number(by_verdict[VERDICT_LEAK]).text,
                     figure_number(by_verdict[VERDICT_ONE_TIME]).text,
                     figure_number(by_verdict[VERDICT_INCONCLUSIVE]).text);
}

static void add_groups(Document *document, const GArray *groups)
{
    static const char *const titles[] = {"  verdict", "records",      "blocks", "size",
                                         "line",      "allocated by", "why"};
    document_table(document, "lrrrrll", titles);
    for (guint i = 0; i < groups->len; i++) {
        const RecordGroup *group = group_at(groups, i);
        const LossRecord *record = group->example;
        const StackOrigin *origin = &record->stack->origin;
        g_autofree char *heading =
            g_strconcat(words_or(origin->call, "no OpenCL call in the stack"),
                        group_is_lost(group) ? ", definitely lost" : "", NULL);
        if (i == 0 || origin->call != group_at(groups, i - 1)->example->stack->origin.call ||
            group_is_lost(group) != group_is_lost(group_at(groups, i - 1)))
            document_wide_cell(document, TONE_BOLD, heading);
        document_cell_take(document, verdict_tone(reason_verdict(record->reason)),
                           g_strconcat("  ", reason_verdict_name(record->reason), NULL));
        document_cell(document, TONE_PLAIN, figure_number(group->records).text);
        document_cell(document, TONE_PLAIN, figure_number(group->blocks).text);
        document_cell(document, TONE_PLAIN, figure_size(group->bytes).text);
        document_cell_take(document, TONE_DIM,
                           g_strdup_printf("%" G_GUINT64_FORMAT, record->stack->line));
        document_cell(document, TONE_PLAIN, words_or(origin->library, "?"));
        document_cell_take(document, TONE_PLAIN,
                           g_strconcat(reason_words[record->reason],
                                       record->likely == VERDICT_INCONCLUSIVE ? NULL : "; likely ",
                                       verdict_names[record->likely], NULL));
        if (record->reason == REASON_MATCHES_LEAK || record->blame == BLAME_APPLICATION)
            summary_add_blame(document_row_notes(document), blame_names[record->blame],
                              record->culprit);
    }
}

static void add_measured(Document *document, const Explanation *explanation)
{
    document_heading(document, "Measured on %s, the log's own driver", explanation->driver->label);
    for (guint i = 0; i < explanation->measured->results->len; i++) {
        const Result *result = explanation->measured->results->pdata[i];
        g_autofree char *sentence = words_sentence(result);
        document_fact(document, result->scenario, sentence);
        summary_add_notes(document, result);
    }
}

Document *explanation_document(const Explanation *explanation, const GPtrArray *advice)
{
    g_autoptr(GArray) groups = explanation_groups(explanation);
    Document *document =
        document_new(explanation->log->tool == TOOL_VALGRIND ? "A valgrind log explained"
                                                             : "A sanitizer's report explained");
    for (guint i = 0; i < advice->len; i++)
        document_item(document, i == 0 ? TONE_BOLD : TONE_PLAIN, "%s",
                      (const char *)advice->pdata[i]);
    add_tally(document, explanation->log, groups);
    if (groups->len > 0)
        add_groups(document, groups);
    if (explanation->measured && leak_log_same_driver(explanation->log))
        add_measured(document, explanation);
    return document;
}
