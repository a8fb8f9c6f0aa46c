#include "analysis/logs/reading.h"

#include "analysis/logs/groups.h"
#include "analysis/logs/lives.h"
#include "analysis/logs/roles.h"

#include <math.h>

enum { FEWEST_ROWS = 3, MOST_SERIES = 10000 };

static bool fail_naming_columns(const LogTable *table, const char *cause, GError **error)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    for (guint i = 0; i + 1 < table->columns->len; i++)
        g_string_append_printf(titles, "%s\"%.40s\"", i ? ", " : "",
                               ((const LogColumn *)table->columns->pdata[i])->title);
    return fail(error, STATUS_BAD_INPUT, "%s; the columns are %s", cause, titles->str);
}

static bool check_named(const GPtrArray *tables, char *const *names, GError **error)
{
    for (; names && *names; names++) {
        bool found = false;
        for (guint i = 0; i < tables->len; i++)
            found |= roles_find_column(tables->pdata[i], *names) != NULL;
        g_autofree char *cause = g_strdup_printf("there is no column \"%s\"", *names);
        if (!found)
            return fail_naming_columns(tables->pdata[0], cause, error);
    }
    return true;
}

/* A column that was asked for is as good as memory. */
static ColumnRole merit_of(const LogTable *table, const LogChoice *choice)
{
    for (char **name = choice->columns; name && *name; name++)
        if (roles_find_column(table, *name))
            return COLUMN_MEMORY;
    return choice->columns ? COLUMN_UNKNOWN : roles_surest(table);
}

static bool check_axis(const GPtrArray *tables, const char *name, GError **error)
{
    for (guint i = 0; name && i < tables->len; i++) {
        const LogColumn *axis = roles_find_column(tables->pdata[i], name);
        if (axis && !log_column_is_numeric(axis))
            return fail(error, STATUS_BAD_INPUT,
                        "--axis needs numbers, or times such as 10:00:05, and \"%s\" has neither",
                        name);
    }
    return true;
}

bool reading_choose_tables(GPtrArray *tables, const LogChoice *choice, GError **error)
{
    if (!check_named(tables, choice->columns, error) ||
        !check_named(tables, choice->split_by, error) ||
        !check_named(tables, (char *[]){choice->axis, NULL}, error))
        return false;
    ColumnRole best = COLUMN_UNKNOWN;
    for (guint i = 0; i < tables->len; i++)
        best = MAX(best, merit_of(tables->pdata[i], choice));
    guint64 left_out = 0;
    guint example = 0;
    for (guint i = tables->len; i-- > 0;) {
        const LogTable *table = tables->pdata[i];
        const bool adds_more = !choice->columns && (log_table_has(table, COLUMN_SIZE) ||
                                                    log_table_has(table, COLUMN_RESOURCE));
        if (adds_more || (best == COLUMN_UNKNOWN ? i == 0 : merit_of(table, choice) == best))
            continue;
        left_out += table->lines->len;
        example = g_array_index(table->lines, guint, 0);
        g_ptr_array_remove_index(tables, i);
    }
    LogTable *first = tables->pdata[0];
    first->skipped_lines += left_out;
    first->skipped_example = example ? example : first->skipped_example;
    return check_axis(tables, choice->axis, error);
}

/* The page cache takes free memory, and gives it back on demand. */
static double level_of(const LogTable *table, const LogColumn *column, guint row)
{
    double level = log_value(column, row);
    for (guint i = 0; column->role == COLUMN_FREE_MEMORY && i < table->columns->len; i++) {
        const LogColumn *cache = table->columns->pdata[i];
        if (cache->role == COLUMN_CACHE && !cache->labels && cache->unit == column->unit)
            level += log_value(cache, row);
    }
    return level;
}

