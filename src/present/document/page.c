/* Shows a Document as a page. templates/page.css styles it. */
#include "present/chart/chart.h"
#include "present/document/blocks.h"
#include "present/document/escape.h"

#include <string.h>

enum { LARGEST_STYLE_SHEET = 1 << 20 };

/* A sentence quotes a command in backticks. Any other backtick may be a user's, and stays. */
static void append_sentences(GString *out, const char *text)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("`((?:clleak|valgrind) [^`]*)`", text, G_REGEX_RAW, 0);
    for (size_t i = 0; parts[i]; i++)
        markup_append(out, i % 2 ? "<code>%s</code>" : "%s", parts[i]);
}

/* With `badges`, a coloured span is a word in a box, with a symbol for readers without colour. */
static void append_line(GString *out, const GPtrArray *line, bool badges)
{
    static const char *const classes[] = {
        [TONE_BOLD] = "bold", [TONE_DIM] = "note", [TONE_CODE] = "code",     [TONE_GOOD] = "good",
        [TONE_WARN] = "warn", [TONE_BAD] = "bad",  [TONE_FAILED] = "failed",
    };
    for (guint i = 0; i < line->len; i++) {
        const Span *span = line->pdata[i];
        g_string_append(out, span->spaced ? " " : "");
        if (span->link)
            markup_append(out, "<a href=\"%s\" title=\"%s\">", span->link,
                          span->hint ? span->hint : "");
        if (span->tone != TONE_PLAIN)
            markup_append(out, "<span class=\"%s%s\">",
                          badges && span->tone >= TONE_GOOD ? "badge " : "", classes[span->tone]);
        append_sentences(out, span->text);
        g_string_append(out, span->tone != TONE_PLAIN ? "</span>" : "");
        g_string_append(out, span->link ? "</a>" : "");
    }
}

static void append_blocks(GString *out, const Document *document, bool nested);

static void append_row(GString *out, const Block *row, const char *alignment, const char *tag)
{
    const size_t columns = strlen(alignment);
    g_string_append(out, "<tr>");
    for (guint i = 0; i < row->cells->len; i++) {
        if (row->wide && i + 1 == row->cells->len)
            markup_append(out, "<%s colspan=\"%zu\">", tag, columns - i);
        else
            markup_append(out, "<%s class=\"%s\">", tag, alignment[i] == 'r' ? "number" : "text");
        append_line(out, row->cells->pdata[i], true);
        markup_append(out, "</%s>", tag);
    }
    if (row->blocks->len > 0) {
        markup_append(out, "</tr>\n<tr class=\"notes\"><td></td><td colspan=\"%zu\">", columns - 1);
        append_blocks(out, row, true);
        g_string_append(out, "</td>");
    }
    g_string_append(out, "</tr>\n");
}

static void append_table(GString *out, const Block *table)
{
    g_string_append(out, "<div class=\"scroll\"><table>\n<thead>");
    append_row(out, table->blocks->pdata[0], table->name, "th");
    g_string_append(out, "</thead>\n<tbody>\n");
    for (guint i = 1; i < table->blocks->len; i++)
        append_row(out, table->blocks->pdata[i], table->name, "td");
    g_string_append(out, "</tbody></table></div>\n");
}

/* As an image, one plot's ids cannot clash with another's. A card says what the plot's own title
 * and subtitle would, so there they are hidden. */
static void append_plot(GString *out, const Chart *chart, bool in_card)
{
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(chart->svg, NULL), g_bytes_get_size(chart->svg));
    markup_append(out, "<div class=\"scroll%s\"><img class=\"plot\" alt=\"%s\" ",
                  in_card && chart->title && chart->subtitle ? " untitled" : "",
                  chart->subtitle ? chart->subtitle
                  : chart->title  ? chart->title
                                  : "");
    g_string_append_printf(out, "src=\"data:image/svg+xml;base64,%s\"></div>\n", encoded);
}

