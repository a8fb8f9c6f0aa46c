#include "support/series.h"

#include "analysis/logs/logs.h"
#include "model/result.h"
#include "store/table/table.h"
#include "support/check.h"

#include <string.h>

static void append_values(GString *text, const GArray *values)
{
    for (guint row = 0; row < values->len; row++)
        g_string_append_printf(text, " %.9g", g_array_index(values, double, row));
}

static void append_series(GString *text, const LogSeries *series)
{
    g_string_append(text, text->len ? " | " : "");
    if (*series->label)
        g_string_append_printf(text, "[%s] ", series->label);
    g_string_append(text, series->axis && series->axis->role == COLUMN_TIME ? "second" : "at");
    append_values(text, series->samples->iterations);
    for (guint i = 0; i < series->samples->columns->len; i++) {
        const Column *column = series->samples->columns->pdata[i];
        g_string_append_printf(text, "; %s/%s", column->name,
                               column->informational ? "uncounted" : unit_names[column->unit]);
        append_values(text, column->values);
    }
}

const char *series_of(const char *log, const LogChoice *choice)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(log, strlen(log));
    g_autoptr(GPtrArray) tables = table_read_log(bytes, NULL, 0, &error);
    g_autoptr(GString) text = g_string_new(NULL);
    if (tables)
        log_choose_tables(tables, choice, &error);
    for (guint i = 0; !error && i < tables->len; i++) {
        LogTable *table = tables->pdata[i];
        g_autoptr(LogReading) reading =
            reading_of_table(table, choice, table->is_aside ? NULL : &error);
        for (guint k = 0; reading && k < reading->series->len; k++)
            append_series(text, reading->series->pdata[k]);
    }
    CHECK(!error || error->code == STATUS_BAD_INPUT);
    return test_keep(g_strdup(error ? error->message : text->str));
}
