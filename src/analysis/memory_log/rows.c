#include "analysis/memory_log/series.h"

#include <math.h>

/* So many times smoother are the curves of things that take turns than their mixed one. */
enum { SMOOTHER_APART = 8 };

guint row_at(const GArray *rows, guint i)
{
    return g_array_index(rows, guint, i);
}

double step_to(const LogColumn *column, const GArray *rows, guint i, guint stride)
{
    return log_value(column, row_at(rows, i)) - log_value(column, row_at(rows, i - stride));
}

Steps steps_of(const LogColumn *column, const GArray *rows, guint stride)
{
    const double mean = fabs(step_to(column, rows, rows->len - 1, rows->len - 1)) / rows->len;
    Steps steps = {0};
    for (guint i = stride; i < rows->len; i++) {
        const double step = step_to(column, rows, i, stride);
        steps.up += step > 0;
        steps.down += step < 0;
        steps.level += step == 0;
        steps.small += step == 0 || fabs(step) <= mean / 4;
        steps.distance += fmax(fabs(step), 0);
    }
    return steps;
}

bool is_axis(const LogColumn *column)
{
    return column->role >= COLUMN_TIME && column->role <= COLUMN_ITERATION;
}

Steps axis_steps(const LogColumn *column, const GArray *rows)
{
    return is_axis(column) ? steps_of(column, rows, 1) : (Steps){0};
}

/* Splits each set of rows by the column's values, or without a column into `turns` by position.
 * Values are compared by their bits, so that empty cells are equal. */
static GPtrArray *split(const GPtrArray *sets, const LogColumn *column, guint turns)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint k = 0; k < sets->len; k++) {
        g_autoptr(GHashTable) known =
            column ? g_hash_table_new(g_double_hash, g_int64_equal) : g_hash_table_new(NULL, NULL);
        const GArray *rows = sets->pdata[k];
        for (guint i = 0; i < rows->len; i++) {
            gpointer key = column ? &g_array_index(column->values, double, row_at(rows, i))
                                  : GUINT_TO_POINTER(i % turns);
            GArray *part = g_hash_table_lookup(known, key);
            if (!part) {
                g_ptr_array_add(parts, part = g_array_new(FALSE, FALSE, sizeof(guint)));
                g_hash_table_insert(known, key, part);
            }
            g_array_append_val(part, g_array_index(rows, guint, i));
        }
    }
    return parts;
}

/* How many rows come at nearly the same time or iteration as the one before, by the finest axis.
 * It is NAN without an axis. A counter that only cycles through a few values is none. */
static double count_simultaneous(const LogTable *table, const GArray *rows)
{
    double least = NAN;
    for (const LogColumn *axis = table->columns; axis->title; axis++) {
        const Steps steps = axis_steps(axis, rows);
        if (is_axis(axis) && !(axis->role == COLUMN_COUNTER && (steps.down > 1 || !steps.up)))
            least = fmin(least, steps.small);
    }
    return least;
}

/* Text takes turns if it changes in every second row. A number may be any measurement, so it also
 * has to be whole, and to be followed by the same value as the last time. */
static bool takes_turns(const LogColumn *column)
{
    g_autoptr(GHashTable) next = g_hash_table_new(g_double_hash, g_int64_equal);
    const double *values = (const double *)column->values->data;
    guint turns = 0;
    for (guint row = 1; row < column->values->len && values[row] == floor(values[row]); row++) {
        const double *expected = g_hash_table_lookup(next, &values[row - 1]);
        turns += values[row] != values[row - 1] &&
                 (column->kind == CELL_TEXT || (expected && *expected == values[row]));
        g_hash_table_insert(next, (gpointer)&values[row - 1], (gpointer)&values[row]);
    }
    return 2 * turns >= column->values->len;
}

static double all_simultaneous(const LogTable *table, const GPtrArray *sets)
{
    double count = 0;
    for (guint i = 0; i < sets->len; i++)
        count += count_simultaneous(table, sets->pdata[i]);
    return count;
}

/* A column names things where its heading says so, where it tells apart rows of the same moment,
 * or where its values take turns and no other column names any. */
static bool names_things(const LogTable *table, const LogColumn *column, const GPtrArray *old,
                         const GPtrArray *new)
{
    const guint rows = table->lines->len;
    const bool is_text = column->kind == CELL_TEXT;
    if (column->role == COLUMN_PID || new->len > rows / (is_text ? 2 : FEWEST_ROWS))
        return column->role == COLUMN_PID;
    if (column->role == COLUMN_NAME)
        return is_text || new->len <= rows / new->len || takes_turns(column);
    const double before = all_simultaneous(table, old);
    if (before * FEWEST_ROWS >= rows)
        return (is_text || takes_turns(column)) && 2 * all_simultaneous(table, new) < before;
    return old->len == 1 && column->role != COLUMN_COUNTER && takes_turns(column) &&
           !log_table_count(table, COLUMN_PID, COLUMN_PID);
}

/* Process ids come first, then names, then any other column that is not the only one to fit. */
static GPtrArray *split_by_columns(const LogTable *table, GPtrArray *sets)
{
    static const ColumnRole order[] = {COLUMN_PID, COLUMN_NAME, COLUMN_ITERATION};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        for (LogColumn *column = table->columns; column->title; column++) {
            const bool may_name =
                (column->kind == CELL_TEXT && column->role != COLUMN_NO_SIZE) ||
                column->role >= COLUMN_PID || column->role == COLUMN_COUNTER ||
                ((column->role == COLUMN_UNKNOWN || g_str_equal(column->name, "device")) &&
                 log_table_count(table, COLUMN_UNKNOWN, COLUMN_MEMORY) > 1);
            g_autoptr(GPtrArray) parts = may_name && MAX(column->role, COLUMN_ITERATION) == order[i]
                                             ? split(sets, column, 0)
                                             : NULL;
            if (parts && parts->len > sets->len && names_things(table, column, sets, parts)) {
                column->use = USE_SPLIT;
                g_ptr_array_unref(sets);
                sets = g_steal_pointer(&parts);
            }
        }
    return sets;
}

/* Rows of several things make a column fall at each moment, or come back to its level every few
 * rows. One thing may do so too, so such rows are never split on that evidence. */
bool may_take_turns(LogTable *table, const LogColumn *column, const GArray *rows)
{
    double shared = count_simultaneous(table, rows);
    /* Without an axis, each listing is a moment. Free memory is the machine's, not a listed
     * thing's. */
    if (isnan(shared) && table->listings >= FEWEST_ROWS && !column_role_is_free(column->role))
        shared = fmax((double)rows->len - table->listings, 0);
    const bool shares_moments = shared * FEWEST_ROWS >= rows->len;
    const Steps whole = steps_of(column, rows, 1);
    for (guint turns = 2;
         (shares_moments || isnan(shared)) && turns <= MIN(MOST_TURNS, rows->len / FEWEST_ROWS);
         turns++)
        if (SMOOTHER_APART * steps_of(column, rows, turns).distance < whole.distance)
            return (table->turns = turns);
    return shares_moments && FEWEST_ROWS * whole.down >= rows->len - shared;
}

GPtrArray *rows_by_thing(const LogTable *table, const LogOptions *options)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint row = 0; row < table->lines->len; row++)
        g_array_append_val(all, row);
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(named, all);
    if (options->turns != 1)
        named = split_by_columns(table, named);
    return split(named, NULL, (guint)MAX(options->turns, 1));
}
