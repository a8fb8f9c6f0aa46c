#include "analysis/logs/groups.h"

#include <math.h>
#include <string.h>

enum {
    ROWS_PER_ID = 3,        /* a column with more values than that allows names nothing */
    MOST_UNNAMED_IDS = 256, /* in a column whose heading does not say that it names anything */
    LONGEST_PERIOD = 16,
    SHORTEST_TOOTH = 4,
    /* Splitting has to make a curve so many times smoother: by a column, or by position. */
    SMOOTHER_BY_COLUMN = 2,
    SMOOTHER_BY_POSITION = 8,
};

/* Each row's group. They are numbered from 0, in the order in which they first appear. */
typedef struct {
    guint *of_row;
    guint rows, count;
    guint runs; /* stretches of rows with one group */
} Grouping;

static void grouping_clear(Grouping *grouping)
{
    g_free(grouping->of_row);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grouping, grouping_clear)

static Grouping split(const Grouping *old, const LogColumn *column)
{
    Grouping new = {g_new(guint, old->rows), old->rows, 0, 0};
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint row = 0; row < old->rows; row++) {
        const double key[] = {old->of_row[row], log_value(column, row)};
        GBytes *bytes = g_bytes_new(key, sizeof key);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, bytes));
        number = number ? number : ++new.count;
        g_hash_table_insert(known, bytes, GUINT_TO_POINTER(number));
        new.of_row[row] = number - 1;
        new.runs += row == 0 || new.of_row[row] != new.of_row[row - 1];
    }
    return new;
}

/* The sum of the column's ups and downs within the groups. */
static double variation(const Grouping *grouping, const LogColumn *column)
{
    g_autofree double *last = g_new(double, grouping->count);
    for (guint i = 0; i < grouping->count; i++)
        last[i] = NAN;
    double sum = 0;
    for (guint row = 0; row < grouping->rows; row++) {
        double *before = &last[grouping->of_row[row]];
        const double value = log_value(column, row);
        sum += fmax(fabs(value - *before), 0);
        *before = isnan(value) ? *before : value;
    }
    return sum;
}

static bool is_smoother(const Grouping *new, const Grouping *old, const LogReading *reading,
                        const LogColumn *by)
{
    const double factor = by ? SMOOTHER_BY_COLUMN : SMOOTHER_BY_POSITION;
    for (guint i = 0; i < reading->fitted->len; i++) {
        const LogColumn *column = reading->fitted->pdata[i];
        if (column != by && column->role != COLUMN_RESOURCE &&
            factor * variation(new, column) < variation(old, column))
            return true;
    }
    return false;
}

/* The share of a group's rows that come at nearly the same time or iteration as the one before, by
 * the finest axis. It is NAN without an axis. */
static double simultaneous_share(const LogTable *table, const Grouping *grouping)
{
    double least = NAN;
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *axis = table->columns->pdata[i];
        if (!column_role_is_axis(axis->role) || !log_column_is_numeric(axis))
            continue;
        double low = NAN, high = NAN, count = 0;
        for (guint row = 0; row < grouping->rows; row++) {
            low = fmin(low, log_value(axis, row));
            high = fmax(high, log_value(axis, row));
        }
        const double near = (high - low) / grouping->rows / 4;
        g_autofree guint *last = g_new0(guint, grouping->count); /* each group's row, plus 1 */
        for (guint row = 0; row < grouping->rows; row++) {
            guint *before = &last[grouping->of_row[row]];
            count += *before && fabs(log_value(axis, row) - log_value(axis, *before - 1)) <= near;
            *before = row + 1;
        }
        const bool cycles =
            axis->role == COLUMN_COUNTER && (high - low) * ROWS_PER_ID < grouping->rows;
        least = cycles ? least : fmin(least, count / grouping->rows);
    }
    return least;
}

static bool may_name(const LogColumn *column)
{
    for (guint row = 0; row < column->values->len; row++)
        if (log_value(column, row) != floor(log_value(column, row)))
            return false;
    return column->labels ||
           !(column_role_can_leak(column->role) || column->role == COLUMN_TIME ||
             column->role == COLUMN_ITERATION || column->role == COLUMN_IGNORED) ||
           metric_info(column->name) == &metric_table[METRIC_DEVICE];
}

static guint largest_size(const Grouping *grouping)
{
    g_autofree guint *sizes = g_new0(guint, grouping->count);
    guint largest = 0;
    for (guint row = 0; row < grouping->rows; row++) {
        const guint size = ++sizes[grouping->of_row[row]];
        largest = MAX(largest, size);
    }
    return largest;
}

