#include "store/table/table.h"

#include "util/util.h"

#include <math.h>
#include <string.h>

/* A header is looked for in so many lines, and tried on so many below it. */
enum { LINES_SEARCHED = 1000, LINES_TRIED = 40 };

typedef struct {
    char separator;
    GPtrArray *titles;
    LineCursor body;
    size_t name_column; /* of a list of processes; otherwise MOST_CELLS */
    /* The shape of its first row. */
    CellKind kinds[MOST_CELLS];
    bool can_leak[MOST_CELLS];
    guint merit;
} TableLayout;

static void layout_clear(TableLayout *layout)
{
    g_clear_pointer(&layout->titles, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableLayout, layout_clear)

/* Other output may stand between aligned rows. In a CSV, a line of another shape is damage. */
static bool is_aligned(const TableLayout *layout)
{
    return !strchr("\t;,", layout->separator);
}

static CellKind kind_at(const CellRow *row, size_t i)
{
    return cell_read(row->cells[i]).kind;
}

static bool has_kind(const CellRow *row, CellKind kind)
{
    for (size_t i = 0; i < row->count; i++)
        if (kind_at(row, i) == kind)
            return true;
    return false;
}

static bool is_remark(const CellRow *row)
{
    static GRegex *remark;
    if (g_ascii_isdigit(*row->cells[0]))
        return false;
    g_autoptr(GMatchInfo) match = text_match(
        &remark, "^(#([ #]|$)|(?i)((grand )?totals?|sum|average|avg|mean|median|min|max):?$)",
        row->cells[row->count > 1 && !*row->cells[0]]);
    return g_match_info_matches(match);
}

static bool may_be_sample(const CellRow *row)
{
    return has_kind(row, CELL_NUMBER) && !is_remark(row);
}

/* A row of a CSV file whose memory is text with digits, such as "about 5", is a damaged sample. */
static bool is_damaged_sample(const TableLayout *layout, const CellRow *row)
{
    for (size_t i = 0; !is_aligned(layout) && i < MIN(row->count, layout->titles->len); i++)
        if (layout->can_leak[i] && strpbrk(row->cells[i], G_CSET_DIGITS) &&
            !g_str_has_prefix(layout->titles->pdata[i], row->cells[i]))
            return !is_remark(row);
    return false;
}

/* A process's name may have spaces. Joins the cells that it makes too many. */
static void join_name(const TableLayout *layout, CellRow *row)
{
    const size_t width = layout->titles->len, name = layout->name_column;
    if (name + 1 >= width || row->count <= width)
        return;
    const size_t surplus = row->count - width;
    for (size_t i = 1; i <= surplus; i++)
        row->text->str[row->cells[name + i] - row->text->str - 1] = ' ';
    memmove(&row->cells[name + 1], &row->cells[name + 1 + surplus],
            (width - name - 1) * sizeof *row->cells);
    row->count = width;
}

static bool next_row(const TableLayout *layout, LineCursor *cursor, CellRow *row, GError **error)
{
    const bool found = cell_row_next(cursor, layout->separator, row, error);
    if (found)
        join_name(layout, row);
    return found;
}

/* Empty cells at the end of a row mean nothing, and a last column of text may have spaces. */
static bool has_width(const TableLayout *layout, const CellRow *row)
{
    const size_t width = layout->titles->len;
    size_t count = row->count;
    while (count > width && !*row->cells[count - 1])
        count--;
    return count == width || (count > width && layout->separator == SEPARATOR_SPACE &&
                              kind_at(row, width - 1) == CELL_TEXT);
}

/* One cell in five may differ from the first row's, or half between bars, but none that can leak. A
 * time may be text in other rows, as "59:59" is before "01:00:00", and a note may be left empty. */
static bool has_shape(const TableLayout *layout, const CellRow *row)
{
    size_t differences = 0;
    for (size_t i = 0; is_aligned(layout) && i < layout->titles->len; i++) {
        const CellKind kind = kind_at(row, i), first = layout->kinds[i];
        if ((kind == CELL_TEXT) == (first == CELL_TEXT) || kind == CELL_TIME || first == CELL_TIME)
            continue;
        differences += layout->can_leak[i] ? MOST_CELLS : kind != CELL_EMPTY && first != CELL_EMPTY;
    }
    return differences <= layout->titles->len / (layout->separator == '|' ? 2 : 5);
}

/* In place of a time, the header may have the time at which it was printed. */
static TableLayout layout_under(const CellRow *header, char separator, LineCursor body)
{
    TableLayout layout = {separator, g_ptr_array_new_with_free_func(g_free), body,
                          .name_column = MOST_CELLS};
    const bool commented = separator == SEPARATOR_SPACE && g_str_equal(header->cells[0], "#");
    size_t count = header->count;
    while (count > 0 && !*header->cells[count - 1])
        count--;
    for (size_t i = commented; i < count; i++)
        g_ptr_array_add(layout.titles,
                        g_strdup(kind_at(header, i) == CELL_TIME ? "time" : header->cells[i]));
    guint name;
    if (separator == SEPARATOR_SPACE &&
        g_ptr_array_find_with_equal_func(layout.titles, "COMMAND", g_str_equal, &name))
        layout.name_column = name;
    return layout;
}

/* A row such as "-,kB,MB" extends the titles. Returns whether this is one. */
static bool add_units(TableLayout *layout, const CellRow *row)
{
    bool any = false;
    for (size_t i = 0; has_width(layout, row) && i < layout->titles->len; i++) {
        g_autofree char *bare = g_strdelimit(g_strdup(row->cells[i]), "()[]", ' ');
        g_autofree char *title = g_strdup(layout->titles->pdata[i]);
        if (!cell_unit(g_strstrip(bare)) || !*title || g_str_equal(title, bare))
            continue;
        any = true;
        g_free(layout->titles->pdata[i]);
        layout->titles->pdata[i] = heading_read(title).unit
                                       ? g_steal_pointer(&title)
                                       : g_strdup_printf("%s (%s)", title, bare);
    }
    return any;
}

/* As "round 3 rss 500" does, under a line that is only a title. Under the capitals of a list of
 * processes, a user or a state may be a known word by chance. */
static bool names_own_numbers(const TableLayout *layout, const CellRow *row)
{
    for (size_t i = 0; i < layout->titles->len && i + 1 < row->count; i++) {
        const char *title = layout->titles->pdata[i];
        if (strpbrk(title, G_CSET_a_2_z) && heading_read(title).role != COLUMN_NAME &&
            kind_at(row, i) == CELL_TEXT && kind_at(row, i + 1) == CELL_NUMBER &&
            heading_read(row->cells[i]).role > COLUMN_UNKNOWN)
            return true;
    }
    return false;
}

/* Takes the row's shape, and returns the titles' merit: how many are known and have a number below
 * them, plus 1. It is 0 where they are no titles of this row. */
static guint adopt_shape(TableLayout *layout, const CellRow *row)
{
    const bool spaced = layout->separator == SEPARATOR_SPACE;
    const char *last = layout->titles->pdata[layout->titles->len - 1];
    if (spaced && row->count == layout->titles->len + 1 && heading_read(last).role != COLUMN_NAME &&
        kind_at(row, row->count - 1) == CELL_NUMBER && kind_at(row, 1) == CELL_NUMBER)
        g_ptr_array_insert(layout->titles, 0, g_strdup("")); /* for the rows' labels */
    if (!has_width(layout, row) || (spaced && names_own_numbers(layout, row)))
        return 0;
    guint merit = 1, texts = 0;
    for (size_t i = 0; i < layout->titles->len; i++) {
        const ColumnRole role = heading_read(layout->titles->pdata[i]).role;
        layout->kinds[i] = kind_at(row, i);
        const bool is_text = layout->kinds[i] == CELL_TEXT;
        layout->can_leak[i] = column_role_can_leak(role);
        texts += is_text;
        merit += !is_text && (layout->can_leak[i] || role == COLUMN_ITERATION);
    }
    return texts < layout->titles->len && !(spaced && merit == 1 && texts > 0) ? merit : 0;
}

/* Sets the merit. Returns whether the next line holds units, and so is no header itself. */
static bool try_layout(TableLayout *layout)
{
    g_auto(CellRow) row = {0};
    LineCursor cursor = layout->body;
    bool has_units = false;
    for (int i = 0; i < LINES_TRIED && next_row(layout, &cursor, &row, NULL); i++) {
        if (!may_be_sample(&row))
            has_units |= i == 0 && add_units(layout, &row);
        else if (layout->merit > 0)
            layout->merit += has_width(layout, &row) && has_shape(layout, &row);
        else if ((layout->merit = adopt_shape(layout, &row) * LINES_TRIED) == 0)
            break;
    }
    return has_units;
}

/* Of equal headers, the nearest to the rows counts. One below other rows needs to be far better,
 * since it may only repeat the first. */
static bool is_better(const TableLayout *layout, const TableLayout *best, bool rows_between)
{
    if (best->separator != layout->separator)
        return layout->merit > best->merit;
    return layout->merit >= best->merit + (rows_between ? LINES_TRIED / 2 : 0);
}

/* Neither a ruled line, a label such as "Name:", "0.000,190" nor "4GiB / 8GiB" is one. */
static bool may_be_header(const CellRow *row, char separator)
{
    const char *line = row->line->str;
    return line[strspn(line, G_CSET_DIGITS "., \n")] && has_kind(row, CELL_TEXT) &&
           !has_kind(row, CELL_NUMBER) && !strstr(row->line->str, "---") &&
           !strstr(row->line->str, "-|") && !g_str_has_suffix(row->cells[0], ":") &&
           !strstr(row->line->str, "iB / ") && !(separator == ',' && has_kind(row, CELL_TIME)) &&
           row->count >= (separator == SEPARATOR_GAP ? 1U : 2U);
}

static void try_separator(LineCursor cursor, char separator, TableLayout *best)
{
    g_auto(CellRow) row = {0};
    bool is_units = false, rows_between = false;
    for (int i = 0; i < LINES_SEARCHED && cell_row_next(&cursor, separator, &row, NULL); i++) {
        rows_between |= has_kind(&row, CELL_NUMBER);
        const bool is_header = !is_units && may_be_header(&row, separator);
        is_units = false;
        if (!is_header)
            continue;
        g_auto(TableLayout) layout = layout_under(&row, separator, cursor);
        is_units = layout.titles->len > 0 && try_layout(&layout);
        if (layout.merit > 0 && is_better(&layout, best, rows_between)) {
            layout_clear(best);
            *best = layout;
            layout.titles = NULL;
            rows_between = false;
        }
    }
}

static bool refuse_width(const TableLayout *layout, const CellRow *row, guint line, GError **error)
{
    if (row->count < layout->titles->len)
        return line_fail(error, line, "the row \"%.40s\" is cut off after %zu of %u cells",
                         row->cells[0], row->count, layout->titles->len);
    return line_fail(error, line,
                     "%zu cells under %u headings; a cell that holds the separator needs quotes",
                     row->count, layout->titles->len);
}

static LogTable *read_rows(const TableLayout *layout, LineCursor cursor, char decimal_mark,
                           GError **error)
{
    g_autoptr(TableBuilder) builder =
        builder_new((const char *const *)layout->titles->pdata, layout->titles->len,
                    layout->separator, decimal_mark);
    g_auto(CellRow) row = {0};
    g_autoptr(GError) cause = NULL;
    guint64 skipped = 0;
    guint example = 0, headers = 0;
    double time = NAN;
    for (guint line;
         !cause && (line = cursor.line + 1) && next_row(layout, &cursor, &row, &cause);) {
        const bool is_sample = cursor.line > layout->body.line &&
                               (may_be_sample(&row) || is_damaged_sample(layout, &row));
        if (is_sample && has_width(layout, &row) && has_shape(layout, &row)) {
            builder_add(builder, row.cells, line, time, &cause);
        } else if (is_sample && !is_aligned(layout)) {
            refuse_width(layout, &row, line, &cause);
        } else {
            const double found = cell_find_time(row.line->str);
            headers += row.count > 0 && g_str_equal(row.cells[0], layout->titles->pdata[0]) &&
                       *row.cells[0];
            time = isnan(found) ? time : found;
            skipped += is_sample && isnan(found);
            example = is_sample && isnan(found) ? line : example;
        }
    }
    LogTable *table = cause ? NULL : builder_finish(builder, &cause);
    if (!table) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    table->listings = is_aligned(layout) ? headers : 0;
    table->skipped_lines = skipped;
    table->skipped_example = example;
    return table;
}

LogTable *headed_find(LineCursor start, char decimal_mark, GError **error)
{
    /* Commas come late, since they also turn up inside numbers and headings. */
    static const char separators[] = {'\t', ';', '|', ',', SEPARATOR_SPACE, SEPARATOR_GAP};
    g_auto(TableLayout) best = {0};
    for (size_t i = 0; i < sizeof separators; i++)
        try_separator(start, separators[i], &best);
    if (!best.titles)
        return NULL;
    return read_rows(&best, is_aligned(&best) ? start : best.body, decimal_mark, error);
}
