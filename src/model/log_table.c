#include "model/memory_log.h"

#include <math.h>

static void log_column_free(gpointer data)
{
    LogColumn *column = data;
    g_free(column->title);
    g_free(column->name);
    g_array_unref(column->values);
    g_clear_pointer(&column->labels, g_ptr_array_unref);
    g_free(column);
}

LogTable *log_table_new(void)
{
    LogTable *table = g_new0(LogTable, 1);
    table->columns = g_ptr_array_new_with_free_func(log_column_free);
    table->lines = g_array_new(FALSE, FALSE, sizeof(guint));
    return table;
}

void log_table_free(LogTable *table)
{
    g_ptr_array_unref(table->columns);
    g_array_unref(table->lines);
    g_free(table);
}

LogColumn *log_table_add_column(LogTable *table, const char *title)
{
    LogColumn *column = g_new0(LogColumn, 1);
    column->title = g_strdup(title);
    column->values = g_array_new(FALSE, FALSE, sizeof(double));
    g_ptr_array_add(table->columns, column);
    return column;
}

bool log_table_has(const LogTable *table, ColumnRole role)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        if (column->role == role && log_column_is_numeric(column))
            return true;
    }
    return false;
}

bool log_column_is_numeric(const LogColumn *column)
{
    for (guint row = 0; !column->labels && row < column->values->len; row++)
        if (!isnan(log_value(column, row)))
            return true;
    return false;
}

bool log_values_are_constant(const GArray *values)
{
    for (guint i = 1; i < values->len; i++)
        if (g_array_index(values, double, i) != g_array_index(values, double, 0))
            return false;
    return true;
}
