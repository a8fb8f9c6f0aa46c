#include "store/csv/rows.h"

#include <csv.h>
#include <errno.h>
#include <string.h>

enum { CHUNK = 16 * 1024, MOST_BLANK_LINES = 1000 * 1000 };

typedef struct {
    CsvVisitor visit;
    void *context;
    GError *error;
    bool stopped;

    size_t line;
    size_t breaks; /* line breaks inside the row's quoted cells */
    size_t blank_lines;
    bool after_return;

    size_t count;
    size_t used;
    const char *cells[CSV_MOST_COLUMNS];
    char text[CSV_LONGEST_ROW];
} Splitter;

bool csv_fail(GError **error, size_t line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    return fail(error, STATUS_BAD_INPUT, "line %zu: %s", line, cause);
}

static void check_length(Splitter *s, size_t more)
{
    if (!s->stopped && s->used + more >= CSV_LONGEST_ROW)
        s->stopped =
            !csv_fail(&s->error, s->line,
                      "the row is longer than the limit of %d KiB, or a quote is not closed",
                      CSV_LONGEST_ROW / 1024);
}

static void add_cell(void *data, size_t size, void *splitter)
{
    Splitter *s = splitter;
    check_length(s, size);
    if (!s->stopped && s->count == CSV_MOST_COLUMNS)
        s->stopped =
            !csv_fail(&s->error, s->line, "more columns than the limit of %d", CSV_MOST_COLUMNS);
    if (s->stopped)
        return;
    const char *from = data;
    char *cell = s->text + s->used;
    for (size_t i = 0; i < size; i++) {
        s->breaks += from[i] == '\n';
        cell[i] = from[i] ? from[i] : '?'; /* a NUL would hide the rest of a damaged cell */
    }
    cell[size] = '\0';
    if (size > 0 && (g_ascii_isspace(cell[0]) || g_ascii_isspace(cell[size - 1])))
        g_strstrip(cell);
    s->cells[s->count++] = cell;
    s->used += size + 1;
}

static bool is_blank(const Splitter *s)
{
    for (size_t i = 0; i < s->count; i++)
        if (*s->cells[i])
            return false;
    return true;
}

/* `terminator` is -1 at the end of the file. CRLF comes as a row, then an empty one. */
static void end_row(int terminator, void *splitter)
{
    Splitter *s = splitter;
    const bool second_half = s->after_return && terminator == '\n' && s->count == 0;
    s->after_return = terminator == '\r';
    if (s->stopped || second_half)
        return;
    const CsvRow row = {s->cells, s->count, s->line, terminator == -1};
    if (!is_blank(s))
        s->stopped = !s->visit(&row, s->context, &s->error);
    else if (++s->blank_lines > MOST_BLANK_LINES && s->blank_lines > s->line / 4 * 3)
        s->stopped = !csv_fail(&s->error, s->line, "the file is mostly blank lines");
    s->line += 1 + s->breaks;
    s->breaks = s->count = s->used = 0;
}

static void rewind_past_byte_order_mark(FILE *file)
{
    char start[3];
    rewind(file);
    if (fread(start, 1, sizeof start, file) != sizeof start ||
        memcmp(start, "\xef\xbb\xbf", sizeof start) != 0)
        rewind(file);
}

static void split(FILE *file, struct csv_parser *parser, Splitter *s)
{
    char chunk[CHUNK];
    for (size_t size; !s->stopped && (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        csv_parse(parser, chunk, size, add_cell, end_row, s);
        check_length(s, parser->entry_pos);
    }
    if (s->stopped)
        return;
    /* A stray quote in a title or a note is harmless, but one that is left open is not. */
    csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    if (ferror(file))
        csv_fail(&s->error, s->line, "%s", g_strerror(errno));
    else if (csv_fini(parser, add_cell, end_row, s) != 0)
        csv_fail(&s->error, s->line, "the file ends inside quotes, so it is cut off");
}

bool csv_each_row(FILE *file, char separator, CsvVisitor visit, void *context, GError **error)
{
    g_autofree Splitter *s = g_new0(Splitter, 1);
    s->visit = visit;
    s->context = context;
    s->line = 1;

    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    rewind_past_byte_order_mark(file);
    split(file, &parser, s);
    csv_free(&parser);
    if (!s->error)
        return true;
    g_propagate_error(error, s->error);
    return false;
}
