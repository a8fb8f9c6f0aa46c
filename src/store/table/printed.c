#include "store/table/table.h"

#include <math.h>
#include <string.h>

enum { MOST_SHAPES = 64, FEWEST_LINES = 3, MOST_FORMS = 16 * 1024 };

/* A line that was taken apart. Lines that differ from it only in the digits of their values have
 * the same cells at the same places, and need no regular expression. */
typedef struct {
    char *text;
    PrintedRow row;
    GArray *shape; /* PrintedLine; NULL where it has no value but a time */
    bool has_time;
} LineForm;

typedef struct {
    LineCursor before;
    double time;          /* the last on any line so far, or NAN */
    const LineForm *form; /* or NULL */
} PrintedLine;

typedef struct {
    const GRegex *match;
    GPtrArray *shapes;  /* an array of PrintedLine for each */
    GHashTable *titled; /* those arrays, by their titles */
    GHashTable *forms;  /* LineForm, by their masked text */
} ShapeIndex;

static void form_free(gpointer data)
{
    LineForm *form = data;
    printed_row_clear(&form->row);
    g_free(form->text);
    g_free(form);
}

/* Keeps of a number's digits only whether the first is 0. Digits that end a word stay. */
static void mask_digits(const GString *text, GString *mask)
{
    g_string_assign(mask, text->str);
    bool in_word = false;
    for (size_t i = 0; i < text->len; i++) {
        const char c = text->str[i];
        if (!g_ascii_isdigit(c))
            in_word = g_ascii_isalpha(c) && c != 'T'; /* a T stands before a time of day */
        else if (!in_word && (c != '0' || (i > 0 && g_ascii_isdigit(text->str[i - 1]))))
            mask->str[i] = '1';
    }
}

/* `text` has the form's mask, and so its length. */
static bool has_form(const LineForm *form, const char *text)
{
    size_t at = 0;
    for (guint i = 0; i < form->row.starts->len; i++) {
        const size_t start = g_array_index(form->row.starts, guint, i);
        if (memcmp(text + at, form->text + at, start - at) != 0)
            return false;
        at = start + strlen(form->row.cells->pdata[i]);
    }
    return g_str_equal(text + at, form->text + at);
}

static bool has_groups(const GRegex *match)
{
    return match && g_regex_get_capture_count(match) > 0;
}

static PrintedRow row_of(const ShapeIndex *index, const char *text)
{
    return has_groups(index->match) ? printed_row_matched(index->match, text)
                                    : printed_row_of(text);
}

static LineForm *form_of(const ShapeIndex *index, const char *text)
{
    LineForm *form = g_new(LineForm, 1);
    *form = (LineForm){g_strdup(text), row_of(index, text), NULL,
                       strchr(text, ':') && !isnan(cell_find_time(text))};
    if (form->row.cells->len < 2U + (form->has_time && !has_groups(index->match)))
        return form;
    g_ptr_array_add(form->row.titles, NULL);
    char *titles = g_strjoinv("\n", (char **)form->row.titles->pdata);
    form->shape = g_hash_table_lookup(index->titled, titles);
    if (!form->shape)
        g_ptr_array_add(index->shapes,
                        form->shape = g_array_new(FALSE, FALSE, sizeof(PrintedLine)));
    g_hash_table_insert(index->titled, titles, form->shape);
    return form;
}

static void group_by_shape(const ShapeIndex *index, LineCursor cursor, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL), mask = g_string_new(NULL);
    for (PrintedLine line = {cursor, NAN, NULL}; line_next(&cursor, text, error);
         line.before = cursor) {
        if (index->match && !g_regex_match(index->match, text->str, 0, NULL))
            continue;
        mask_digits(text, mask);
        const LineForm *known = g_hash_table_lookup(index->forms, mask->str);
        LineForm *new = known &&has_form(known, text->str) ? NULL : form_of(index, text->str);
        const LineForm *form = new ? new : known;
        const bool is_kept =
            !known && !has_groups(index->match) && g_hash_table_size(index->forms) < MOST_FORMS;
        line.time = form->has_time ? cell_find_time(text->str) : line.time;
        line.form = !new || is_kept ? form : NULL;
        if (form->shape)
            g_array_append_val(form->shape, line);
        if (is_kept)
            g_hash_table_insert(index->forms, g_strdup(mask->str), new);
        else if (new)
            form_free(new);
    }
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

/* Writes the values of a line of this form over the form's own. */
static const PrintedRow *fill_form(const LineForm *form, const char *text)
{
    for (guint i = 0; i < form->row.starts->len; i++) {
        char *cell = form->row.cells->pdata[i];
        memmove(cell, text + g_array_index(form->row.starts, guint, i), strlen(cell));
    }
    return &form->row;
}

static LogTable *table_of(const ShapeIndex *index, const GArray *lines, char decimal_mark,
                          GError **error)
{
    g_autoptr(TableBuilder) builder = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        PrintedLine line = g_array_index(lines, PrintedLine, i);
        line_next(&line.before, text, NULL);
        g_auto(PrintedRow) own = line.form ? (PrintedRow){0} : row_of(index, text->str);
        const PrintedRow *row = line.form ? fill_form(line.form, text->str) : &own;
        if (!builder)
            builder = builder_new((const char *const *)row->titles->pdata, row->cells->len, 0,
                                  decimal_mark);
        if (!check_grouping(row, line.before.line, error) ||
            !builder_add(builder, (const char *const *)row->cells->pdata, line.before.line,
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

GPtrArray *printed_tables(LineCursor start, const GRegex *match, char decimal_mark, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) shapes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) titled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) forms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, form_free);
    const ShapeIndex index = {match, shapes, titled, forms};
    group_by_shape(&index, start, &cause);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)log_table_free);
    g_ptr_array_sort(shapes, most_lines_first);
    for (guint i = 0; !cause && i < MIN(shapes->len, MOST_SHAPES); i++) {
        const GArray *lines = shapes->pdata[i];
        LogTable *table =
            lines->len >= FEWEST_LINES ? table_of(&index, lines, decimal_mark, &cause) : NULL;
        if (table)
            g_ptr_array_add(tables, table);
    }
    if (!cause)
        return g_steal_pointer(&tables);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}
