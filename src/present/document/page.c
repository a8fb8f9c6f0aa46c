#include "present/chart/gnuplot.h"
#include "present/document/document.h"
#include "present/document/html.h"

#include <string.h>

static bool is_coloured(Tone tone)
{
    return tone >= TONE_GOOD;
}

static void append_cell(GString *body, const Span *cell, char alignment)
{
    markup_append(body, "<td class=\"%s%s\">", alignment == 'r' ? "number" : "text",
                  cell->tone == TONE_DIM ? " note" : "");
    if (is_coloured(cell->tone))
        html_badge(body, cell->tone, cell->text);
    else
        markup_append(body, "%s", cell->text);
    g_string_append(body, "</td>");
}

static void append_row(GString *body, const DocumentRow *row, const char *alignment)
{
    g_string_append(body, "<tr>");
    for (guint i = 0; i < row->cells->len; i++)
        append_cell(body, &g_array_index(row->cells, Span, i), alignment[i]);
    g_string_append(body, "</tr>\n");
    if (row->notes->len == 0)
        return;
    markup_append(body, "<tr style=\"border: 0\"><td></td><td class=\"note\" colspan=\"%zu\">",
                  strlen(alignment) - 1);
    for (guint i = 0; i < row->notes->len; i++)
        markup_append(body, "<div>%s</div>", (const char *)row->notes->pdata[i]);
    g_string_append(body, "</td></tr>\n");
}

static void append_table(GString *body, const Block *table)
{
    g_string_append(body, "<div class=\"card scroll\"><table>\n<thead><tr>");
    for (size_t i = 0; table->alignment[i]; i++)
        markup_append(body, "<th class=\"%s\">%s</th>",
                      table->alignment[i] == 'r' ? "number" : "text", table->titles[i]);
    g_string_append(body, "</tr></thead>\n<tbody>\n");
    for (guint i = 0; i < table->rows->len; i++)
        append_row(body, table->rows->pdata[i], table->alignment);
    g_string_append(body, "</tbody></table></div>\n");
}

static void append_text(GString *body, const Span *span)
{
    if (span->tone == TONE_WARN)
        markup_append(body, "<p class=\"warning\">%s</p>\n", span->text);
    else if (span->tone == TONE_DIM)
        markup_append(body, "<p class=\"note\">%s</p>\n", span->text);
    else if (span->tone == TONE_PLAIN)
        markup_append(body, "<p>%s</p>\n", span->text);
    else
        markup_append(body, "<p><strong>%s</strong></p>\n", span->text);
}

static void append_block(GString *body, const Block *block)
{
    if (block->kind == BLOCK_HEADING) {
        markup_append(body, "<h2>%s</h2>\n", block->span.text);
    } else if (block->kind == BLOCK_TEXT) {
        append_text(body, &block->span);
    } else if (block->rows->len > 0) {
        append_table(body, block);
    } else if (block->chart && block->chart->svg) {
        g_string_append(body, "<div class=\"card\">");
        html_plot(body, block->chart->svg, block->chart->title);
        g_string_append(body, "</div>\n");
    }
}

bool document_write_page(const Document *document, const char *path, GError **error)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    for (guint i = 0; i < document->blocks->len; i++)
        if (((const Block *)document->blocks->pdata[i])->chart)
            g_ptr_array_add(charts, ((Block *)document->blocks->pdata[i])->chart);
    g_autoptr(GString) body = g_string_new(NULL);
    if (charts->len > 0 && !gnuplot_available())
        append_text(body,
                    &(Span){(char[]){"There are no plots: gnuplot was not found."}, TONE_WARN});
    gnuplot_draw(charts);
    for (guint i = 0; i < document->blocks->len; i++)
        append_block(body, document->blocks->pdata[i]);
    return html_write(path, document->title, body, error);
}
