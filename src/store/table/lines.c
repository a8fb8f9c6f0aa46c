#include "store/table/table.h"

#include "util/util.h"

#include <csv.h>
#include <string.h>

#define MARKDOWN_EMPHASIS "*`"

bool line_fail(GError **error, guint line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    return fail(error, STATUS_BAD_INPUT, "line %u: %s", line, cause);
}

bool line_next(LineCursor *cursor, GString *line, GError **error)
{
    const char *at = cursor->at;
    if (at == cursor->end)
        return false;
    cursor->line++;
    g_string_truncate(line, 0);
    for (; at < cursor->end && *at != '\n' && *at != '\r'; at++) {
        if (at - cursor->at >= LONGEST_LINE)
            return line_fail(error, cursor->line, "longer than the limit of %d KiB",
                             LONGEST_LINE / 1024);
        g_string_append_c(line, *at ? *at : '?'); /* a NUL would hide the rest of the line */
    }
    at += cursor->end - at > 1 && at[0] == '\r' && at[1] == '\n';
    cursor->at = at + (at < cursor->end);
    g_string_truncate(line, strlen(text_drop_colours(line->str)));
    return true;
}

static void add_cell(void *text, size_t size, void *cell_row)
{
    CellRow *row = cell_row;
    g_string_append_len(row->text, size ? text : "", (gssize)size);
    g_string_append_c(row->text, '\0');
    row->count++;
}

static void end_row(G_GNUC_UNUSED int terminator, void *cell_row)
{
    g_string_append_c(((CellRow *)cell_row)->line, '\n');
}

/* libcsv ends the row at the first line end outside quotes. */
static bool split_at_character(LineCursor *cursor, char separator, CellRow *row, GError **error)
{
    const guint first = cursor->line;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    size_t size = 0;
    do {
        size += csv_parse(&parser, row->line->str, row->line->len, add_cell, NULL, row) + 1;
        csv_parse(&parser, "\n", 1, add_cell, end_row, row);
    } while (!g_str_has_suffix(row->line->str, "\n") && size < LONGEST_LINE &&
             line_next(cursor, row->line, NULL));
    csv_free(&parser);
    if (!g_str_has_suffix(row->line->str, "\n"))
        return line_fail(error, first, "a quote is not closed, so the file may be cut off");
    return row->count <= MOST_CELLS ||
           line_fail(error, first, "more columns than the limit of %d", MOST_CELLS);
}

/* Single spaces do not split a time, "12 MiB" or "RSS (kB)". Of "1GiB / 8GiB", the first counts. */
static void split_at_spaces(char separator, CellRow *row)
{
    static GRegex *words, *phrases;
    g_autoptr(GMatchInfo) match =
        separator == SEPARATOR_SPACE
            ? text_match(&words,
                         "\"?(" TIME_PATTERN "|[\\d.,]+" UNIT_PATTERN
                         "|\\S+?(?: [[(]\\w+[])])?)\"?(?!\\S)",
                         row->line->str)
            : text_match(&phrases, "\"?(\\S+?(?: \\S+?)*?)\"?(?: / \\S+)?(?!\\S| \\S)",
                         row->line->str);
    for (int from, to; row->count < MOST_CELLS && g_match_info_matches(match) &&
                       g_match_info_fetch_pos(match, 1, &from, &to);
         g_match_info_next(match, NULL))
        add_cell(row->line->str + from, (size_t)(to - from), row);
}

bool cell_row_next(LineCursor *cursor, char separator, CellRow *row, GError **error)
{
    row->line = row->line ? row->line : g_string_new(NULL);
    row->text = row->text ? g_string_truncate(row->text, 0) : g_string_new(NULL);
    row->count = 0;
    if (!line_next(cursor, row->line, error))
        return false;
    if (separator == SEPARATOR_SPACE || separator == SEPARATOR_GAP)
        split_at_spaces(separator, row);
    else if (!split_at_character(cursor, separator, row, error))
        return false;
    char *cell = row->text->str;
    for (size_t i = 0; i < row->count; i++) {
        char *next = cell + strlen(cell) + 1;
        row->cells[i] =
            g_strstrip(separator == '|' ? g_strdelimit(cell, MARKDOWN_EMPHASIS, ' ') : cell);
        cell = next;
    }
    return true;
}

void cell_row_clear(CellRow *row)
{
    if (row->line) {
        g_string_free(row->line, TRUE);
        g_string_free(row->text, TRUE);
    }
}
