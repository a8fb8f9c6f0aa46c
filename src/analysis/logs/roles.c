#include "analysis/logs/logs.h"

#include <math.h>
#include <string.h>

/* Seconds since 1970: the years 2008 to 2039. */
static const double EARLIEST_TIME = 1.2e9, LATEST_TIME = 2.2e9;

LogColumn *roles_find_column(const LogTable *table, const char *name)
{
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (g_ascii_strcasecmp(column->title, name) == 0 || g_str_equal(column->name, name))
            return column;
    }
    guint64 number;
    return g_ascii_string_to_unsigned(name, 10, 1, table->columns->len - 1, &number, NULL)
               ? table->columns->pdata[number - 1]
               : NULL;
}

/* Whether it runs 0, 1, 2... or 1, 2, 3..., whatever language its heading is in. */
static bool counts_rows(const LogColumn *column)
{
    for (guint row = 0; row < column->values->len; row++)
        if (log_value(column, row) != row + (log_value(column, 0) == 1))
            return false;
    return column->values->len >= FEWEST_ROWS;
}

/* Seconds in one unit of a time since 1970, which may be in s, ms, µs or ns. Otherwise 0. */
static double epoch_unit(const LogColumn *column)
{
    const double first = log_value(column, 0), last = log_value(column, column->values->len - 1);
    for (int thousands = 0; thousands <= 3; thousands++) {
        const double unit = pow(1e-3, thousands);
        if (fmin(first, last) * unit > EARLIEST_TIME && fmax(first, last) * unit < LATEST_TIME)
            return unit;
    }
    return 0;
}

static bool only_rises(const LogColumn *column)
{
    const guint last = column->values->len - 1;
    for (guint row = 1; row <= last; row++)
        if (!(log_value(column, row) >= log_value(column, row - 1)))
            return false;
    return log_value(column, last) > log_value(column, 0);
}

bool roles_may_measure(const LogTable *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if ((column->role == COLUMN_UNKNOWN || column->role == COLUMN_DOUBTFUL) &&
            log_column_is_numeric(column) && !counts_rows(column))
            return true;
    }
    return false;
}

static guint count_roles(const LogTable *table, ColumnRole least, ColumnRole most)
{
    guint count = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        count += column->role >= least && column->role <= most && log_column_is_numeric(column);
    }
    return count;
}

/* Values alone make a column an axis only where it counts the rows, or is a time since 1970 with
 * fractions of a second and no heading. Any other that looks like one may also be the memory. */
static ColumnRole role_by_values(const LogTable *table, guint index, double time_unit)
{
    const LogColumn *column = table->columns->pdata[index];
    const bool has_time = log_table_has(table, COLUMN_TIME);
    const bool has_counter = count_roles(table, COLUMN_COUNTER, COLUMN_ITERATION) > 0;
    if (index <= has_time && counts_rows(column))
        return has_counter ? COLUMN_IGNORED : COLUMN_COUNTER;
    const bool may_be_clock = !has_time && epoch_unit(column) > 0;
    if (!only_rises(column) ||
        !(may_be_clock || (index <= has_time && !has_counter && !(has_time && column->has_title))))
        return COLUMN_UNKNOWN;
    if (!has_time &&
        (time_unit > 0 || (may_be_clock && column->has_decimals && !column->has_title)))
        return COLUMN_TIME;
    const guint others = count_roles(table, COLUMN_UNKNOWN, COLUMN_MEMORY) - 1 -
                         count_roles(table, COLUMN_RESOURCE, COLUMN_RESOURCE);
    return others > 0 || !column->has_title ? COLUMN_DOUBTFUL : COLUMN_UNKNOWN;
}

