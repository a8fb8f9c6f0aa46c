/* Shows a Document on a terminal, or as plain text. A line takes the tone of its first span. */
#include "present/document/blocks.h"

#include <string.h>
#include <unistd.h>

/* In screen columns. A first cell that is wider gets a line of its own. */
enum { LINE_WIDTH = 100, INDENT = 2, GAP = 2, NOTE_INDENT = 6, WIDEST_FIRST_CELL = 36 };

typedef struct {
    FILE *out;
    bool colour;
} Terminal;

/* Without control characters. */
static char *plain_text(const GPtrArray *line)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < line->len; i++) {
        const Span *span = line->pdata[i];
        g_string_append_printf(text, "%s%s", span->spaced ? " " : "", span->text);
    }
    return text_one_line(text->str);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

static void print_text(Terminal terminal, int spaces, const char *text, Tone tone)
{
    static const char *const codes[] = {
        [TONE_BOLD] = "1",  [TONE_DIM] = "2",    [TONE_GOOD] = "32",
        [TONE_WARN] = "33", [TONE_BAD] = "1;31", [TONE_FAILED] = "1;35",
    };
    if (terminal.colour && codes[tone])
        fprintf(terminal.out, "%*s\033[%sm%s\033[0m", spaces, "", codes[tone], text);
    else
        fprintf(terminal.out, "%*s%s", spaces, "", text);
}

/* Breaks between words, and indents what runs over a little further. */
static void print_wrapped(Terminal terminal, int indent, const char *label, const GPtrArray *line,
                          Tone tone)
{
    g_autofree char *text = plain_text(line);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) wrapped = g_string_new(label);
    int used = indent + width_of(label);
    for (char **word = words; *word; word++) {
        if (word > words && used + 1 + width_of(*word) > LINE_WIDTH) {
            used = indent + INDENT;
            g_string_append_printf(wrapped, "\n%*s", used, "");
        } else if (word > words) {
            used++;
            g_string_append_c(wrapped, ' ');
        }
        used += width_of(*word);
        g_string_append(wrapped, *word);
    }
    print_text(terminal, indent, wrapped->str, tone);
    fputc('\n', terminal.out);
}

static bool runs_across(const Block *row, guint column)
{
    return row->wide && column + 1 == row->cells->len;
}

static int *column_widths(const Block *table)
{
    int *widths = g_new0(int, strlen(table->name));
    for (guint r = 0; r < table->blocks->len; r++) {
        const Block *row = table->blocks->pdata[r];
        for (guint c = 0; c < row->cells->len && !runs_across(row, c); c++) {
            g_autofree char *text = plain_text(row->cells->pdata[c]);
            if (c > 0 || width_of(text) <= WIDEST_FIRST_CELL)
                widths[c] = MAX(widths[c], width_of(text));
        }
    }
    return widths;
}

/* Each cell is padded when it is printed, so that no line ends in spaces. */
static void print_row(Terminal terminal, const Block *table, guint index, const int *widths)
{
    const Block *row = table->blocks->pdata[index];
    int cursor = 0, column_start = INDENT;
    for (guint c = 0; c < row->cells->len; column_start += widths[c++] + GAP) {
        g_autofree char *text = plain_text(row->cells->pdata[c]);
        if (!*text)
            continue;
        const bool right = table->name[c] == 'r' && !runs_across(row, c);
        const int start = MAX(column_start + (right ? widths[c] - width_of(text) : 0), INDENT);
        if (cursor > start - GAP) {
            fputc('\n', terminal.out);
            cursor = 0;
        }
        print_text(terminal, start - cursor, text,
                   index == 0 ? TONE_DIM : first_span(row->cells->pdata[c])->tone);
        cursor = start + width_of(text);
    }
    fputs(cursor > 0 ? "\n" : "", terminal.out);
    for (guint i = 0; i < row->blocks->len; i++) {
        const Block *note = row->blocks->pdata[i];
        print_wrapped(terminal, NOTE_INDENT, "", note->line, first_span(note->line)->tone);
    }
}

static bool is_section(const Block *block)
{
    return block->kind == BLOCK_CARD || block->kind == BLOCK_FOLDED;
}

static void print_block(Terminal terminal, const Block *block, int indent)
{
    const Span *first = first_span(block->line);
    if (block->kind == BLOCK_HEADING || is_section(block)) {
        print_wrapped(terminal, indent, "", block->line, TONE_BOLD);
    } else if (block->kind == BLOCK_TEXT || block->kind == BLOCK_ITEM) {
        print_wrapped(terminal, indent, block->kind == BLOCK_ITEM ? "- " : "", block->line,
                      first->tone);
    } else if (block->kind == BLOCK_FACT) {
        g_autofree char *name = text_one_line(block->name);
        g_autofree char *label = g_strconcat(name, ": ", NULL);
        print_wrapped(terminal, indent, label, block->line, first->tone);
    } else if (block->kind == BLOCK_CODE) {
        g_auto(GStrv) lines = g_strsplit(first->text, "\n", -1);
        for (char **line = lines; *line && (**line || line[1]); line++) {
            g_autofree char *text = text_one_line(*line);
            fprintf(terminal.out, "%*s%s\n", indent + INDENT, "", text);
        }
    } else if (block->kind == BLOCK_TABLE && block->blocks->len > 1) {
        g_autofree int *widths = column_widths(block);
        for (guint i = 0; i < block->blocks->len; i++)
            print_row(terminal, block, i, widths);
    }
}

/* What follows a heading is indented. A blank line sets off each heading and each card. */
static void print_blocks(Terminal terminal, const Document *document, int margin)
{
    int indent = margin;
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        const bool heading = block->kind == BLOCK_HEADING;
        if (i > 0 &&
            (heading || block->kind == BLOCK_CARD || block_is(document, i - 1, BLOCK_CARD)))
            fputc('\n', terminal.out);
        print_block(terminal, block, heading ? margin : indent);
        if (heading)
            indent = margin + INDENT;
        if (is_section(block))
            print_blocks(terminal, block, indent + INDENT);
    }
}

static bool wants_colour(FILE *out)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void document_print(const Document *document, FILE *out)
{
    print_blocks((Terminal){out, wants_colour(out)}, document, 0);
}

char *document_plain_text(const Document *document)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document->blocks->pdata[i];
        g_autofree char *text = plain_text(block->line);
        if (block->kind == BLOCK_CODE)
            g_string_append(out, first_span(block->line)->text);
        else if (block->kind == BLOCK_TEXT || block->kind == BLOCK_ITEM)
            g_string_append_printf(out, "%s\n", text);
    }
    return g_string_free(out, FALSE);
}
