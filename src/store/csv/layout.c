#include "store/csv/layout.h"

#include "store/csv/heading.h"

#include <math.h>
#include <string.h>

enum { ROWS_SEARCHED = 200 };

typedef struct {
    char **cells;
    size_t count;
    size_t line;
    size_t filled;
    size_t numbers;
    size_t sizes; /* cells that are nothing but a unit of size */
} TextLine;

static void line_clear(gpointer line)
{
    g_strfreev(((TextLine *)line)->cells);
}

static bool is_size_unit(const char *text)
{
    g_autofree char *bare = g_strdelimit(g_strdup(text), "()[]", ' ');
    return csv_size_unit(g_strstrip(bare)) != NULL;
}

static bool keep_line(const CsvRow *row, void *context, G_GNUC_UNUSED GError **error)
{
    GArray *lines = context;
    TextLine line = {
        .cells = g_new0(char *, row->count + 1), .count = row->count, .line = row->line};
    for (size_t i = 0; i < row->count; i++) {
        const CellKind kind = csv_cell(row->cells[i]).kind;
        line.cells[i] = g_strdup(row->cells[i]);
        line.filled += kind != CELL_EMPTY;
        line.numbers += kind != CELL_EMPTY && kind != CELL_TEXT;
        line.sizes += is_size_unit(row->cells[i]);
    }
    g_array_append_val(lines, line);
    return lines->len < ROWS_SEARCHED;
}

static ColumnRole role_of(const char *text)
{
    Heading heading = csv_heading(text);
    csv_heading_clear(&heading);
    return heading.role;
}

static bool names_size(const char *text)
{
    Heading heading = csv_heading(text);
    csv_heading_clear(&heading);
    return heading.size != NULL;
}

static Cell cell_at(const TextLine *line, size_t column)
{
    return csv_cell(column < line->count ? line->cells[column] : "");
}

/* A row that names an iteration or a resource beats one that is merely wide. */
static size_t merit(const TextLine *header, const TextLine *data)
{
    size_t known = 0;
    for (size_t i = 0; i < header->count; i++) {
        const ColumnRole role = role_of(header->cells[i]);
        known += role == ROLE_ITERATION || role == ROLE_MEASURED;
    }
    return known * CSV_MOST_COLUMNS + MIN(header->filled, data->count);
}

static bool holds_units_of(const TextLine *line, const TextLine *above)
{
    return !line->numbers && !above->numbers && line->sizes > 0 && above->sizes == 0 &&
           above->filled >= line->filled && above->count == line->count;
}

/* The header for the row `data`, among the rows of text right above it: the nearest that is wide
 * enough, which passes over comments and units. */
static const TextLine *header_above(const TextLine *first, const TextLine *data)
{
    const TextLine *nearest = NULL;
    for (const TextLine *line = data; line > first && !line[-1].numbers;) {
        line--;
        if (!line->filled || (line > first && holds_units_of(line, line - 1)))
            continue;
        if (line->count >= data->filled)
            return line;
        nearest = nearest ? nearest : line;
    }
    return nearest;
}

/* Titles and export details may stand above the header, and may hold numbers themselves. */
static const TextLine *find_header(const TextLine *first, const TextLine *end)
{
    if (end - first == 1)
        return first->numbers || role_of(first->cells[0]) != ROLE_ITERATION ? NULL : first;
    const TextLine *best = NULL;
    size_t best_merit = 0;
    for (const TextLine *data = first; data < end; data++) {
        const TextLine *header = data->numbers ? header_above(first, data) : NULL;
        const size_t its_merit = header ? merit(header, data) : 0;
        if (its_merit > best_merit) {
            best = header;
            best_merit = its_merit;
        }
    }
    return best;
}

static char find_decimal_mark(const TextLine *header, const TextLine *end)
{
    for (size_t i = 0; i < header->count; i++) {
        if (role_of(header->cells[i]) == ROLE_IGNORED)
            continue;
        for (const TextLine *line = header + 1; line < end; line++) {
            const Cell cell = cell_at(line, i);
            if (cell.kind == CELL_NUMBER && cell.mark)
                return cell.mark;
        }
    }
    return 0;
}

static bool varies(const TextLine *header, const TextLine *end, size_t column)
{
    double before = NAN;
    for (const TextLine *line = header + 1; line < end; line++) {
        const Cell cell = cell_at(line, column);
        if (!line->numbers || cell.kind == CELL_EMPTY)
            continue;
        if (cell.kind == CELL_TEXT || !isnan(before))
            return cell.kind != CELL_TEXT && cell.value != before;
        before = cell.value;
    }
    return true;
}

static void describe(Layout *layout, const TextLine *header, const TextLine *end)
{
    const TextLine *units =
        header + 1 < end && holds_units_of(header + 1, header) ? header + 1 : NULL;
    layout->header_line = units ? units->line : header->line;
    layout->decimal = find_decimal_mark(header, end);
    layout->headings = g_strdupv(header->cells);
    for (size_t i = 0; i < header->count; i++)
        layout->varies[i] = varies(header, end, i);
    for (size_t i = 0; units && i < units->count; i++) {
        if (!is_size_unit(units->cells[i]) || names_size(header->cells[i]))
            continue;
        g_free(layout->headings[i]);
        layout->headings[i] = g_strdup_printf("%s (%s)", header->cells[i], units->cells[i]);
    }
}

/* Leaves the layout without headings where the separator gives no header of `least` columns. */
static void try_separator(FILE *file, char separator, size_t least, Layout *layout, GError **error)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(TextLine));
    g_array_set_clear_func(lines, line_clear);
    csv_each_row(file, separator, keep_line, lines, error);
    if (lines->len == 0)
        return;
    const TextLine *first = &g_array_index(lines, TextLine, 0), *end = first + lines->len;
    const TextLine *header = find_header(first, end);
    layout->separator = separator;
    if (header && header->count >= least)
        describe(layout, header, end);
}

static bool explain_no_header(FILE *file, const GError *cause, GError **error)
{
    char start[1024];
    rewind(file);
    const size_t size = fread(start, 1, sizeof start, file);
    if (size == 0)
        return fail(error, STATUS_BAD_INPUT, "the file is empty");
    if (memchr(start, '\0', size))
        return fail(error, STATUS_BAD_INPUT,
                    "this is a binary or UTF-16 file; save the log as CSV in UTF-8");
    if (cause)
        return fail(error, STATUS_BAD_INPUT, "%s", cause->message);
    return fail(error, STATUS_BAD_INPUT,
                "found no header with rows of numbers below it; expected a line such as "
                "\"iteration,heap\", with commas, semicolons or tabs between the columns");
}

bool csv_find_layout(FILE *file, Layout *layout, GError **error)
{
    /* Commas come last, since they also turn up inside numbers and headings. */
    g_autoptr(GError) cause = NULL;
    try_separator(file, '\t', 2, layout, NULL);
    if (!layout->headings)
        try_separator(file, ';', 2, layout, NULL);
    if (!layout->headings)
        try_separator(file, ',', 1, layout, &cause);
    return layout->headings || explain_no_header(file, cause, error);
}

void csv_layout_clear(Layout *layout)
{
    g_clear_pointer(&layout->headings, g_strfreev);
}