/* A column without a known heading is taken for an axis only while another is left to fit. */
static void find_axes(LogTable *table, const LogChoice *choice)
{
    const double time_unit = choice->time_unit;
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (!log_column_is_numeric(column))
            continue;
        if (!choice->axis && column->role == COLUMN_UNKNOWN &&
            count_roles(table, COLUMN_UNKNOWN, COLUMN_MEMORY) > 1)
            column->role = role_by_values(table, i, time_unit);
        if (column->role == COLUMN_TIME && column->seconds == 0)
            column->seconds = time_unit > 0 ? time_unit : epoch_unit(column);
    }
}

static void choose_axis(LogTable *table, LogColumn *axis, double time_unit)
{
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (column->role == COLUMN_COUNTER || column->role == COLUMN_ITERATION)
            column->role = COLUMN_IGNORED;
    }
    axis->seconds = axis->seconds > 0 ? axis->seconds
                    : time_unit > 0   ? time_unit
                                      : epoch_unit(axis);
    axis->role = axis->seconds > 0 ? COLUMN_TIME : COLUMN_ITERATION;
}

/* The machine's free memory also falls for other programs, so it gives way to memory in use. */
ColumnRole roles_surest(const LogTable *table)
{
    for (ColumnRole role = COLUMN_MEMORY; column_role_can_leak(role); role--)
        if (log_table_has(table, role))
            return role;
    return COLUMN_UNKNOWN;
}

/* Beside a running total of what has been freed, what has been allocated may be one too. */
static bool may_be_allocation_total(const LogTable *table, const LogColumn *column)
{
    for (guint i = 0; strstr(column->name, "allocated") && i < table->columns->len; i++) {
        const LogColumn *other = table->columns->pdata[i];
        if (other->role == COLUMN_IGNORED && strstr(other->name, "freed"))
            return true;
    }
    return false;
}

/* Every column that could be memory is fitted. Those that are not known to be are uncounted: they
 * cannot make the log a leak, but it is not clean while they rise. */
static void add_what_can_leak(const LogTable *table, LogReading *reading)
{
    const ColumnRole surest = roles_surest(table);
    const bool shows_free = count_roles(table, COLUMN_FREE_MEMORY, COLUMN_AVAILABLE_MEMORY) > 0;
    const bool has_surer = table->is_aside || surest > COLUMN_RESOURCE ||
                           (surest == COLUMN_RESOURCE && !table->is_csv);
    reading->is_guess = surest <= COLUMN_SIZE && !table->is_aside;
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        const ColumnRole role = column->role;
        const bool is_unknown = role == COLUMN_UNKNOWN || (role == COLUMN_CACHE && !shows_free);
        const bool is_doubtful = role == COLUMN_DOUBTFUL || (is_unknown && has_surer) ||
                                 role == COLUMN_NAME ||
                                 (role == COLUMN_MEMORY && may_be_allocation_total(table, column));
        const bool is_known =
            !table->is_aside && (role == surest || role == COLUMN_SIZE || role == COLUMN_RESOURCE);
        if (!(is_unknown || is_doubtful || is_known) || !log_column_is_numeric(column) ||
            (is_doubtful && log_values_are_constant(column->values)))
            continue;
        g_ptr_array_add(reading->fitted, column);
        if (is_doubtful)
            g_ptr_array_add(reading->uncounted, column);
    }
}

void roles_assign(LogTable *table, const LogChoice *choice, LogReading *reading)
{
    for (char **name = choice->columns; name && *name; name++) {
        LogColumn *column = roles_find_column(table, *name);
        if (!column || !log_column_is_numeric(column) ||
            g_ptr_array_find(reading->fitted, column, NULL))
            continue;
        column->role = column_role_can_leak(column->role) ? column->role : COLUMN_MEMORY;
        g_ptr_array_add(reading->fitted, column);
    }
    for (char **name = choice->split_by; name && *name; name++)
        if (roles_find_column(table, *name))
            roles_find_column(table, *name)->role = COLUMN_PID;
    if (choice->axis && roles_find_column(table, choice->axis))
        choose_axis(table, roles_find_column(table, choice->axis), choice->time_unit);
    find_axes(table, choice);
    if (!choice->columns)
        add_what_can_leak(table, reading);
}
