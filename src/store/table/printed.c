#include "store/table/printed.h"

#include "store/table/builder.h"
#include "store/table/cell.h"
#include "store/table/printed_row.h"

#include <math.h>
#include <string.h>

enum { MOST_SHAPES = 64, FEWEST_LINES = 3 };

typedef struct {
    LineCursor before;
    double time; /* the last on any line so far, or NAN */
} PrintedLine;

/* An array of PrintedLine for each shape. */
static GPtrArray *group_by_shape(LineCursor cursor, GError **error)
{
    GPtrArray *shapes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (PrintedLine line = {cursor, NAN}; line_next(&cursor, text, error); line.before = cursor) {
        g_auto(PrintedRow) row = printed_row_of(text->str);
        const double time = strchr(text->str, ':') ? cell_find_time(text->str) : NAN;
        line.time = isnan(time) ? line.time : time;
        if (row.cells->len < 2U + !isnan(time))
            continue;
        g_ptr_array_add(row.titles, NULL);
        char *shape = g_strjoinv("\n", (char **)row.titles->pdata);
        GArray *lines = g_hash_table_lookup(known, shape);
        if (!lines)
            g_ptr_array_add(shapes, lines = g_array_new(FALSE, FALSE, sizeof(PrintedLine)));
        g_hash_table_insert(known, shape, lines);
        g_array_append_val(lines, line);
    }
    return shapes;
}

/* Nobody writes a size as "010 kB", so the number before it holds its thousands. */
static bool check_grouping(const PrintedRow *row, guint line, GError **error)
{
    for (guint i = 1; i + 1 < row->cells->len; i++) {
        const char *cell = row->cells->pdata[i];
        if (*cell == '0' && strspn(cell, G_CSET_DIGITS) == 3 && cell_read(cell).unit &&
            !*(const char *)row->titles->pdata[i])
            return line_fail(error, line,
                             "\"%.40s\" ends a number whose digits are grouped by spaces, which "
                             "also separate numbers; print it without them",
                             cell);
    }
    return true;
}

static LogTable *table_of(const GArray *lines, char decimal_mark, GError **error)
{
    g_autoptr(TableBuilder) builder = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        PrintedLine line = g_array_index(lines, PrintedLine, i);
        line_next(&line.before, text, NULL);
        g_auto(PrintedRow) row = printed_row_of(text->str);
        if (!check_grouping(&row, line.before.line, error))
            return NULL;
        if (!builder)
            builder = builder_new((const char *const *)row.titles->pdata, row.titles->len, 0,
                                  decimal_mark);
        if (!builder_add(builder, (const char *const *)row.cells->pdata, line.before.line,
                         line.time, error))
            return NULL;
    }
    return builder_finish(builder, error);
}

static int most_lines_first(gconstpointer a, gconstpointer b)
{
    const guint left = (*(GArray *const *)a)->len, right = (*(GArray *const *)b)->len;
    return (left < right) - (left > right);
}

GPtrArray *printed_tables(LineCursor start, char decimal_mark, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) shapes = group_by_shape(start, &cause);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)log_table_free);
    g_ptr_array_sort(shapes, most_lines_first);
    for (guint i = 0; !cause && i < MIN(shapes->len, MOST_SHAPES); i++) {
        const GArray *lines = shapes->pdata[i];
        LogTable *table = lines->len >= FEWEST_LINES ? table_of(lines, decimal_mark, &cause) : NULL;
        if (table)
            g_ptr_array_add(tables, table);
    }
    if (!cause)
        return g_steal_pointer(&tables);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}
