#include "analysis/logs/logs.h"

#include <math.h>

enum { MOST_SERIES = 10000 };

static void add_to_label(GString *label, const LogColumn *column, guint row)
{
    const double value = log_value(column, row);
    if (isnan(value) || (column->labels && !*(const char *)column->labels->pdata[(guint)value]))
        return;
    g_string_append(label, label->len ? ", " : "");
    if (column->labels)
        g_string_append_printf(label, "%.40s", (const char *)column->labels->pdata[(guint)value]);
    else
        g_string_append_printf(label, "%.20s %.15g", column->title, value);
}

static char *label_of(const LogTable *table, const LogReading *reading, const RowGroup *group,
                      guint row, guint life)
{
    GString *label = g_string_new(NULL);
    for (guint i = 0; reading->split_by->len > 0 && i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if (g_ptr_array_find(reading->split_by, column, NULL) ||
            (column->role == COLUMN_NAME && column->labels))
            add_to_label(label, column, row);
    }
    for (guint i = 0; reading->split_by->len > 0 && label->len == 0 && i < table->columns->len; i++)
        if (((const LogColumn *)table->columns->pdata[i])->labels) /* a row of totals has no name */
            add_to_label(label, table->columns->pdata[i], row);
    if (group->period > 1)
        g_string_append_printf(label, "%srow %u of each %u", label->len ? ", " : "", group->turn,
                               group->period);
    if (life > 0)
        g_string_append_printf(label, "%slife %u", label->len ? ", " : "", life);
    return g_string_free(label, FALSE);
}

static void add_series(const LogTable *table, LogReading *reading, const RowGroup *group, Life life,
                       guint number)
{
    LogSeries *series = g_new(LogSeries, 1);
    *series = (LogSeries){.label = label_of(table, reading, group, life.rows[0], number),
                          .may_be_mixed = group->may_be_mixed,
                          .samples = samples_new()};
    life_set_axis(table, life, series);
    life_add_metrics(table, reading, life, series->samples);
    g_ptr_array_add(reading->series, series);
}

static bool add_groups(const LogTable *table, LogReading *reading, const GArray *groups,
                       GError **error)
{
    for (guint i = 0; i < groups->len; i++) {
        const RowGroup *group = &g_array_index(groups, RowGroup, i);
        g_autoptr(GArray) lives = lives_of_rows(table, reading, group->rows, error);
        if (!lives)
            return false;
        for (guint k = 0; k < lives->len; k++) {
            const Life life = g_array_index(lives, Life, k);
            if (life.count < FEWEST_ROWS && life.count < table->lines->len)
                reading->too_short++;
            else
                add_series(table, reading, group, life, lives->len > 1 ? k + 1 : 0);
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

/* A process that ends soon takes its memory with it. A mapping that moves as it grows does not. */
static bool check_short_series(const LogTable *table, const LogReading *reading, GError **error)
{
    const guint usual = table->lines->len / reading->series->len;
    for (guint i = 0; 2 * reading->too_short >= usual && i < reading->split_by->len; i++) {
        const LogColumn *column = reading->split_by->pdata[i];
        if (reading->too_short >= FEWEST_ROWS && column->role < COLUMN_PID)
            return fail(
                error, STATUS_BAD_INPUT,
                "%u values of column \"%.40s\" have too few rows, and may be one thing that "
                "changes its name. Take the totals alone with --match, or give --split-by "
                "\"%.40s\" to leave those rows out",
                reading->too_short, column->title, column->title);
    }
    return true;
}

LogReading *reading_of_table(LogTable *table, const LogChoice *choice, GError **error)
{
    g_autoptr(LogReading) reading = log_reading_new();
    if (table->lines->len == 0) {
        fail(error, STATUS_BAD_INPUT, "no rows below the header");
        return NULL;
    }
    roles_assign(table, choice, reading);
    g_autoptr(GArray) groups = groups_of_table(table, choice, reading);
    if (reading->fitted->len == 0) {
        log_fail_naming_columns(
            table, "no column holds numbers that could show a leak, unless --column names one",
            error);
        return NULL;
    }
    return add_groups(table, reading, groups, error) && check_short_series(table, reading, error)
               ? g_steal_pointer(&reading)
               : NULL;
}