static void add_column(Samples *samples, const LogTable *table, const LogColumn *column, Life life,
                       bool counts)
{
    const bool is_free = column_role_falls(column->role);
    g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(double), life.count);
    double most = 0;
    for (guint i = 0; is_free && i < life.count; i++)
        most = fmax(most, level_of(table, column, life.rows[i]));
    for (guint i = 0; i < life.count; i++) {
        const double value = level_of(table, column, life.rows[i]);
        g_array_append_vals(values, &(double){is_free ? most - value : value}, 1);
    }
    g_autoptr(GString) name = g_string_new(is_free ? "fall_in_" : "");
    g_string_append(name, *column->name ? column->name : "value");
    const size_t stem = name->len;
    for (unsigned twin = 2; samples_column(samples, name->str); twin++)
        g_string_append_printf(g_string_truncate(name, stem), "_%u", twin);
    samples_share_column(samples, name->str, column->unit, values)->informational = !counts;
}

static void add_to_label(GString *label, const LogColumn *column, guint row)
{
    const double value = log_value(column, row);
    g_string_append(label, label->len ? ", " : "");
    if (column->labels && !isnan(value))
        g_string_append_printf(label, "%.40s", (const char *)column->labels->pdata[(guint)value]);
    else
        g_string_append_printf(label, "%.20s %.15g", column->title, value);
}

static char *label_of(const LogTable *table, const LogReading *reading, guint row, guint life)
{
    GString *label = g_string_new(NULL);
    for (guint i = 0; reading->split_by->len > 0 && i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if (g_ptr_array_find(reading->split_by, column, NULL) ||
            (column->role == COLUMN_NAME && column->labels))
            add_to_label(label, column, row);
    }
    if (reading->period > 1)
        g_string_printf(label, "row %u of each %u", row % reading->period + 1, reading->period);
    if (life > 0)
        g_string_append_printf(label, "%slife %u", label->len ? ", " : "", life);
    return g_string_free(label, FALSE);
}

static void add_series(const LogTable *table, LogReading *reading, Life life, guint number)
{
    LogSeries *series = g_new(LogSeries, 1);
    *series = (LogSeries){.label = label_of(table, reading, life.rows[0], number),
                          .samples = samples_new()};
    life_set_axis(table, life, series);
    for (guint i = 0; i < reading->fitted->len; i++) {
        const LogColumn *column = reading->fitted->pdata[i];
        add_column(series->samples, table, column, life,
                   !g_ptr_array_find(reading->uncounted, column, NULL));
    }
    g_ptr_array_add(reading->series, series);
}

static bool add_groups(const LogTable *table, LogReading *reading, const GPtrArray *groups,
                       GError **error)
{
    for (guint i = 0; i < groups->len; i++) {
        g_autoptr(GArray) lives = lives_of_rows(table, reading, groups->pdata[i], error);
        if (!lives)
            return false;
        for (guint k = 0; k < lives->len; k++) {
            const Life life = g_array_index(lives, Life, k);
            if (life.count < FEWEST_ROWS && life.count < table->lines->len)
                reading->too_short++;
            else
                add_series(table, reading, life, lives->len > 1 ? k + 1 : 0);
            if (reading->series->len > MOST_SERIES)
                return fail(error, STATUS_BAD_INPUT, "more series than the limit of %d",
                            MOST_SERIES);
        }
    }
    return reading->series->len > 0 ||
           fail(error, STATUS_BAD_INPUT,
                "no process or GPU in it has %d rows; log each again and again, as `while sleep 1; "
                "do ps -o pid,rss,comm; done` does",
                FEWEST_ROWS);
}

LogReading *reading_of_table(LogTable *table, const LogChoice *choice, GError **error)
{
    g_autoptr(LogReading) reading = log_reading_new();
    if (table->lines->len == 0) {
        fail(error, STATUS_BAD_INPUT, "no rows below the header");
        return NULL;
    }
    roles_assign(table, choice, reading);
    g_autoptr(GPtrArray) groups = groups_of_table(table, reading);
    if (reading->fitted->len == 0) {
        fail_naming_columns(
            table, "no column holds numbers that could show a leak, unless --column names one",
            error);
        return NULL;
    }
    return add_groups(table, reading, groups, error) ? g_steal_pointer(&reading) : NULL;
}
