#include "store/csv/read.h"

#include "store/csv/column.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_GIB = 2, MOST_VALUES = 20 * MOST_ITERATIONS };
#define LARGEST_ITERATION 0x1p53

typedef struct {
    Layout layout;
    LogColumn columns[CSV_MOST_COLUMNS];
    size_t count;
    size_t needed;      /* cells in a whole row: up to the last column that has a heading */
    LogColumn *counter; /* NULL where the rows count the iterations */
    size_t rows;
    size_t values;
} Reader;

static bool is_measured(const LogColumn *column)
{
    return column->heading.role == ROLE_MEASURED || column->heading.role == ROLE_UNKNOWN;
}

static double value_at(const LogColumn *column, size_t row)
{
    return g_array_index(column->values, double, row);
}

static void add_columns(Reader *reader)
{
    for (char **title = reader->layout.headings; *title; title++) {
        LogColumn *column = &reader->columns[reader->count++];
        csv_column_init(column, *title);
        if (**title)
            reader->needed = reader->count;
        /* A "run" or "batch" that stays the same is a label or a size. */
        if (column->heading.role == ROLE_COUNTER && !reader->layout.varies[reader->count - 1])
            column->heading.role = ROLE_IGNORED;
        if (column->heading.role > (reader->counter ? reader->counter->heading.role : ROLE_IGNORED))
            reader->counter = column;
    }
}

static void reader_free(Reader *reader)
{
    for (size_t i = 0; i < reader->count; i++)
        csv_column_clear(&reader->columns[i]);
    csv_layout_clear(&reader->layout);
    g_free(reader);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

static bool is_comment(const CsvRow *row)
{
    const char *first = row->cells[0];
    return first[0] == '#' && (first[1] == ' ' || first[1] == '#' || first[1] == '\0');
}

static bool check_not_summary(const CsvRow *row, GError **error)
{
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "average",
                                         "avg",   "mean",   "median",      "min", "max"};
    const char *first = row->cells[0];
    for (size_t i = 0; g_ascii_isalpha(*first) && i < G_N_ELEMENTS(labels); i++) {
        const size_t length = strcspn(first, ":");
        if (strlen(labels[i]) == length && g_ascii_strncasecmp(first, labels[i], length) == 0)
            return csv_fail(error, row->line,
                            "\"%.40s\" is a summary, not a sample; remove that row", first);
    }
    return true;
}

static bool check_width(const Reader *reader, const CsvRow *row, GError **error)
{
    size_t count = row->count;
    while (count > reader->needed && !*row->cells[count - 1])
        count--;
    if (count < reader->needed)
        return csv_fail(error, row->line, "the row \"%.40s\" is cut off after %zu of %zu cells",
                        row->cells[0], count, reader->needed);
    return count <= reader->count ||
           csv_fail(error, row->line,
                    "%zu cells under %zu headings; a cell that holds the separator needs quotes",
                    count, reader->count);
}

static bool check_iteration(const Reader *reader, const CsvRow *row, GError **error)
{
    const double now = value_at(reader->counter, reader->rows);
    const double before = reader->rows > 0 ? value_at(reader->counter, reader->rows - 1) : -1;
    if (!(now >= 0 && now <= LARGEST_ITERATION))
        return csv_fail(error, row->line,
                        "\"%.40s\" in column \"%.40s\" is not a number from 0 to 2^53",
                        row->cells[reader->counter - reader->columns], reader->counter->title);
    return now > before ||
           csv_fail(
               error, row->line,
               "iteration %.15g follows %.15g, but column \"%.40s\" must rise from row to row; "
               "sort the rows, or give each run a file of its own",
               now, before, reader->counter->title);
}

/* A number that has lost a digit is a tenth of what it was, and would pass for a release. */
static bool check_ending(const Reader *reader, const CsvRow *row, GError **error)
{
    if (row->count > reader->count || reader->rows == 0)
        return true;
    const LogColumn *last = &reader->columns[row->count - 1];
    if (!is_measured(last))
        return true;
    const double before = value_at(last, reader->rows - 1);
    if (before >= 10 && value_at(last, reader->rows) < before / 5)
        return csv_fail(error, row->line,
                        "the file seems cut off within \"%.40s\"; remove that row, or if it is "
                        "whole, end its line",
                        row->cells[row->count - 1]);
    return true;
}

static bool add_row(const CsvRow *row, void *context, GError **error)
{
    Reader *reader = context;
    if (row->line <= reader->layout.header_line || is_comment(row))
        return true;
    /* Iteration 0 has a row too. */
    if (reader->rows > MOST_ITERATIONS || reader->values > MOST_VALUES)
        return csv_fail(error, row->line,
                        "beyond the limit of %d million rows or %d million values",
                        MOST_ITERATIONS / 1000000, MOST_VALUES / 1000000);
    if (!check_not_summary(row, error) || !check_width(reader, row, error))
        return false;
    for (size_t i = 0; i < reader->needed; i++) {
        LogColumn *column = &reader->columns[i];
        if (!is_measured(column) && column != reader->counter)
            continue;
        if (!csv_column_add(column, row->cells[i], row->line, &reader->layout, error))
            return false;
        reader->values++;
    }
    const bool sound = (!reader->counter || check_iteration(reader, row, error)) &&
                       (!row->unended || check_ending(reader, row, error));
    reader->rows++;
    return sound;
}

