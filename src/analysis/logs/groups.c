#include "analysis/logs/logs.h"

#include <math.h>
#include <string.h>

enum { LONGEST_PERIOD = 16, SHORTEST_TOOTH = 4, SMOOTHER_APART = 8 };

static void group_clear(gpointer group)
{
    g_array_unref(((RowGroup *)group)->rows);
}

static GArray *groups_new(void)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(RowGroup));
    g_array_set_clear_func(groups, group_clear);
    return groups;
}

static GArray *add_group(GArray *groups, RowGroup group)
{
    group.rows = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(groups, group);
    return group.rows;
}

static const GArray *rows_of(const GArray *groups, guint index)
{
    return g_array_index(groups, RowGroup, index).rows;
}

static const double *value_at(const LogColumn *column, const GArray *rows, guint i)
{
    return &g_array_index(column->values, double, g_array_index(rows, guint, i));
}

/* Values are compared by their bits, so that empty cells are equal. */
static GArray *split(const GArray *old, const LogColumn *column)
{
    GArray *groups = groups_new();
    for (guint g = 0; g < old->len; g++) {
        g_autoptr(GHashTable) known = g_hash_table_new(g_double_hash, g_int64_equal);
        const GArray *rows = rows_of(old, g);
        for (guint i = 0; i < rows->len; i++) {
            gpointer value = (gpointer)value_at(column, rows, i);
            GArray *part = g_hash_table_lookup(known, value);
            if (!part)
                g_hash_table_insert(known, value, part = add_group(groups, (RowGroup){0}));
            g_array_append_val(part, g_array_index(rows, guint, i));
        }
    }
    return groups;
}

/* How many rows come at nearly the same time or iteration as the one before, by the finest axis.
 * It is NAN without an axis. A counter that only cycles through a few values is none. */
static double simultaneous(const LogTable *table, const GArray *rows)
{
    double least = NAN;
    for (guint k = 0; k < table->columns->len; k++) {
        const LogColumn *axis = table->columns->pdata[k];
        double low = NAN, high = NAN, count = 0, back = 0;
        for (guint i = 0; column_role_is_axis(axis->role) && !axis->labels && i < rows->len; i++) {
            low = fmin(low, *value_at(axis, rows, i));
            high = fmax(high, *value_at(axis, rows, i));
        }
        for (guint i = 1; !isnan(low) && i < rows->len; i++) {
            const double step = *value_at(axis, rows, i) - *value_at(axis, rows, i - 1);
            count += fabs(step) <= (high - low) / rows->len / 4;
            back += step < 0;
        }
        if (!isnan(low) && !(axis->role == COLUMN_COUNTER && (back > 1 || low == high)))
            least = fmin(least, count);
    }
    return least;
}

static double all_simultaneous(const LogTable *table, const GArray *groups)
{
    double count = 0;
    for (guint g = 0; g < groups->len; g++)
        count += simultaneous(table, rows_of(groups, g));
    return count;
}

/* Whether the values take turns. Text only has to change in every second row. A number may be any
 * measurement, so it also has to be followed by the same value as the last time. */
static bool takes_turns(const LogColumn *column)
{
    g_autoptr(GHashTable) next = g_hash_table_new(g_double_hash, g_int64_equal);
    const double *values = (const double *)column->values->data;
    guint turns = 0;
    for (guint row = 1; row < column->values->len; row++) {
        const double *expected = g_hash_table_lookup(next, &values[row - 1]);
        turns += values[row] != values[row - 1] &&
                 (column->labels || (expected && *expected == values[row]));
        g_hash_table_insert(next, (gpointer)&values[row - 1], (gpointer)&values[row]);
    }
    return 2 * turns >= column->values->len;
}

static bool may_name(const LogColumn *column)
{
    const ColumnRole role = column->role;
    for (guint row = 0; !column->labels && row < column->values->len; row++)
        if (log_value(column, row) != floor(log_value(column, row)))
            return false;
    return column->labels || role == COLUMN_UNKNOWN || role == COLUMN_COUNTER ||
           role == COLUMN_NAME || metric_info(column->name) == &metric_table[METRIC_DEVICE];
}

static guint count_lasting(const GArray *groups)
{
    guint rows = 0;
    for (guint g = 0; g < groups->len; g++)
        rows += rows_of(groups, g)->len >= FEWEST_ROWS ? rows_of(groups, g)->len : 0;
    return rows;
}

/* A column names series where its heading says so, where it tells apart rows of the same moment,
 * or where its values take turns and no other column names any. */
static bool names_series(const LogTable *table, const LogColumn *column, const GArray *new,
                         const GArray *old)
{
    const guint rows = table->lines->len;
    if (column->role == COLUMN_PID || (column->role == COLUMN_NAME && column->labels &&
                                       2 * count_lasting(new) >= count_lasting(old)))
        return true;
    if (new->len * FEWEST_ROWS > rows)
        return false;
    if (column->role == COLUMN_NAME)
        return new->len *new->len <= rows || takes_turns(column);
    const double before = all_simultaneous(table, old);
    if (!column->labels && !takes_turns(column))
        return false;
    if (before * FEWEST_ROWS >= rows)
        return 2 * all_simultaneous(table, new) < before;
    return old->len == 1 && column->role != COLUMN_COUNTER && takes_turns(column) &&
           !log_table_has(table, COLUMN_PID);
}

