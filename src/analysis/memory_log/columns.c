/* Every column that could be memory is fitted. One that is not known to be is uncounted. */
#include "analysis/memory_log/series.h"

#include <math.h>
#include <string.h>

/* Seconds since 1970: the years 2008 to 2039. */
static const double EARLIEST_TIME = 1.2e9, LATEST_TIME = 2.2e9;

static bool fail_naming_columns(const LogTable *table, const char *cause, GError **error)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    for (const LogColumn *column = table->columns; column->title; column++)
        if (column->kind != CELL_EMPTY)
            g_string_append_printf(titles, "%s\"%.40s\"", titles->len ? ", " : "", column->title);
    return fail(error, STATUS_BAD_INPUT, "%s; the columns are %s", cause, titles->str);
}

/* By its heading, its metric's name or its number from 1. NULL where there is none. */
static LogColumn *find_column(const LogTable *table, const char *name)
{
    guint64 number = 0, count = 0;
    g_ascii_string_to_unsigned(name, 10, 1, G_MAXUINT, &number, NULL);
    for (LogColumn *column = table->columns; column->title; column++, count++)
        if (g_ascii_strcasecmp(column->title, name) == 0 || g_str_equal(column->name, name))
            return column;
    return number > 0 && number <= count ? &table->columns[number - 1] : NULL;
}

/* Gives the role to the columns that the user has named. Free memory stays free memory. */
static bool give_role(const GPtrArray *tables, char *const *names, ColumnRole role, GError **error)
{
    for (; names && *names; names++) {
        bool found = false;
        for (guint i = 0; i < tables->len; i++) {
            LogColumn *column = find_column(tables->pdata[i], *names);
            if (!column || column->kind < (role == COLUMN_PID ? CELL_TEXT : CELL_TIME))
                continue;
            found = true;
            column->use = role == COLUMN_MEMORY ? USE_MEMORY : USE_AXIS;
            if (role != COLUMN_MEMORY || !column_role_can_leak(column->role))
                column->role = role;
        }
        g_autofree char *cause = g_strdup_printf("there is no column \"%s\"%s", *names,
                                                 role == COLUMN_PID ? "" : " of numbers or times");
        if (!found)
            return fail_naming_columns(tables->pdata[0], cause, error);
    }
    return true;
}

/* The seconds in one unit, if the column counts s, ms, µs or ns since 1970. Otherwise 0. */
static double unit_since_1970(const LogColumn *column)
{
    const double first = log_value(column, 0), unit = pow(1e-3, floor(log10(first) / 3) - 3);
    return unit <= 1 && first * unit > EARLIEST_TIME && first * unit < LATEST_TIME ? unit : 0;
}

/* Values alone make a column an axis only where it is the first and runs 0, 1, 2... or 1, 2, 3...
 * Any other that never falls, and is first, bare or like a time, may be an axis or the memory. */
static ColumnRole role_by_values(const LogTable *table, const LogColumn *column, double time_unit)
{
    const guint times = log_table_count(table, COLUMN_TIME, COLUMN_TIME);
    const bool has_counter = log_table_count(table, COLUMN_COUNTER, COLUMN_ITERATION) > 0;
    const bool is_first = column - table->columns <= (times > 0);
    bool counts = column->values->len >= FEWEST_ROWS, rises = column->varies;
    for (guint row = 0; row < column->values->len; row++) {
        counts &= log_value(column, row) == row + (log_value(column, 0) == 1);
        rises &= row == 0 || log_value(column, row) >= log_value(column, row - 1);
    }
    if (is_first && counts)
        return has_counter ? COLUMN_IGNORED : COLUMN_COUNTER;
    const bool may_count =
        !has_counter &&
        (column->has_title ? is_first && times == 0
                           : !log_table_count(table, COLUMN_DOUBTFUL, COLUMN_DOUBTFUL));
    const bool may_be_axis = may_count || (times == 0 && unit_since_1970(column) > 0);
    const guint others = log_table_count(table, COLUMN_UNKNOWN, COLUMN_MEMORY) - 1 -
                         log_table_count(table, COLUMN_RESOURCE, COLUMN_RESOURCE);
    if (!rises || !may_be_axis || (others == 0 && column->has_title))
        return COLUMN_UNKNOWN;
    return time_unit > 0 && times == 0 ? COLUMN_TIME : COLUMN_DOUBTFUL;
}

static void find_axes(LogTable *table, const LogOptions *options, bool has_other_tables)
{
    for (LogColumn *column = table->columns; column->title; column++) {
        const bool is_counter = column->role == COLUMN_COUNTER || column->role == COLUMN_ITERATION;
        if (options->axis && is_counter && column->use != USE_AXIS)
            column->role = COLUMN_IGNORED;
        if (!options->axis && column->role == COLUMN_UNKNOWN &&
            (has_other_tables || log_table_count(table, COLUMN_UNKNOWN, COLUMN_MEMORY) > 1))
            column->role = role_by_values(table, column, options->time_unit);
        if (column->role != COLUMN_TIME && !(is_counter && column->use == USE_AXIS))
            continue;
        if (column->seconds == 0)
            column->seconds = options->time_unit > 0 ? options->time_unit : unit_since_1970(column);
        column->role = column->seconds > 0 ? COLUMN_TIME : column->role;
    }
}

