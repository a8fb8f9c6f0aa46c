#include "present/document/blocks.h"

#include <string.h>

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

void document_free(Document *document)
{
    g_ptr_array_unref(document->line);
    g_free(document->name);
    g_free(document->id);
    chart_free(document->chart);
    g_ptr_array_unref(document->cells);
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

static GPtrArray *line_new(Tone tone, const char *text)
{
    GPtrArray *line = g_ptr_array_new_with_free_func((GDestroyNotify)span_free);
    add_span(line, tone, text ? text : "");
    return line;
}

/* `parent` is NULL for a whole document. */
static Block *add_block(Document *parent, BlockKind kind, Tone tone, const char *text)
{
    Block *block = g_new(Block, 1);
    *block = (Block){kind, line_new(tone, text),
                     .cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     .blocks = g_ptr_array_new_with_free_func((GDestroyNotify)document_free)};
    if (parent) {
        g_ptr_array_add(parent->blocks, block);
        parent->latest_line = block->line;
    }
    return block;
}

Document *document_new(const char *title)
{
    return add_block(NULL, BLOCK_WHOLE, TONE_PLAIN, title);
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
    return add_block(document, BLOCK_CARD, tone, title);
}

Document *document_folded(Document *document, bool open, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    Block *block = add_block(document, BLOCK_FOLDED, TONE_PLAIN, text);
    block->open = open;
    return block;
}

void document_table(Document *document, const char *alignment, const char *const *titles)
{
    add_block(document, BLOCK_TABLE, TONE_PLAIN, NULL)->name = g_strdup(alignment);
    for (size_t i = 0; titles && alignment[i]; i++)
        document_cell(document, TONE_PLAIN, titles[i]);
}

Document *document_row_notes(Document *document)
{
    const Block *table = last(document->blocks);
    return last(table->blocks);
}

void document_cell(Document *document, Tone tone, const char *text)
{
    Block *table = last(document->blocks), *row = last(table->blocks);
    if (!row || row->wide || row->cells->len == strlen(table->name))
        row = add_block(table, BLOCK_ROW, TONE_PLAIN, NULL);
    document->latest_line = line_new(tone, text);
    g_ptr_array_add(row->cells, document->latest_line);
}

void document_cell_take(Document *document, Tone tone, char *text)
{
    document_cell(document, tone, text);
    g_free(text);
}

void document_wide_cell(Document *document, Tone tone, const char *text)
{
    document_cell(document, tone, text);
    document_row_notes(document)->wide = true;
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
