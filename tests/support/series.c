#include "support/series.h"

#include "analysis/memory_log/series.h"
#include "model/result.h"
#include "store/memory_log/reader.h"
#include "support/check.h"

#include <string.h>

static void append_values(GString *text, const GArray *values)
{
    for (guint row = 0; row < values->len; row++)
        g_string_append_printf(text, " %.9g", g_array_index(values, double, row));
}

static void append_series(GString *text, const LogSeries *series)
{
    if (series->samples->columns->len == 0)
        return;
    g_string_append(text, text->len ? " | " : "");
    g_string_append(text, series->may_be_mixed ? "mixed " : "");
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

const char *series_of(const char *log, const LogOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(log, strlen(log));
    g_autoptr(GPtrArray) tables = log_read_tables(bytes, options, &error);
    g_autoptr(GString) text = g_string_new(NULL);
    if (tables)
        log_choose_columns(tables, options, &error);
    for (guint i = 0; !error && i < tables->len; i++) {
        LogTable *table = tables->pdata[i];
        log_find_series(table, options, table->is_aside ? NULL : &error);
        for (guint k = 0; k < table->series->len; k++)
            append_series(text, table->series->pdata[k]);
    }
    CHECK(!error || error->code == STATUS_BAD_INPUT);
    return test_keep(g_strdup(error ? error->message : text->str));
}
