/* Shows a Document as Markdown. */
#include "present/document/blocks.h"
#include "present/document/escape.h"

#include <string.h>

/* GitHub drops the whole summary of a step that writes more than 1 MiB. This leaves room for a few
 * commands in one step. */
enum { LARGEST_SUMMARY = 256 * 1024 };

static void append_escaped(GString *out, const char *before, const char *text, const char *after)
{
    g_autofree char *escaped = g_strchomp(escape_markdown(text));
    if (*escaped)
        g_string_append_printf(out, "%s%s%s", before, escaped, after);
}

static void append_target(GString *out, const char *target)
{
    g_autofree char *escaped = g_uri_escape_string(target, ":/?#=&%", FALSE);
    g_string_append_printf(out, "](%s)", escaped);
}

static void append_line(GString *out, const GPtrArray *line, bool in_cell)
{
    for (guint i = 0; i < line->len; i++) {
        const Span *span = line->pdata[i];
        const Tone tone = span->tone;
        const char *stars =
            tone == TONE_BOLD || tone == TONE_BAD || tone == TONE_FAILED ? "**" : "";
        g_string_append_printf(out, "%s%s", span->spaced ? " " : "", span->link ? "[" : "");
        /* A bar ends a cell even inside a code span. */
        if (tone == TONE_CODE && !(in_cell && strchr(span->text, '|'))) {
            g_autofree char *code = escape_markdown_code(span->text);
            g_string_append(out, code);
        } else {
            append_escaped(out, stars, span->text, stars);
        }
        if (span->link)
            append_target(out, span->link);
    }
}

static bool has_notes(const Block *table)
{
    for (guint i = 0; i < table->blocks->len; i++)
        if (((const Block *)table->blocks->pdata[i])->blocks->len > 0)
            return true;
    return false;
}

static void append_cells(GString *out, const Block *row, size_t columns)
{
    for (guint i = 0; i < columns; i++) {
        g_string_append(out, i == 0 ? "\n| " : " | ");
        if (i < row->cells->len)
            append_line(out, row->cells->pdata[i], true);
    }
}

/* The rows' notes are a last column. */
static void append_table(GString *out, const Block *table)
{
    const bool with_notes = has_notes(table);
    append_cells(g_string_append_c(out, '\n'), table->blocks->pdata[0], strlen(table->name));
    g_string_append(out, with_notes ? " | notes |\n" : " |\n");
    for (const char *side = table->name; *side; side++)
        g_string_append(out, *side == 'r' ? "| ---: " : "| --- ");
    g_string_append(out, with_notes ? "| --- |" : "|");
    for (guint r = 1; r < table->blocks->len; r++) {
        const Block *row = table->blocks->pdata[r];
        append_cells(out, row, strlen(table->name));
        g_string_append(out, with_notes ? " | " : "");
        for (guint i = 0; i < row->blocks->len; i++)
            append_line(g_string_append(out, i == 0 ? "" : "<br>"),
                        ((const Block *)row->blocks->pdata[i])->line, true);
        g_string_append(out, " |");
    }
}

static void append_blocks(GString *out, const Document *document, int level);

/* Markdown is not read inside <summary>. */
static void append_folded(GString *out, const Block *block, int level)
{
    markup_append(out, "\n\n<details%s><summary>", block->open ? " open" : "");
    for (guint i = 0; i < block->line->len; i++) {
        const Span *span = block->line->pdata[i];
        g_autofree char *text = g_strdelimit(escape_mentions(span->text), "\r\n", ' ');
        markup_append(out, "%s%s", span->spaced ? " " : "", text);
    }
    append_blocks(g_string_append(out, "</summary>"), block, level + 1);
    g_string_append(out, "\n\n</details>");
}

static void start_heading(GString *out, int level)
{
    g_string_append_printf(out, "%s%.*s ", out->len ? "\n\n" : "", level, "######");
}

static void append_block(GString *out, const Block *block, int level, bool follows_its_kind)
{
    const Span *first = first_span(block->line);
    if (block->kind == BLOCK_HEADING || block->kind == BLOCK_CARD) {
        start_heading(out, level);
        append_line(out, block->line, false);
        append_blocks(out, block, level + 1);
    } else if (block->kind == BLOCK_TEXT) {
        g_string_append(out, first->tone == TONE_WARN ? "\n\n> " : "\n\n");
        append_line(out, block->line, false);
    } else if (block->kind == BLOCK_ITEM || block->kind == BLOCK_FACT) {
        g_string_append(out, follows_its_kind ? "\n- " : "\n\n- ");
        append_escaped(out, "**", block->name, ":** ");
        append_line(out, block->line, false);
    } else if (block->kind == BLOCK_CODE) {
        g_autofree char *code = g_strchomp(escape_markdown_block(first->text, block->name));
        g_string_append_printf(out, "\n\n%s", code);
    } else if (block->kind == BLOCK_IMAGE) {
        append_line(g_string_append(out, "\n\n!["), block->line, false);
        append_target(out, block->name);
    } else if (block->kind == BLOCK_FOLDED) {
        append_folded(out, block, level);
    } else if (block->kind == BLOCK_TABLE && block->blocks->len > 1) {
        append_table(out, block);
    }
}

static void append_blocks(GString *out, const Document *document, int level)
{
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        append_block(out, block, level, block_is(document, i - 1, block->kind));
    }
}

static GString *markdown(const Document *document, int title_level)
{
    GString *out = g_string_new(NULL);
    start_heading(out, title_level);
    append_escaped(out, "", first_span(document->line)->text, "");
    append_blocks(out, document, title_level + 1);
    return g_string_append_c(out, '\n');
}

char *document_markdown(const Document *document)
{
    return g_string_free(markdown(document, 1), FALSE);
}

char *document_job_summary(const Document *document)
{
    GString *out = markdown(document, 2);
    if (out->len > LARGEST_SUMMARY) {
        const char *end = g_strrstr_len(out->str, LARGEST_SUMMARY, "\n");
        g_string_truncate(out, end ? (gsize)(end - out->str) : 0);
        g_string_append(out, "\n\nThe rest does not fit in a job summary.\n");
    }
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}
