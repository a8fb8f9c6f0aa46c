#include "present/document/document.h"
#include "present/document/escape.h"

#include <string.h>

/* GitHub drops the whole summary of a step that writes more than 1 MiB. This leaves room for a few
 * commands in one step. */
enum { LARGEST_SUMMARY = 256 * 1024 };

static void append_span(GString *text, const char *content, Tone tone)
{
    g_autofree char *escaped = g_strchomp(escape_markdown(content));
    const bool strong = *escaped && (tone == TONE_BOLD || tone == TONE_BAD || tone == TONE_FAILED);
    g_string_append_printf(text, strong ? "**%s**" : "%s", escaped);
}

static bool has_notes(const Block *table)
{
    for (guint i = 0; i < table->rows->len; i++)
        if (((const DocumentRow *)table->rows->pdata[i])->notes->len > 0)
            return true;
    return false;
}

static void append_row(GString *text, const DocumentRow *row, bool with_notes)
{
    for (guint i = 0; i < row->cells->len; i++) {
        const Span *cell = &g_array_index(row->cells, Span, i);
        append_span(g_string_append(text, i == 0 ? "| " : " | "), cell->text, cell->tone);
    }
    g_string_append(text, with_notes ? " | " : "");
    for (guint i = 0; i < row->notes->len; i++)
        append_span(g_string_append(text, i == 0 ? "" : "<br>"), row->notes->pdata[i], TONE_PLAIN);
    g_string_append(text, " |\n");
}

static void append_table(GString *text, const Block *table)
{
    const bool with_notes = has_notes(table);
    g_string_append_c(text, '\n');
    for (size_t i = 0; table->alignment[i]; i++)
        g_string_append_printf(text, "| %s ", table->titles[i]);
    g_string_append(text, with_notes ? "| notes |\n" : "|\n");
    for (const char *side = table->alignment; *side; side++)
        g_string_append(text, *side == 'r' ? "| ---: " : "| --- ");
    g_string_append(text, with_notes ? "| --- |\n" : "|\n");
    for (guint i = 0; i < table->rows->len; i++)
        append_row(text, table->rows->pdata[i], with_notes);
}

static void append_line(GString *text, const char *opening, const char *content, Tone tone)
{
    append_span(g_string_append(text, opening), content, tone);
    g_string_append_c(text, '\n');
}

char *document_markdown(const Document *document)
{
    GString *text = g_string_new(NULL);
    append_line(text, "## ", document->title, TONE_PLAIN);
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        const Span *span = &block->span;
        if (block->kind == BLOCK_HEADING)
            append_line(text, "\n### ", span->text, TONE_PLAIN);
        else if (block->kind == BLOCK_TEXT)
            append_line(text, span->tone == TONE_WARN ? "\n> " : "\n", span->text, span->tone);
        else if (block->rows->len > 0)
            append_table(text, block);
    }
    if (text->len > LARGEST_SUMMARY) {
        const char *end = g_strrstr_len(text->str, LARGEST_SUMMARY, "\n");
        g_string_truncate(text, end ? (gsize)(end - text->str) : 0);
        g_string_append(text, "\n\nThe rest does not fit in a job summary.\n");
    }
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