/* Series that take turns have rows at the same time, or make the curve jump. A phase or a state
 * does neither. */
static bool names_series(const LogTable *table, const LogReading *reading, const LogColumn *column,
                         const Grouping *new, const Grouping *old)
{
    if (column->role == COLUMN_PID)
        return true;
    if (new->count * ROWS_PER_ID > new->rows)
        return false;
    if (column->role == COLUMN_NAME && (column->labels || new->runs == new->count))
        return true;
    const bool takes_turns = new->runs >= new->rows / 2 && new->runs >= 2 * new->count &&
                             3 * largest_size(new) <= 2 * largest_size(old);
    return takes_turns && new->count <= MOST_UNNAMED_IDS * old->count &&
           (is_smoother(new, old, reading, column) ||
            (simultaneous_share(table, old) > 1.0 / 3 && simultaneous_share(table, new) == 0 &&
             new->count *(1 - simultaneous_share(table, old)) <= 2 * old->count));
}

static void adopt(Grouping *grouping, Grouping *new)
{
    g_free(grouping->of_row);
    *grouping = *new;
    new->of_row = NULL;
}

static void split_by_columns(const LogTable *table, LogReading *reading, Grouping *grouping,
                             bool pids)
{
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if ((column->role == COLUMN_PID) != pids || (!pids && !may_name(column)))
            continue;
        g_auto(Grouping) new = split(grouping, column);
        if (new.count == grouping->count || !names_series(table, reading, column, &new, grouping))
            continue;
        adopt(grouping, &new);
        g_ptr_array_add(reading->split_by, column);
        g_ptr_array_remove(reading->fitted, column);
        g_ptr_array_remove(reading->uncounted, column);
    }
}

/* One fall in each period is a collector's tooth. So many series are seldom in order of size. */
static bool falls_once_in(guint period, const LogColumn *column)
{
    guint rises = 0;
    for (guint row = 1; row < column->values->len; row++)
        rises += log_value(column, row) > log_value(column, row - 1);
    return period >= SHORTEST_TOOTH && rises * period > column->values->len * (period - 1.5);
}

/* A column that runs on from row to row, across the groups, or has teeth, shows that they are one
 * series. */
static bool tears_a_curve(const Grouping *new, const Grouping *old, const LogReading *reading)
{
    for (guint i = 0; i < reading->fitted->len; i++) {
        const LogColumn *column = reading->fitted->pdata[i];
        if (variation(new, column) > SMOOTHER_BY_COLUMN * variation(old, column) ||
            falls_once_in(new->count, column))
            return true;
    }
    return false;
}

static bool has_heap(const LogReading *reading)
{
    for (guint i = 0; i < reading->fitted->len; i++)
        if (strstr(((const LogColumn *)reading->fitted->pdata[i])->name, "heap"))
            return true;
    return false;
}

/* As when a tool prints a line for each GPU, and no column says which. Without an axis, a collector
 * that runs every few rows looks the same. */
static void split_by_position(const LogTable *table, LogReading *reading, Grouping *grouping)
{
    const double simultaneous = simultaneous_share(table, grouping);
    if (grouping->count > 1 || simultaneous < 1.0 / 3 || (isnan(simultaneous) && has_heap(reading)))
        return;
    for (guint period = 2; period <= LONGEST_PERIOD && period * ROWS_PER_ID <= grouping->rows;
         period++) {
        g_auto(Grouping) turns = {g_new(guint, grouping->rows), grouping->rows, period,
                                  grouping->rows};
        for (guint row = 0; row < turns.rows; row++)
            turns.of_row[row] = row % period;
        if (!is_smoother(&turns, grouping, reading, NULL))
            continue;
        if (!isnan(simultaneous) || !tears_a_curve(&turns, grouping, reading)) {
            reading->period = period;
            adopt(grouping, &turns);
        }
        return;
    }
}

GPtrArray *groups_of_table(const LogTable *table, LogReading *reading)
{
    g_auto(Grouping) grouping = {g_new0(guint, table->lines->len), table->lines->len, 1, 1};
    split_by_columns(table, reading, &grouping, true);
    split_by_columns(table, reading, &grouping, false);
    split_by_position(table, reading, &grouping);
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint row = 0; row < grouping.rows; row++) {
        if (grouping.of_row[row] == groups->len)
            g_ptr_array_add(groups, g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(groups->pdata[grouping.of_row[row]], row);
    }
    return groups;
}
