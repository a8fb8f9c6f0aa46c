#include "store/memory_log/reader.h"

#include <csv.h>

/* A header is looked for in so many lines, and tried on so many below it. */
enum { LINES_SEARCHED = 1000, LINES_TRIED = 40 };

/* Commas come late, since they also turn up inside numbers and headings. A space stands for any
 * white space, and an underscore for two spaces or more. */
#define SEPARATORS "\t;|, _"
/* One space splits no time, "12 MiB" or "RSS (kB)". Of "1GiB / 8GiB", the first counts. */
#define WORD "\"?(" TIME_PATTERN "|[\\d.,]+" UNIT_PATTERN "|\\S+?(?: [[(]\\w+[])])?)\"?(?!\\S)"
#define PHRASE "\"?(\\S+?(?: \\S+?)*?)\"?(?: / \\S+)?(?!\\S| \\S)"
#define REMARK "^(#([ #]|$)|(?i)((grand )?totals?|sum|average|avg|mean|median|min|max):?$)"
/* Neither "0.000,190", a ruled line, a label such as "Name:" nor "4GiB / 8GiB" is a header. */
#define NO_HEADER "^[\\d., \\n]*$|---|-\\||^[^,;\\t]*:[,;\\t]|^\\s*\\S+(?<!Unnamed):\\s|iB / "

typedef struct {
    LineCursor cursor;
    char separator;
    GString *line;
    GPtrArray *cells; /* without quotes and outer spaces */
} Row;

typedef struct {
    char separator;
    LineCursor body;
    GPtrArray *titles;
    guint spaced_column;           /* whose text may have spaces: a command, or else the last */
    bool needs_number[MOST_CELLS]; /* in a row of the table */
    guint merit;
} Header;

static Row row_at(LineCursor cursor, char separator)
{
    return (Row){cursor, separator, g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
}

static void row_clear(Row *row)
{
    g_string_free(row->line, TRUE);
    g_ptr_array_unref(row->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, row_clear)

static void add_cell(void *text, size_t size, void *data)
{
    const Row *row = data;
    char *cell = g_strndup(size ? text : "", size);
    if (row->separator == '|') /* Markdown's emphasis */
        g_strdelimit(cell, "*`", ' ');
    g_ptr_array_add(row->cells, g_strstrip(cell));
}

static void end_row(G_GNUC_UNUSED int terminator, void *row)
{
    g_string_append_c(((Row *)row)->line, '\n');
}

/* libcsv ends the row at the first line end outside quotes. */
static bool split_at_character(Row *row, GError **error)
{
    const guint first = row->cursor.line;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)row->separator);
    size_t size = 0;
    do {
        size += csv_parse(&parser, row->line->str, row->line->len, add_cell, NULL, row) + 1;
        csv_parse(&parser, "\n", 1, add_cell, end_row, row);
    } while (!g_str_has_suffix(row->line->str, "\n") && size < LONGEST_LINE &&
             line_next(&row->cursor, row->line, NULL));
    csv_free(&parser);
    if (!g_str_has_suffix(row->line->str, "\n"))
        return line_fail(error, first, "%s", "a quote is not closed, so the file may be cut off");
    return row->cells->len <= MOST_CELLS ||
           line_fail(error, first, "more columns than the limit of %d", MOST_CELLS);
}

