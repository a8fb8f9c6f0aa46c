#include "present/document/document.h"

#include <string.h>

static void span_clear(gpointer span)
{
    g_free(((Span *)span)->text);
}

static void row_free(DocumentRow *row)
{
    g_array_unref(row->cells);
    g_ptr_array_unref(row->notes);
    g_free(row);
}

static void block_free(Block *block)
{
    span_clear(&block->span);
    g_ptr_array_unref(block->rows);
    chart_free(block->chart);
    g_free(block);
}

Document *document_new(const char *title)
{
    Document *document = g_new(Document, 1);
    *document =
        (Document){g_strdup(title), g_ptr_array_new_with_free_func((GDestroyNotify)block_free)};
    return document;
}

void document_free(Document *document)
{
    if (!document)
        return;
    g_free(document->title);
    g_ptr_array_unref(document->blocks);
    g_free(document);
}

static Block *add_block(Document *document, BlockKind kind)
{
    Block *block = g_new(Block, 1);
    *block = (Block){kind, .rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free)};
    g_ptr_array_add(document->blocks, block);
    return block;
}

void document_heading(Document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_block(document, BLOCK_HEADING)->span = (Span){g_strdup_vprintf(format, args), TONE_BOLD};
    va_end(args);
}

void document_text(Document *document, Tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_block(document, BLOCK_TEXT)->span = (Span){g_strdup_vprintf(format, args), tone};
    va_end(args);
}

void document_table(Document *document, const char *alignment, const char *const *titles)
{
    Block *table = add_block(document, BLOCK_TABLE);
    table->alignment = alignment;
    table->titles = titles;
}

void document_chart(Document *document, Chart *chart)
{
    add_block(document, BLOCK_CHART)->chart = chart;
}

static Block *latest_table(const Document *document)
{
    return document->blocks->pdata[document->blocks->len - 1];
}

static DocumentRow *latest_row(const Block *table)
{
    return table->rows->len > 0 ? table->rows->pdata[table->rows->len - 1] : NULL;
}

void document_cell(Document *document, Tone tone, const char *text)
{
    const Block *table = latest_table(document);
    DocumentRow *row = latest_row(table);
    if (!row || row->cells->len == strlen(table->alignment)) {
        row = g_new(DocumentRow, 1);
        *row = (DocumentRow){g_array_new(FALSE, FALSE, sizeof(Span)),
                             g_ptr_array_new_with_free_func(g_free)};
        g_array_set_clear_func(row->cells, span_clear);
        g_ptr_array_add(table->rows, row);
    }
    const Span cell = {g_strdup(text ? text : ""), tone};
    g_array_append_val(row->cells, cell);
}

void document_cell_take(Document *document, Tone tone, char *text)
{
    document_cell(document, tone, text);
    g_free(text);
}

void document_note(Document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(latest_row(latest_table(document))->notes, g_strdup_vprintf(format, args));
    va_end(args);
}

static void print_rows(Grid *grid, const Block *table)
{
    enum { NOTE_INDENT = 6 };
    grid_titles(grid, table->titles);
    for (guint r = 0; r < table->rows->len; r++) {
        const DocumentRow *row = table->rows->pdata[r];
        for (guint c = 0; c < row->cells->len; c++) {
            const Span *cell = &g_array_index(row->cells, Span, c);
            grid_cell(grid, cell->tone, "%s", cell->text);
        }
        for (guint n = 0; n < row->notes->len; n++)
            grid_line(grid, TONE_DIM, NOTE_INDENT, "%s", (const char *)row->notes->pdata[n]);
    }
}

void document_print(const Document *document, FILE *out)
{
    int indent = 0;
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        g_autoptr(Grid) grid = grid_new(block->kind == BLOCK_TABLE ? block->alignment : "l");
        if (block->kind == BLOCK_HEADING) {
            grid_blank_line(grid);
            grid_line(grid, TONE_BOLD, 0, "%s", block->span.text);
            indent = 2;
        } else if (block->kind == BLOCK_TEXT) {
            grid_line(grid, block->span.tone, indent, "%s", block->span.text);
        } else if (block->rows->len > 0) {
            print_rows(grid, block);
        }
        grid_print(grid, out);
    }
}