static void append_element(GString *out, const char *tag, const char *class, const Block *block)
{
    markup_append(out, class ? "<%s class=\"%s\">" : "<%s%s>", tag, class ? class : "");
    append_line(out, block->line, block->kind == BLOCK_CARD);
    markup_append(out, "</%s>\n", tag);
}

static void append_block(GString *out, const Block *block, bool nested)
{
    if (block->id)
        markup_append(out, "<a id=\"%s\"></a>", block->id);
    if (block->kind == BLOCK_HEADING) {
        append_element(out, nested ? "h4" : "h2", NULL, block);
    } else if (block->kind == BLOCK_TEXT) {
        append_element(out, "p", first_span(block->line)->tone == TONE_WARN ? "warning" : NULL,
                       block);
    } else if (block->kind == BLOCK_ITEM) {
        append_element(out, "li", NULL, block);
    } else if (block->kind == BLOCK_FACT) {
        markup_append(out, "<dt>%s</dt>", block->name);
        append_element(out, "dd", NULL, block);
    } else if (block->kind == BLOCK_CODE) {
        markup_append(out, "<pre>%s</pre>\n", first_span(block->line)->text);
    } else if (block->kind == BLOCK_CARD) {
        append_element(g_string_append(out, "<section class=\"card\">"), "h3", NULL, block);
        append_blocks(out, block, true);
        g_string_append(out, "</section>\n");
    } else if (block->kind == BLOCK_FOLDED) {
        g_string_append(out, block->open ? "<details open>" : "<details>");
        append_element(out, "summary", NULL, block);
        append_blocks(out, block, true);
        g_string_append(out, "</details>\n");
    } else if (block->chart && block->chart->svg) {
        append_plot(out, block->chart, nested);
    } else if (block->kind == BLOCK_TABLE && block->blocks->len > 1) {
        append_table(out, block);
    }
}

static void append_blocks(GString *out, const Document *document, bool nested)
{
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        const char *list = block->kind == BLOCK_ITEM   ? "ul"
                           : block->kind == BLOCK_FACT ? "dl"
                                                       : NULL;
        if (list && !block_is(document, i - 1, block->kind))
            markup_append(out, "<%s>\n", list);
        append_block(out, block, nested);
        if (list && !block_is(document, i + 1, block->kind))
            markup_append(out, "</%s>\n", list);
    }
}

static void collect_charts(const Document *document, GPtrArray *charts)
{
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        if (block->chart)
            g_ptr_array_add(charts, block->chart);
        collect_charts(block, charts);
    }
}

/* Returns whether all that have something to show were drawn. */
static bool draw_charts(const Document *document)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    collect_charts(document, charts);
    gnuplot_draw(charts);
    for (guint i = 0; i < charts->len; i++) {
        const Chart *chart = charts->pdata[i];
        if (chart->panels->len > 0 && !chart->svg)
            return false;
    }
    return true;
}

bool document_write_page(const Document *document, const char *path, GError **error)
{
    g_autofree char *style_path = installed_path("share/clleak/templates/page.css");
    g_autoptr(GError) cause = NULL;
    g_autofree char *style = read_file(style_path, LARGEST_STYLE_SHEET, NULL, &cause);
    if (!style)
        return fail(error, STATUS_UNABLE, "the installation is incomplete: %s", cause->message);

    g_autoptr(GString) page = g_string_new(NULL);
    markup_append(page,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
                  "<title>%s</title>\n",
                  first_span(document->line)->text);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style);
    markup_append(page, "<h1 id=\"top\">%s</h1>\n", first_span(document->line)->text);
    if (!draw_charts(document))
        g_string_append(page,
                        "<p class=\"warning\">Plots are missing, because gnuplot was not "
                        "installed or failed. <code>clleak report</code>, <code>compare</code> "
                        "and <code>history</code> draw them on any machine that has it.</p>\n");
    append_blocks(page, document, false);
    g_string_append(page, "<footer>Written by clleak " CLLEAK_VERSION ".</footer>\n"
                          "</main>\n</body>\n</html>\n");
    return write_file(path, page->str, page->len, error);
}