static void split_by_columns(const LogTable *table, LogReading *reading, GArray **groups,
                             ColumnRole role)
{
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (MAX(column->role, COLUMN_ITERATION) != role ||
            (role != COLUMN_PID && !may_name(column)))
            continue;
        g_autoptr(GArray) new = split(*groups, column);
        const bool is_measured = reading->fitted->len == 1 && reading->fitted->pdata[0] == column;
        if (new->len == (*groups)->len || is_measured || !names_series(table, column, new, *groups))
            continue;
        g_array_unref(*groups);
        *groups = g_steal_pointer(&new);
        g_ptr_array_add(reading->split_by, column);
        g_ptr_array_remove(reading->fitted, column);
        g_ptr_array_remove(reading->uncounted, column);
    }
}

typedef struct {
    double sum; /* of the sizes of the steps */
    guint falls;
} Steps;

static Steps steps_of(const LogColumn *column, const GArray *rows, guint stride)
{
    Steps steps = {0};
    for (guint i = stride; i < rows->len; i++) {
        const double step = *value_at(column, rows, i) - *value_at(column, rows, i - stride);
        steps.sum += fmax(fabs(step), 0);
        steps.falls += step < 0;
    }
    return steps;
}

/* After how many rows a column comes back to its level, as when a tool prints a line for each GPU
 * and nothing says which. It is 1 where it does not. */
static guint period_of(const LogColumn *column, const GArray *rows)
{
    const double whole = steps_of(column, rows, 1).sum;
    for (guint period = 2; period <= MIN(LONGEST_PERIOD, rows->len / FEWEST_ROWS); period++)
        if (SMOOTHER_APART * steps_of(column, rows, period).sum < whole)
            return period;
    return 1;
}

/* Without an axis, a collector's teeth look like things that take turns. They are in a heap, fall
 * only once in a long period, or stand beside a column that runs on from row to row. */
static bool may_be_teeth(const LogReading *reading, const GArray *rows, guint period)
{
    for (guint i = 0; i < reading->fitted->len; i++) {
        const LogColumn *column = reading->fitted->pdata[i];
        const Steps whole = steps_of(column, rows, 1);
        if (strstr(column->name, "heap") || steps_of(column, rows, period).sum > 2 * whole.sum ||
            (period >= SHORTEST_TOOTH && whole.falls > 0 && whole.falls * period < 1.5 * rows->len))
            return true;
    }
    return false;
}

/* Several things of different sizes make a column fall at each moment. One thing under a coarse
 * clock may do so too, so such rows stay together and are only marked. */
static void split_by_position(const LogTable *table, const LogReading *reading, const GArray *rows,
                              GArray *groups)
{
    double shared = simultaneous(table, rows);
    if (isnan(shared) && table->listings >= FEWEST_ROWS) /* each listing is then a moment */
        shared = fmax((double)rows->len - table->listings, 0);
    const bool share_moments = shared * FEWEST_ROWS >= rows->len;
    guint period = 1;
    bool is_suspect = false;
    for (guint i = 0; (share_moments || isnan(shared)) && i < reading->fitted->len; i++) {
        const LogColumn *column = reading->fitted->pdata[i];
        if (column->role < COLUMN_SIZE && log_table_has_sizes(table))
            continue;
        if (period == 1 && (share_moments || reading->split_by->len == 0))
            period = period_of(column, rows);
        is_suspect |= FEWEST_ROWS * steps_of(column, rows, 1).falls >= rows->len - shared;
    }
    if (period > 1 && !share_moments && may_be_teeth(reading, rows, period)) {
        period = 1;
        is_suspect = true;
    }
    /* Where a row is missing, each later one has another's turn. */
    const bool is_regular = period > 1 && !(fabs(rows->len / (rows->len - shared) - period) >
                                            (double)period * period / rows->len);
    for (guint turn = 0; turn < period; turn++) {
        GArray *part =
            add_group(groups, (RowGroup){NULL, period > 1 ? turn + 1 : 0, period > 1 ? period : 0,
                                         is_suspect && !is_regular});
        for (guint i = turn; i < rows->len; i += period)
            g_array_append_val(part, g_array_index(rows, guint, i));
    }
}

GArray *groups_of_table(const LogTable *table, const LogChoice *choice, LogReading *reading)
{
    g_autoptr(GArray) named = groups_new();
    GArray *all = add_group(named, (RowGroup){0});
    for (guint row = 0; row < table->lines->len; row++)
        g_array_append_val(all, row);
    if (choice->is_one_series)
        return g_steal_pointer(&named);
    split_by_columns(table, reading, &named, COLUMN_PID);
    split_by_columns(table, reading, &named, COLUMN_NAME);
    split_by_columns(table, reading, &named, COLUMN_ITERATION); /* and every lesser role */
    GArray *groups = groups_new();
    for (guint g = 0; g < named->len; g++)
        split_by_position(table, reading, rows_of(named, g), groups);
    return groups;
}
