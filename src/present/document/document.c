#include "present/document/blocks.h"

#include <string.h>

/* Declares `text` as the string that the function's `format` and variable arguments make. */
#define DECLARE_FORMATTED_TEXT()                                                                   \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    g_autofree char *text = g_strdup_vprintf(format, args);                                        \
    va_end(args)

Tone verdict_tone(Verdict verdict)
{
    static const Tone tones[] = {
        [VERDICT_FLAT] = TONE_GOOD,         [VERDICT_ONE_TIME] = TONE_GOOD,
        [VERDICT_INCONCLUSIVE] = TONE_WARN, [VERDICT_LEAK] = TONE_BAD,
        [VERDICT_UNSUPPORTED] = TONE_DIM,
    };
    return verdict_is_failure(verdict) ? TONE_FAILED : tones[verdict];
}

static void span_free(Span *span)
{
    g_free(span->text);
    g_free(span->link);
    g_free(span->hint);
    g_free(span);
}

static void row_free(TableRow *row)
{
    g_ptr_array_unref(row->cells);
    document_free(row->notes);
    g_free(row);
}

static void block_free(Block *block)
{
    g_ptr_array_unref(block->line);
    g_free(block->name);
    g_free(block->id);
    chart_free(block->chart);
    document_free(block->content);
    g_free(block->alignment);
    g_ptr_array_unref(block->rows);
    g_free(block);
}

Document *document_new(const char *title)
{
    Document *document = g_new0(Document, 1);
    document->title = g_strdup(title);
    document->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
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

static gpointer last(const GPtrArray *array)
{
    return array->len > 0 ? array->pdata[array->len - 1] : NULL;
}

static void add_span(GPtrArray *line, Tone tone, const char *text)
{
    const Span *before = last(line);
    const bool closes = tone != TONE_CODE && strspn(text, ".,:;)") > 0;
    Span *span = g_new(Span, 1);
    *span = (Span){g_strdup(text), tone, .spaced = before && *before->text && !closes};
    g_ptr_array_add(line, span);
}

static GPtrArray *start_line(Document *document, Tone tone, const char *text)
{
    document->latest_line = g_ptr_array_new_with_free_func((GDestroyNotify)span_free);
    add_span(document->latest_line, tone, text ? text : "");
    return document->latest_line;
}

static Block *add_block(Document *document, BlockKind kind, Tone tone, const char *text)
{
    Block *block = g_new(Block, 1);
    *block = (Block){kind, start_line(document, tone, text),
                     .rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free)};
    g_ptr_array_add(document->blocks, block);
    return block;
}

void document_heading(Document *document, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    add_block(document, BLOCK_HEADING, TONE_PLAIN, text);
}

void document_text(Document *document, Tone tone, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    add_block(document, BLOCK_TEXT, tone, text);
}

void document_item(Document *document, Tone tone, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    add_block(document, BLOCK_ITEM, tone, text);
}

void document_fact(Document *document, const char *name, const char *value)
{
    if (value && *value)
        add_block(document, BLOCK_FACT, TONE_PLAIN, value)->name = g_strdup(name);
}

void document_code(Document *document, const char *language, const char *code)
{
    add_block(document, BLOCK_CODE, TONE_PLAIN, code)->name = g_strdup(language);
}

void document_image(Document *document, const char *file, const char *description)
{
    add_block(document, BLOCK_IMAGE, TONE_PLAIN, description)->name = g_strdup(file);
}

void document_chart(Document *document, Chart *chart)
{
    add_block(document, BLOCK_CHART, TONE_PLAIN, NULL)->chart = chart;
}

Document *document_card(Document *document, Tone tone, const char *title)
{
    return add_block(document, BLOCK_CARD, tone, title)->content = document_new(NULL);
}

Document *document_folded(Document *document, bool open, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    Block *block = add_block(document, BLOCK_FOLDED, TONE_PLAIN, text);
    block->open = open;
    return block->content = document_new(NULL);
}

void document_table(Document *document, const char *alignment, const char *const *titles)
{
    add_block(document, BLOCK_TABLE, TONE_PLAIN, NULL)->alignment = g_strdup(alignment);
    for (size_t i = 0; titles && alignment[i]; i++)
        document_cell(document, TONE_PLAIN, titles[i]);
}

static TableRow *latest_row(const Document *document)
{
    const Block *table = last(document->blocks);
    return last(table->rows);
}

void document_cell(Document *document, Tone tone, const char *text)
{
    const Block *table = last(document->blocks);
    TableRow *row = latest_row(document);
    if (!row || row->wide || row->cells->len == strlen(table->alignment)) {
        row = g_new0(TableRow, 1);
        row->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
        row->notes = document_new(NULL);
        g_ptr_array_add(table->rows, row);
    }
    g_ptr_array_add(row->cells, start_line(document, tone, text));
}

void document_cell_take(Document *document, Tone tone, char *text)
{
    document_cell(document, tone, text);
    g_free(text);
}

void document_wide_cell(Document *document, Tone tone, const char *text)
{
    document_cell(document, tone, text);
    latest_row(document)->wide = true;
}

Document *document_row_notes(Document *document)
{
    return latest_row(document)->notes;
}

void document_note(Document *document, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    add_block(document_row_notes(document), BLOCK_TEXT, TONE_DIM, text);
}

void document_more(Document *document, Tone tone, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    add_span(document->latest_line, tone, text);
}

void document_link(Document *document, const char *target, const char *hint)
{
    Span *span = last(document->latest_line);
    span->link = g_strdup(target);
    span->hint = g_strdup(hint);
}

void document_anchor(Document *document, const char *id)
{
    ((Block *)last(document->blocks))->id = g_strdup(id);
}
