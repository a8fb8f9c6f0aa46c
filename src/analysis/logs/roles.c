#include "analysis/logs/roles.h"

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

/* Whether it runs 0, 1, 2... or 10, 20, 30..., whatever language its heading is in. */
static bool counts_rows(const LogColumn *column)
{
    const guint rows = column->values->len;
    if (rows < 3)
        return false;
    const double start = log_value(column, 0), step = log_value(column, 1) - start;
    for (guint row = 2; row < rows; row++)
        if (log_value(column, row) != start + step * row)
            return false;
    return step >= 1 && step == floor(step) && (start == 0 || start == 1 || start == step);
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

/* The clock of a log never goes back, and moves by less than a day from row to row. */
static bool is_epoch_time(const LogColumn *column)
{
    const double unit = epoch_unit(column);
    for (guint row = 1; unit > 0 && row < column->values->len; row++) {
        const double step = (log_value(column, row) - log_value(column, row - 1)) * unit;
        if (!(step >= 0 && step <= 24 * 3600))
            return false;
    }
    return unit > 0;
}

static bool always_rises(const LogColumn *column)
{
    for (guint row = 1; row < column->values->len; row++)
        if (!(log_value(column, row) > log_value(column, row - 1)))
            return false;
    return column->values->len >= 3;
}

/* It starts within two steps of 0, and rises at every row. */
static bool may_be_elapsed(const LogColumn *column)
{
    const guint last = column->values->len - 1;
    return always_rises(column) &&
           log_value(column, 0) * last <= 2 * (log_value(column, last) - log_value(column, 0));
}

bool roles_may_measure(const LogTable *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if (column->role == COLUMN_UNKNOWN && log_column_is_numeric(column) &&
            !counts_rows(column) && !is_epoch_time(column))
            return true;
    }
    return false;
}

static guint count_measured(const LogTable *table)
{
    guint count = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        count += log_column_is_numeric(column) &&
                 (column->role == COLUMN_UNKNOWN || column_role_can_leak(column->role));
    }
    return count;
}

static guint last_numeric(const LogTable *table)
{
    guint last = table->columns->len - 2; /* the one after it has the times of other lines */
    while (last > 0 && !log_column_is_numeric(table->columns->pdata[last]))
        last--;
    return last;
}

static ColumnRole axis_by_values(const LogTable *table, guint index)
{
    const LogColumn *column = table->columns->pdata[index];
    const bool has_time = log_table_has(table, COLUMN_TIME);
    if (!has_time && is_epoch_time(column))
        return COLUMN_TIME;
    if ((index == 0 || (index == 1 && has_time)) && counts_rows(column))
        return log_table_has(table, COLUMN_ITERATION) || log_table_has(table, COLUMN_COUNTER)
                   ? COLUMN_IGNORED
                   : COLUMN_COUNTER;
    if (!column->has_title && index < 2 && index < last_numeric(table) && may_be_elapsed(column))
        return COLUMN_TIME;
    return COLUMN_UNKNOWN;
}

/* A column without a known heading is taken for an axis only while another is left to fit. */
static void find_axes(LogTable *table, double time_unit)
{
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (!log_column_is_numeric(column))
            continue;
        if (column->role == COLUMN_UNKNOWN && count_measured(table) > 1)
            column->role = axis_by_values(table, i);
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
    axis->seconds = axis->seconds > 0 ? axis->seconds : time_unit;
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

/* Somebody chose each column of a CSV file, while a tool or a program prints much else beside the
 * memory. */
static void add_what_can_leak(const LogTable *table, LogReading *reading)
{
    const ColumnRole surest = roles_surest(table);
    reading->is_guess = surest <= COLUMN_SIZE;
    for (guint i = 0; i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        const bool is_unknown = column->role == COLUMN_UNKNOWN ||
                                (column->role == COLUMN_CACHE && !column_role_falls(surest));
        const bool is_wanted = is_unknown ? table->is_csv || surest == COLUMN_UNKNOWN
                                          : column->role == surest || column->role == COLUMN_SIZE ||
                                                column->role == COLUMN_RESOURCE;
        if (!is_wanted || !log_column_is_numeric(column))
            continue;
        g_ptr_array_add(reading->fitted, column);
        if (is_unknown && log_table_has_sizes(table))
            g_ptr_array_add(reading->uncounted, column);
    }
}

/* Beside a running total of what has been freed, what has been allocated is one too. */
static void ignore_allocation_totals(const LogTable *table)
{
    bool has_freed = false;
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        has_freed |= strstr(column->name, "freed") && always_rises(column);
    }
    for (guint i = 0; has_freed && i < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (strstr(column->name, "allocated") && always_rises(column))
            column->role = COLUMN_IGNORED;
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
    find_axes(table, choice->time_unit);
    if (choice->axis && roles_find_column(table, choice->axis))
        choose_axis(table, roles_find_column(table, choice->axis), choice->time_unit);
    if (choice->columns)
        return;
    ignore_allocation_totals(table);
    add_what_can_leak(table, reading);
}
