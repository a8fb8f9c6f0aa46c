#include "present/run/summary.h"

#include "present/compare/words.h"
#include "present/finding_words.h"
#include "present/stack_words.h"
#include "present/words.h"

GPtrArray *target_results(RunResult target)
{
    GPtrArray *results = g_ptr_array_new();
    for (guint i = 0; i < target.run->results->len; i++)
        if (same_device(target.run->results->pdata[i], target.result))
            g_ptr_array_add(results, target.run->results->pdata[i]);
    return results;
}

GPtrArray *summary_sentences(const Result *result)
{
    g_autofree char *culprit = result->stacks->len ? words_culprit(result->stacks->pdata[0]) : NULL;
    char *const sentences[] = {
        words_sentence(result),        culprit ? g_strconcat("allocated by ", culprit, NULL) : NULL,
        g_strdup(words_blame(result)), g_strdup(words_stop(result)),
        words_cases(result),
    };
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
        if (sentences[i])
            g_ptr_array_add(kept, sentences[i]);
    return kept;
}

static void add_gaps(Document *document, const GPtrArray *results)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < results->len; i++) {
        char *gaps = words_not_measured(results->pdata[i]);
        if (gaps && g_hash_table_add(said, gaps))
            document_text(document, TONE_DIM, "Note: %s.", gaps);
    }
}

static void add_target(Document *document, RunResult target)
{
    static const char *const titles[] = {"verdict", "scenario"};
    g_autofree char *name = words_target(target.result);
    document_heading(document, "%s", name);
    document_table(document, "ll", titles);
    g_autoptr(GPtrArray) results = target_results(target);
    g_ptr_array_sort(results, result_worst_first);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        document_cell(document, verdict_tone(result->verdict), verdict_names[result->verdict]);
        document_cell_take(document, TONE_PLAIN, words_scenario(result));
        g_autoptr(GPtrArray) sentences = summary_sentences(result);
        for (guint s = 0; s < sentences->len; s++)
            document_note(document, "%s", (const char *)sentences->pdata[s]);
    }
    add_gaps(document, results);
}

void summary_fill_document(Document *document, const Run *run)
{
    g_autofree char *tally = words_tally(run->results);
    document_text(document, TONE_BOLD, "%s.", tally);
    if (!run->complete)
        document_text(document, TONE_WARN, "Warning: the run is unfinished.");
    g_autoptr(GArray) targets = selection_devices((RunSelection){run, NULL});
    for (guint i = 0; i < targets->len; i++)
        add_target(document, g_array_index(targets, RunResult, i));
}