/* Whether it runs 0, 1, 2... or 10, 20, 30..., whatever language its heading is in. */
static bool counts_rows(const LogColumn *column)
{
    const size_t rows = column->values->len;
    if (column->heading.role != ROLE_UNKNOWN || column->heading.unit != UNIT_UNKNOWN ||
        column->size || column->fractions || rows < 3 || column->numbers < rows)
        return false;
    const double start = value_at(column, 0), step = value_at(column, 1) - start;
    for (size_t row = 2; row < rows; row++)
        if (value_at(column, row) != start + step * (double)row)
            return false;
    return step > 0 && (start == 0 || start == 1 || start == step) &&
           value_at(column, rows - 1) <= LARGEST_ITERATION;
}

static void adopt_first_column_as_counter(Reader *reader)
{
    if (reader->counter || !counts_rows(&reader->columns[0]))
        return;
    for (size_t i = 1; i < reader->count; i++)
        if (csv_column_is_numeric(&reader->columns[i]))
            reader->counter = &reader->columns[0];
}

static void fill_iterations(const Reader *reader, GArray *iterations)
{
    g_array_set_size(iterations, (guint)reader->rows);
    for (size_t row = 0; row < reader->rows; row++)
        g_array_index(iterations, double, row) =
            reader->counter ? value_at(reader->counter, row) : (double)row;
}

static Samples *make_table(Reader *reader, LogNotes *notes, GError **error)
{
    g_autoptr(Samples) samples = samples_new();
    g_autoptr(GString) left_out = g_string_new(NULL);
    adopt_first_column_as_counter(reader);
    fill_iterations(reader, samples->iterations);
    for (LogColumn *column = reader->columns; column < reader->columns + reader->count; column++) {
        if (column == reader->counter || !*column->title)
            continue;
        if (!csv_column_check(column, error))
            return NULL;
        if (csv_column_is_numeric(column) && !csv_column_move(column, samples, error))
            return NULL;
        if (!csv_column_is_numeric(column) && !metric_info(column->title))
            g_string_append_printf(left_out, "%s\"%.40s\"", left_out->len ? ", " : "",
                                   column->title);
    }
    notes->counter = reader->counter ? g_strdup(reader->counter->title) : NULL;
    notes->left_out = left_out->len ? g_strdup(left_out->str) : NULL;
    return g_steal_pointer(&samples);
}

static Samples *read_table(FILE *file, LogNotes *notes, GError **error)
{
    g_autoptr(Reader) reader = g_new0(Reader, 1);
    if (!csv_find_layout(file, &reader->layout, error))
        return NULL;
    add_columns(reader);
    if (!csv_each_row(file, reader->layout.separator, add_row, reader, error))
        return NULL;
    return make_table(reader, notes, error);
}

static FILE *open_log(const char *path, GError **error)
{
    struct stat info;
    FILE *file = NULL;
    const bool found = stat(path, &info) == 0;
    if (found && !S_ISREG(info.st_mode))
        fail(error, STATUS_BAD_INPUT, "not a regular file");
    else if (found && info.st_size > (off_t)MOST_GIB << 30)
        fail(error, STATUS_BAD_INPUT, "larger than the limit of %d GiB", MOST_GIB);
    else if (!found || !(file = fopen(path, "re")))
        fail(error, STATUS_BAD_INPUT, "%s", g_strerror(errno));
    return file;
}

static Samples *read_path(const char *path, LogNotes *notes, GError **error)
{
    FILE *file = open_log(path, error);
    Samples *samples = file ? read_table(file, notes, error) : NULL;
    if (file)
        fclose(file);
    if (!samples)
        g_prefix_error(error, "%s: ", path);
    return samples;
}

Samples *csv_read_samples(const char *path, GError **error)
{
    g_auto(LogNotes) notes = {0};
    return read_path(path, &notes, error);
}

Samples *csv_read_log(const char *path, LogNotes *notes, GError **error)
{
    g_autoptr(Samples) samples = read_path(path, notes, error);
    if (!samples || samples->columns->len > 0)
        return g_steal_pointer(&samples);
    if (samples->iterations->len == 0)
        fail(error, STATUS_BAD_INPUT, "%s: no rows below the header", path);
    else
        fail(error, STATUS_BAD_INPUT, "%s: no column holds numbers that could show a leak%s%s",
             path, notes->left_out ? "; left out: " : "", notes->left_out ? notes->left_out : "");
    return NULL;
}

void log_notes_clear(LogNotes *notes)
{
    g_clear_pointer(&notes->counter, g_free);
    g_clear_pointer(&notes->left_out, g_free);
}
