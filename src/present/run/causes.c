#include "present/run/run.h"

#include "present/words.h"

enum { MOST_NAMES = 6 };

static char *leak_title(const Cause *cause)
{
    const char *noun = words_noun(words_or(cause->subject, "memory"));
    if (!cause->stack)
        return g_strdup_printf("leak of %s in %s", noun, cause->scenarios[0]);
    if (!metric_info(cause->subject)) {
        g_autofree char *kept = words_kept_references(
            &(KeptReferences){.call = cause->call, .frames = cause->stack->frames});
        return g_strdup_printf("%s never released, %s", noun, kept);
    }
    g_autofree char *place = words_culprit(cause->stack);
    return g_strconcat("leak in ", words_or(place, "unknown code"), NULL);
}

char *words_cause(const Cause *cause)
{
    if (cause->verdict == VERDICT_LEAK)
        return leak_title(cause);
    g_autofree char *place = cause->stack ? words_culprit(cause->stack) : g_strdup(cause->call);
    return g_strdup_printf("%s in %s", words_or(cause->subject, verdict_names[cause->verdict]),
                           words_or(place, cause->scenarios[0]));
}

char *words_some_names(char *const *names)
{
    GString *text = g_string_new(NULL);
    const guint count = names ? g_strv_length((char **)names) : 0;
    for (guint i = 0; i < MIN(count, MOST_NAMES); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", names[i]);
    if (count > MOST_NAMES)
        g_string_append_printf(text, " and %u more", count - MOST_NAMES);
    return g_string_free(text, FALSE);
}

/* Those that do not count their calls come last. */
static guint64 calls_of(const Result *result)
{
    return result->program ? result->program->calls
           : result->calls ? g_strv_length(result->calls)
                           : G_MAXUINT64;
}

/* Of the results that show the cause, the first with the fewest calls. */
static const Result *plainest_result(const Run *run, const Cause *cause)
{
    const Result *plainest = NULL;
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (texts_contain(result->causes, cause->id) &&
            (!plainest || calls_of(result) < calls_of(plainest)))
            plainest = result;
    }
    return plainest;
}

/* Continues the note that names a cause's scenarios. */
static void add_for_triage(Document *notes, const Result *result)
{
    g_autofree char *growth = summary_growth(result);
    if (result->verdict == VERDICT_LEAK && !result->causes[1])
        document_more(notes, TONE_DIM, "· %s", growth);
    if (result->source) {
        document_more(notes, TONE_DIM, "·");
        document_more(notes, TONE_DIM, "source");
        page_link_file(notes, result->source);
    }
    if (result->premise)
        document_text(notes, TONE_DIM, "%s", result->premise);
}

void causes_add_table(Document *document, const Run *run, bool on_page)
{
    if (run->causes->len == 0)
        return;
    g_autofree char *count = words_counted(run->causes->len, "cause");
    document_heading(document, "%s", count);
    document_table(document, "llll", (const char *const[]){"id", "blame", "fate", "cause"});
    for (guint i = 0; i < run->causes->len; i++) {
        const Cause *cause = run->causes->pdata[i];
        g_autofree char *scenarios = words_some_names(cause->scenarios);
        g_autofree char *drivers = words_some_names(cause->drivers);
        document_cell(document, TONE_DIM, cause->id);
        document_cell(document, TONE_PLAIN, blame_names[cause->blame]);
        document_cell(document, TONE_PLAIN, cause->stack ? fate_names[cause->stack->fate] : "");
        document_cell(document, TONE_PLAIN, cause->title);
        const Result *plainest = plainest_result(run, cause);
        if (on_page && plainest)
            page_link_result(document, run, plainest, NULL);
        document_note(document, "in %s%s%s", scenarios, run->drivers->len > 1 ? "; on " : "",
                      run->drivers->len > 1 ? drivers : "");
        if (on_page && plainest)
            add_for_triage(document_row_notes(document), plainest);
        if (cause->known)
            document_note(document, "known: %s", words_or(cause->known, "no note"));
        if (plainest && plainest->program && cause->scenarios[1])
            document_note(document, "the shortest is %s, with %s calls", plainest->scenario,
                          figure_number((double)plainest->program->calls).text);
    }
}

void causes_add_stale_known(Document *document, const Run *run)
{
    for (char **sentence = run->stale_known; sentence && *sentence; sentence++)
        document_text(document, TONE_WARN, "%s.", *sentence);
}