/* Free memory also falls for other programs, so it is less sure than memory in use. */
static ColumnRole surest_role(const LogTable *table)
{
    ColumnRole surest = COLUMN_UNKNOWN;
    for (const LogColumn *column = table->columns; column->title; column++)
        surest = column_role_can_leak(column->role) ? MAX(surest, column->role) : surest;
    return surest;
}

static bool has_name_with(const LogTable *table, const char *part, ColumnRole role)
{
    for (const LogColumn *column = table->columns; column->title; column++)
        if (column->role == role && strstr(column->name, part))
            return true;
    return false;
}

static ColumnUse use_of(const LogTable *table, const LogColumn *column, ColumnRole log_surest,
                        bool shows_free)
{
    const ColumnRole role = column->role, surest = surest_role(table);
    const bool is_unknown = role == COLUMN_UNKNOWN || (role == COLUMN_CACHE && !shows_free);
    const bool has_surer =
        table->is_aside || surest >= (table->is_csv ? COLUMN_SIZE : COLUMN_RESOURCE);
    /* Beside a running total of what has been freed, what has been allocated may be one too. */
    const bool may_be_total = role == COLUMN_MEMORY && strstr(column->name, "allocated") &&
                              has_name_with(table, "freed", COLUMN_IGNORED);
    /* What is free may be another memory than the one in use, such as a GPU's beside the RSS. */
    const bool may_be_other = column_role_is_free(role) && log_surest == COLUMN_MEMORY;
    if (role == COLUMN_DOUBTFUL || role == COLUMN_NAME || (is_unknown && has_surer) ||
        may_be_total || may_be_other)
        return column->varies && column->kind != CELL_TEXT ? USE_UNCOUNTED : USE_NONE;
    if (table->is_aside ||
        !(is_unknown || role == surest || role == COLUMN_SIZE || role == COLUMN_RESOURCE))
        return USE_NONE;
    return surest <= COLUMN_SIZE && role != COLUMN_RESOURCE ? USE_GUESSED : USE_MEMORY;
}

/* Where no line names memory, the lines that are at least half as common as any other count. Beside
 * a speed, a size that is not named as memory is the progress of a transfer. */
static bool is_aside(const LogTable *table, ColumnRole surest, guint most_rows)
{
    if (surest == COLUMN_UNKNOWN)
        return 2 * table->lines->len < most_rows;
    return surest_role(table) != surest &&
           !log_table_count(table, COLUMN_RESOURCE, COLUMN_RESOURCE) &&
           (!log_table_count(table, COLUMN_SIZE, COLUMN_SIZE) ||
            has_name_with(table, "per_s", COLUMN_IGNORED));
}

/* In the long form, as in "time,metric,value", one column holds memory and anything else. */
static bool check_wide_form(const LogTable *table, GError **error)
{
    for (const LogColumn *column = table->columns; column->title; column++)
        if (column->kind == CELL_TEXT && column->varies && surest_role(table) == COLUMN_UNKNOWN &&
            g_regex_match_simple("^(metric|variable|measurement|counter|key)(_name)?$",
                                 column->name, G_REGEX_RAW, 0))
            return fail(error, STATUS_BAD_INPUT,
                        "column \"%s\" says what each row measures. Take the rows of memory, as "
                        "--match 'rss\\W+(?<rss>[0-9.e+]+)' does, or fit them all with --split-by "
                        "%s --column COLUMN",
                        column->title, column->name);
    return true;
}

static int aside_last(gconstpointer a, gconstpointer b)
{
    return (*(LogTable *const *)a)->is_aside - (*(LogTable *const *)b)->is_aside;
}

bool log_choose_columns(GPtrArray *tables, const LogOptions *options, GError **error)
{
    if (!give_role(tables, options->columns, COLUMN_MEMORY, error) ||
        !give_role(tables, options->split_by, COLUMN_PID, error) ||
        !give_role(tables, (char *[]){options->axis, NULL}, COLUMN_ITERATION, error) ||
        !check_wide_form(tables->pdata[0], error))
        return false;
    ColumnRole surest = COLUMN_UNKNOWN;
    guint most_rows = 0;
    bool shows_free = false;
    for (guint i = 0; i < tables->len; i++) {
        LogTable *table = tables->pdata[i];
        find_axes(table, options, tables->len > 1);
        surest = MAX(surest, surest_role(table));
        shows_free |= log_table_count(table, COLUMN_FREE_MEMORY, COLUMN_AVAILABLE_MEMORY) > 0;
        if (log_table_count(table, COLUMN_DOUBTFUL, COLUMN_UNKNOWN))
            most_rows = MAX(most_rows, table->lines->len);
    }
    for (guint i = 0; i < tables->len; i++) {
        LogTable *table = tables->pdata[i];
        table->is_aside = !options->columns && is_aside(table, surest, most_rows);
        bool fits_any = false;
        for (LogColumn *column = table->columns; column->title; column++) {
            column->use =
                options->columns ? column->use : use_of(table, column, surest, shows_free);
            fits_any |= column->use >= USE_UNCOUNTED && column->role != COLUMN_NAME;
        }
        table->is_aside |= !fits_any;
    }
    g_ptr_array_sort(tables, aside_last);
    return !((const LogTable *)tables->pdata[0])->is_aside ||
           fail_naming_columns(
               tables->pdata[0],
               "no column holds numbers that could show a leak, unless --column names one", error);
}
