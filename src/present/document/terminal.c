/* Shows a Document on a terminal, or as plain text. A line of text takes the tone of its first
 * span. */
#include "present/document/blocks.h"

#include "base/text.h"

#include <string.h>

enum { INDENT = 2, NOTE_INDENT = 6, WIDEST_FIRST_CELL = 36 };

static char *plain_text(const GPtrArray *line)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < line->len; i++) {
        const Span *span = line->pdata[i];
        g_string_append_printf(text, "%s%s", span->spaced ? " " : "", span->text);
    }
    return g_string_free(text, FALSE);
}

static void add_row(Grid *grid, const TableRow *row, bool titles)
{
    for (guint i = 0; i < row->cells->len; i++) {
        const Tone tone = titles ? TONE_DIM : first_span(row->cells->pdata[i])->tone;
        g_autofree char *text = plain_text(row->cells->pdata[i]);
        const bool own_line = i == 0 && strlen(text) > WIDEST_FIRST_CELL;
        if (own_line)
            grid_line(grid, tone, INDENT, "%s", text);
        if (row->wide && i + 1 == row->cells->len)
            grid_rest(grid, tone, text);
        else
            grid_cell(grid, tone, "%s", own_line ? "" : text);
    }
    for (guint i = 0; i < row->notes->blocks->len; i++) {
        const Block *note = row->notes->blocks->pdata[i];
        g_autofree char *text = plain_text(note->line);
        grid_line(grid, first_span(note->line)->tone, NOTE_INDENT, "%s", text);
    }
}

static void add_block(Grid *grid, const Block *block, int indent)
{
    const Tone tone = first_span(block->line)->tone;
    g_autofree char *text = plain_text(block->line);
    if (block->kind == BLOCK_HEADING || block->content) {
        grid_line(grid, TONE_BOLD, indent, "%s", text);
    } else if (block->kind == BLOCK_TEXT || block->kind == BLOCK_ITEM) {
        grid_line(grid, tone, indent, "%s%s", block->kind == BLOCK_ITEM ? "- " : "", text);
    } else if (block->kind == BLOCK_FACT) {
        grid_line(grid, tone, indent, "%s: %s", block->name, text);
    } else if (block->kind == BLOCK_CODE) {
        g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
        for (char **line = lines; *line; line++)
            grid_cell(grid, tone, "%*s%s", indent, "", *line);
    }
    for (guint i = 0; block->rows->len > 1 && i < block->rows->len; i++)
        add_row(grid, block->rows->pdata[i], i == 0);
}

/* What follows a heading is indented. A blank line sets off each heading and each card. */
static void print_blocks(const Document *document, FILE *out, int margin)
{
    int indent = margin;
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        const bool heading = block->kind == BLOCK_HEADING;
        g_autoptr(Grid) grid = grid_new(block->alignment ? block->alignment : "l");
        if (i > 0 &&
            (heading || block->kind == BLOCK_CARD || block_is(document, i - 1, BLOCK_CARD)))
            grid_blank_line(grid);
        add_block(grid, block, heading ? margin : indent);
        grid_print(grid, out);
        if (heading)
            indent = margin + INDENT;
        if (block->content)
            print_blocks(block->content, out, indent + INDENT);
    }
}

void document_print(const Document *document, FILE *out)
{
    print_blocks(document, out, 0);
}

char *document_plain_text(const Document *document)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        g_autofree char *text = plain_text(block->line);
        g_autofree char *line = text_one_line(text);
        if (block->kind == BLOCK_CODE)
            g_string_append(out, text);
        else if (block->kind == BLOCK_TEXT || block->kind == BLOCK_ITEM)
            g_string_append_printf(out, "%s\n", line);
    }
    return g_string_free(out, FALSE);
}
