#include "present/explain/explain.h"

#include "present/run/run.h"
#include "present/words.h"

const char *const record_finding_words[] = {
    [RECORD_MATCHES_LEAK] = "matches a growing stack",
    [RECORD_MAY_BE_OBJECT] = "may be an unreleased object",
    [RECORD_MANY_BLOCKS] = "many blocks",
    [RECORD_RESEMBLES_LEAK] = "resembles a growing stack",
    [RECORD_HELD_BY_OBJECT] = "an object may hold it",
    [RECORD_LOG_INCOMPLETE] = "the log is incomplete",
    [RECORD_INCONCLUSIVE] = "measuring did not tell",
    [RECORD_NO_SCENARIO] = "no scenario for the call",
    [RECORD_OTHER_DRIVER] = "its driver was not measured",
    [RECORD_CUT_OFF] = "the stack is cut off",
    [RECORD_NOT_OPENCL] = "not seen to be OpenCL's",
    [RECORD_NOT_GROWING] = "does not grow when repeated",
    [RECORD_INITIALISER] = "initialisation",
};

static bool is_lost(const LossRecord *record)
{
    return record->kind == KIND_DEFINITE;
}

static bool is_better_example(const LossRecord *record, const LossRecord *other)
{
    if (!is_lost(record) && record->repeated != other->repeated)
        return record->repeated;
    return record->blocks != other->blocks ? record->blocks > other->blocks
                                           : record->bytes > other->bytes;
}

static int in_reading_order(gconstpointer a, gconstpointer b)
{
    const RecordGroup *left = *(RecordGroup *const *)a, *right = *(RecordGroup *const *)b;
    if (is_lost(left->example) != is_lost(right->example))
        return is_lost(left->example) ? -1 : 1;
    const char *left_call = left->example->stack->site.call;
    const char *right_call = right->example->stack->site.call;
    if (left_call != right_call) /* those without a call come last */
        return left_call && right_call ? g_strcmp0(left_call, right_call) : left_call ? -1 : 1;
    if (left->example->finding != right->example->finding)
        return left->example->finding < right->example->finding ? -1 : 1;
    return (left->bytes < right->bytes) - (left->bytes > right->bytes);
}

GPtrArray *explanation_groups(const Explanation *explanation)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < explanation->report->records->len; i++) {
        const LossRecord *record = explanation->report->records->pdata[i];
        const ReportSite *site = &record->stack->site;
        char *key = g_strdup_printf("%d %d %d %d %s %s", is_lost(record), (int)record->likely,
                                    (int)record->finding, (int)record->blame,
                                    words_or(site->call, ""), words_or(site->library, ""));
        RecordGroup *group = g_hash_table_lookup(known, key);
        if (!group)
            g_ptr_array_add(groups, group = g_new0(RecordGroup, 1));
        g_hash_table_insert(known, key, group);
        if (!group->example || is_better_example(record, group->example))
            group->example = record;
        group->records++;
        group->blocks += (double)record->blocks;
        group->bytes += (double)(record->bytes - (record->stack->run->lists[KIND_INDIRECT]
                                                      ? MIN(record->indirect_bytes, record->bytes)
                                                      : 0));
    }
    g_ptr_array_sort(groups, in_reading_order);
    return groups;
}

static void add_tally(Document *document, const LeakReport *report)
{
    double by_verdict[VERDICT_LEAK + 1] = {0};
    for (guint i = 0; i < report->records->len; i++)
        by_verdict[record_verdict(((const LossRecord *)report->records->pdata[i])->finding)]++;
    g_autofree char *records = words_counted(report->records->len, "loss record");
    g_autofree char *runs = words_counted(report->runs->len, "run");
    document_heading(document, "%s in %s: %s leak, %s one-time, %s unknown", records, runs,
                     figure_number(by_verdict[VERDICT_LEAK]).text,
                     figure_number(by_verdict[VERDICT_ONE_TIME]).text,
                     figure_number(by_verdict[VERDICT_INCONCLUSIVE]).text);
}

static void add_groups(Document *document, const GPtrArray *groups)
{
    static const char *const titles[] = {"  verdict", "records",      "blocks", "size",
                                         "line",      "allocated by", "why"};
    document_table(document, "lrrrrll", titles);
    for (guint i = 0; i < groups->len; i++) {
        const RecordGroup *group = groups->pdata[i];
        const LossRecord *record = group->example;
        const ReportSite *site = &record->stack->site;
        const LossRecord *above =
            i > 0 ? ((const RecordGroup *)groups->pdata[i - 1])->example : NULL;
        g_autofree char *heading = g_strconcat(words_or(site->call, "no OpenCL call in the stack"),
                                               is_lost(record) ? ", definitely lost" : "", NULL);
        if (!above || site->call != above->stack->site.call || is_lost(record) != is_lost(above))
            document_wide_cell(document, TONE_BOLD, heading);
        document_cell_take(document, verdict_tone(record_verdict(record->finding)),
                           g_strconcat("  ", record_verdict_name(record->finding), NULL));
        document_cell(document, TONE_PLAIN, figure_number(group->records).text);
        document_cell(document, TONE_PLAIN, figure_number(group->blocks).text);
        document_cell(document, TONE_PLAIN, figure_size(group->bytes).text);
        document_cell_take(document, TONE_DIM, g_strdup_printf("%u", record->stack->line));
        document_cell(document, TONE_PLAIN, words_or(site->library, "?"));
        document_cell_take(document, TONE_PLAIN,
                           g_strconcat(record_finding_words[record->finding],
                                       record->likely == VERDICT_INCONCLUSIVE ? NULL : "; likely ",
                                       verdict_names[record->likely], NULL));
        if (record->finding == RECORD_MATCHES_LEAK || record->blame == BLAME_APPLICATION)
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
    g_autoptr(GPtrArray) groups = explanation_groups(explanation);
    Document *document =
        document_new(explanation->report->tool == TOOL_VALGRIND ? "A valgrind log explained"
                                                                : "A sanitizer's report explained");
    for (guint i = 0; i < advice->len; i++)
        document_item(document, i == 0 ? TONE_BOLD : TONE_PLAIN, "%s",
                      (const char *)advice->pdata[i]);
    add_tally(document, explanation->report);
    add_groups(document, groups);
    if (explanation->measured && leak_report_same_driver(explanation->report))
        add_measured(document, explanation);
    return document;
}
