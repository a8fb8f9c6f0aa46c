#include "present/words.h"

#include <string.h>

static void add_clause(GStrvBuilder *clauses, char *taken)
{
    g_strv_builder_add(clauses, taken);
    g_free(taken);
}

static void add_columns(GStrvBuilder *clauses, const char *lead, const GPtrArray *columns)
{
    g_autoptr(GString) text = g_string_new(lead);
    for (guint i = 0; i < columns->len; i++)
        g_string_append_printf(text, "%s\"%.40s\"", i ? ", " : " ",
                               ((const LogColumn *)columns->pdata[i])->title);
    if (columns->len > 0)
        g_strv_builder_add(clauses, text->str);
}

static char *axis_clause(const LogTable *table, const LogColumn *axis)
{
    if (axis)
        return g_strdup_printf(axis->role == COLUMN_TIME
                                   ? "rates are per second of column \"%.40s\""
                                   : "column \"%.40s\" counts the iterations",
                               axis->title);
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if (column->role == COLUMN_TIME && column->seconds == 0 && log_column_is_numeric(column))
            return g_strdup_printf("each row counts as one iteration, since \"%.40s\" has no unit; "
                                   "--time-unit gives it one",
                                   column->title);
    }
    return g_strdup("no column counts the iterations, so each row counts as one");
}

static GPtrArray *left_out(const LogTable *table, const LogReading *reading, const LogColumn *axis)
{
    GPtrArray *columns = g_ptr_array_new();
    for (guint i = 0; i + 1 < table->columns->len; i++) {
        LogColumn *column = table->columns->pdata[i];
        if (log_column_is_numeric(column) && column != axis && !metric_info(column->title) &&
            !g_ptr_array_find(reading->fitted, column, NULL) &&
            !g_ptr_array_find(reading->split_by, column, NULL))
            g_ptr_array_add(columns, column);
    }
    return columns;
}

char **words_log_reading(const LogTable *table, const LogReading *reading)
{
    const LogColumn *axis = ((const LogSeries *)reading->series->pdata[0])->axis;
    g_autoptr(GStrvBuilder) clauses = g_strv_builder_new();
    g_autofree char *rows = words_counted(table->lines->len, "row");
    g_autofree char *lead = g_strdup_printf("%s; fitted:", rows);
    add_columns(clauses, lead, reading->fitted);
    add_clause(clauses, axis_clause(table, axis));
    add_columns(clauses, "split into series by", reading->split_by);
    add_columns(clauses, "not known to be memory, so a rise is inconclusive:", reading->uncounted);
    add_columns(clauses,
                "a steady fall is a leak if it is of free memory; say so with \"free\" in the "
                "heading, or name memory in use with --column:",
                reading->falling);
    g_autoptr(GPtrArray) others = left_out(table, reading, axis);
    add_columns(clauses, "not fitted:", others);
    if (reading->too_short > 0)
        add_clause(clauses,
                   g_strdup_printf("series left out as too short: %u", reading->too_short));
    if (table->skipped_lines > 0)
        add_clause(clauses,
                   g_strdup_printf("lines of another shape, left out: %" G_GUINT64_FORMAT
                                   ", such as line %u; if they hold memory, take them with --match",
                                   table->skipped_lines, table->skipped_example));
    return g_strv_builder_end(clauses);
}

char *words_log_doubt(const Result *result)
{
    const Metric *metric = result_rising_uncounted(result);
    if (!metric)
        return g_strdup(
            "No verdict: the rows have the same times or take turns, and may be of different "
            "things. Name the column that tells them apart with --split-by, or give "
            "--split-by none if they are of one.");
    if (g_str_has_prefix(metric->name, FALL_PREFIX))
        return g_strdup_printf("No verdict: \"%s\" falls steadily, which is a leak if it is free "
                               "memory. Say so with \"free\" in its heading, or name the memory in "
                               "use with --column.",
                               metric->name + strlen(FALL_PREFIX));
    return g_strdup_printf(
        "No verdict: \"%s\" rises, and may be memory. If it is, give --column "
        "%s. If not, name the memory with --column, or give a counter or a clock as --axis.",
        metric->name, metric->name);
}