static bool row_next(Row *row, GError **error)
{
    static GRegex *words, *phrases;
    g_ptr_array_set_size(row->cells, 0);
    if (!line_next(&row->cursor, row->line, error))
        return false;
    if (!strchr(" _", row->separator))
        return split_at_character(row, error);
    g_autoptr(GMatchInfo) match = row->separator == ' '
                                      ? text_match(&words, WORD, row->line->str)
                                      : text_match(&phrases, PHRASE, row->line->str);
    for (; row->cells->len + 1 < MOST_CELLS && g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(row->cells, g_match_info_fetch(match, 1));
    return true;
}

static const char *cell_at(const Row *row, guint i)
{
    return i < row->cells->len ? row->cells->pdata[i] : "";
}

/* The decimal mark is not known yet, so either will do. */
static CellKind kind_at(const Row *row, guint i)
{
    const CellKind kind = cell_read(cell_at(row, i), '.').kind;
    return kind == CELL_TEXT ? cell_read(cell_at(row, i), ',').kind : kind;
}

static bool has_kind(const Row *row, CellKind kind)
{
    for (guint i = row->cells->len; i-- > 0;)
        if (kind_at(row, i) == kind)
            return true;
    return false;
}

/* A comment, or a row of totals. */
static bool is_remark(const Row *row)
{
    static GRegex *remark;
    const char *first = cell_at(row, !*cell_at(row, 0));
    return !g_ascii_isdigit(*first) && text_matches(&remark, REMARK, first);
}

/* Drops empty cells at the row's end, and adds them under empty titles. Joins the words of a name,
 * but not a command's arguments. */
static bool fit_width(const Header *header, Row *row)
{
    const guint width = header->titles->len, at = header->spaced_column;
    while (row->cells->len > width && !*cell_at(row, row->cells->len - 1))
        g_ptr_array_set_size(row->cells, (gint)row->cells->len - 1);
    while (row->cells->len > width && row->separator == ' ' && kind_at(row, at) == CELL_TEXT) {
        g_autofree char *word = g_ptr_array_steal_index(row->cells, at);
        g_autofree char *next = row->cells->pdata[at];
        row->cells->pdata[at] = g_strjoin(" ", word, at + 1 < width ? next : NULL, NULL);
    }
    while (row->cells->len < width && !*(char *)header->titles->pdata[row->cells->len])
        g_ptr_array_add(row->cells, g_strdup(""));
    return row->cells->len == width;
}

/* In a CSV file, text with digits in place of a number, such as "about 5", is a damaged sample. */
static bool has_damaged_number(const Header *header, const Row *row)
{
    for (guint i = 0; i < header->titles->len; i++)
        if (header->needs_number[i] && strpbrk(cell_at(row, i), G_CSET_DIGITS) &&
            !g_str_has_prefix(header->titles->pdata[i], cell_at(row, i)))
            return true;
    return false;
}

/* Other output may stand between aligned rows. In a CSV file, a line of another shape is damage. */
static bool is_aligned(const Header *header)
{
    return !strchr("\t;,", header->separator);
}

static bool belongs(const Header *header, Row *row)
{
    bool fits = fit_width(header, row);
    for (guint i = 0; fits && is_aligned(header) && i < header->titles->len; i++)
        fits = !header->needs_number[i] || kind_at(row, i) != CELL_TEXT;
    return fits;
}

/* A row such as "-,kB,MB" extends the titles. Returns whether this is one. */
static bool add_units(Header *header, const Row *row)
{
    bool any = false;
    for (guint i = 0; i < header->titles->len; i++) {
        g_autofree char *unit = g_strstrip(g_strdelimit(g_strdup(cell_at(row, i)), "()[]", ' '));
        char *title = header->titles->pdata[i];
        const bool is_unit = cell_unit(unit) && *title && !g_str_equal(title, unit);
        any |= is_unit;
        if (is_unit && !heading_read(title).unit) {
            header->titles->pdata[i] = g_strdup_printf("%s (%s)", title, unit);
            g_free(title);
        }
    }
    return any;
}

/* Takes the shape of the first row, and returns the titles' merit: how many are known and have a
 * number below them, plus 1. It is 0 where they are no titles of this row, as above "round 3 rss
 * 500". Under the capitals of a list of processes, a user may be such a known word by chance. */
static guint adopt_shape(Header *header, Row *row)
{
    const bool spaced = header->separator == ' ';
    /* A row's label, or a data frame's index, has no title. */
    if (spaced && row->cells->len == header->titles->len + 1 &&
        (g_str_has_suffix(cell_at(row, 0), ":") || g_str_equal(cell_at(row, 0), "0")))
        g_ptr_array_insert(header->titles, 0, g_strdup(""));
    if (!g_ptr_array_find_with_equal_func(header->titles, "COMMAND", g_str_equal,
                                          &header->spaced_column))
        header->spaced_column = header->titles->len - 1;
    guint known = 0;
    bool fits = fit_width(header, row);
    for (guint i = 0; fits && i < header->titles->len; i++) {
        const char *title = header->titles->pdata[i];
        const ColumnRole role = heading_read(title).role;
        const bool is_text = kind_at(row, i) == CELL_TEXT;
        const bool is_known = column_role_can_leak(role) || role == COLUMN_ITERATION;
        header->needs_number[i] = is_aligned(header) ? !is_text && (is_known || role == COLUMN_PID)
                                                     : column_role_can_leak(role);
        known += is_known && !is_text;
        fits = !(spaced && is_text && role != COLUMN_NAME && strpbrk(title, G_CSET_a_2_z) &&
                 kind_at(row, i + 1) == CELL_NUMBER &&
                 heading_read(cell_at(row, i)).role > COLUMN_UNKNOWN);
    }
    for (guint i = 0; fits && known == 0 && is_aligned(header) && i < header->titles->len; i++)
        header->needs_number[i] = kind_at(row, i) == CELL_NUMBER;
    return fits && !(spaced && known == 0 && has_kind(row, CELL_TEXT)) ? known + 1 : 0;
}

/* Tries a row of words as the header. In place of a title it may have the time at which it was
 * printed. A row of units below it is passed over in `words`, since it is no header itself. */
static Header try_header(Row *words)
{
    Header header = {words->separator, words->cursor,
                     .titles = g_ptr_array_new_with_free_func(g_free)};

    for (guint i = words->separator == ' ' && g_str_equal(cell_at(words, 0), "#");
         i < words->cells->len; i++)
        g_ptr_array_add(header.titles,
                        g_strdup(kind_at(words, i) == CELL_TIME ? "time" : cell_at(words, i)));
    g_auto(Row) row = row_at(header.body, header.separator);
    for (int i = 0; i < LINES_TRIED && row_next(&row, NULL); i++) {
        if (!has_kind(&row, CELL_NUMBER) || is_remark(&row)) {
            if (i == 0 && add_units(&header, &row))
                words->cursor = row.cursor;
        } else if (header.merit > 0) {
            header.merit += belongs(&header, &row);
        } else if ((header.merit = adopt_shape(&header, &row) * LINES_TRIED) == 0) {
            break;
        }
    }
    return header;
}

/* Of equal headers, the nearest to the rows counts. One below other rows needs to be far better,
 * since it may only repeat the first. */
static void find_header(LineCursor start, char separator, Header *best)
{
    static GRegex *no_header, *list;
    g_auto(Row) row = row_at(start, separator);
    guint margin = 1;
    for (int i = 0; i < LINES_SEARCHED && row_next(&row, NULL); i++) {
        const bool has_numbers = has_kind(&row, CELL_NUMBER);
        margin = has_numbers && best->separator == separator ? LINES_TRIED / 2 : margin;
        if (has_numbers || !has_kind(&row, CELL_TEXT) || row.cells->len < 1U + (separator != '_') ||
            (separator == ',' && has_kind(&row, CELL_TIME)) ||
            (strchr(" _", separator) && text_matches(&list, "[,;] ", row.line->str)) ||
            text_matches(&no_header, NO_HEADER, row.line->str))
            continue;
        Header header = try_header(&row);
        const bool is_better = header.merit > 0 && header.merit >= best->merit + margin;
        g_clear_pointer(is_better ? &best->titles : &header.titles, g_ptr_array_unref);
        *best = is_better ? header : *best;
        margin = is_better ? 0 : margin;
    }
}

/* The table's last column holds the last time of day on any other line above a row. */
static void add_rows(LogTable *table, const Header *header, Row *row, GError **error)
{
    static GRegex *any_time;
    const guint width = header->titles->len;
    g_autoptr(GString) time = g_string_new(NULL);
    for (guint line = row->cursor.line + 1; !*error && row_next(row, error);
         line = row->cursor.line + 1) {
        const bool is_sample = line > header->body.line && !is_remark(row) &&
                               (has_kind(row, CELL_NUMBER) ||
                                (!is_aligned(header) && has_damaged_number(header, row)));
        if (is_sample && belongs(header, row)) {
            for (guint i = 0; i <= width; i++)
                column_add_cell(&table->columns[i], i < width ? cell_at(row, i) : time->str);
            g_array_append_val(table->lines, line);
        } else if (is_sample && !is_aligned(header)) {
            line_fail(error, line, "%u cells under %u headings; %s", row->cells->len, width,
                      row->cells->len < width ? "the row is cut off"
                                              : "a cell that holds the separator needs quotes");
        } else {
            g_autofree char *found =
                text_find(&any_time, "(?<![\\d:])(" TIME_PATTERN ")", row->line->str);
            if (found)
                g_string_assign(time, found);
            table->listings += is_aligned(header) && *cell_at(row, 0) &&
                               g_str_equal(cell_at(row, 0), header->titles->pdata[0]);
            table->other_lines += is_sample && !found;
            table->other_line = is_sample && !found ? line : table->other_line;
        }
    }
}

LogTable *headed_table(LineCursor start, char decimal_mark, GError **error)
{
    Header header = {0};
    for (const char *separator = SEPARATORS; *separator; separator++)
        find_header(start, *separator, &header);
    g_autoptr(GPtrArray) titles = header.titles;
    if (!titles)
        return NULL;
    g_ptr_array_add(titles, g_strdup("time"));
    g_ptr_array_add(titles, NULL);
    g_autoptr(LogTable) table = log_table_new((char **)titles->pdata);
    g_ptr_array_set_size(titles, (gint)titles->len - 2);
    table->is_csv = !strchr(" _", header.separator);
    g_auto(Row) row = row_at(is_aligned(&header) ? start : header.body, header.separator);
    add_rows(table, &header, &row, error);
    return !*error && table->lines->len > 0 &&
                   table_read_values(table, header.separator, decimal_mark, error)
               ? g_steal_pointer(&table)
               : NULL;
}
