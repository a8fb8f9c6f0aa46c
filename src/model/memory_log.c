#include "model/memory_log.h"

static void series_free(gpointer data)
{
    LogSeries *series = data;
    g_free(series->label);
    samples_free(series->samples);
    g_free(series);
}

LogTable *log_table_new(char *const *titles)
{
    LogTable *table = g_new(LogTable, 1);
    *table = (LogTable){.columns = g_new0(LogColumn, g_strv_length((char **)titles) + 1),
                        .lines = g_array_new(FALSE, FALSE, sizeof(guint)),
                        .series = g_ptr_array_new_with_free_func(series_free)};
    for (guint i = 0; titles[i]; i++)
        table->columns[i] = (LogColumn){.title = *titles[i] ? g_strdup(titles[i])
                                                            : g_strdup_printf("column %u", i + 1),
                                        .has_title = *titles[i],
                                        .cells = g_string_new(NULL),
                                        .values = g_array_new(FALSE, FALSE, sizeof(double))};
    return table;
}

void log_table_free(LogTable *table)
{
    for (LogColumn *column = table->columns; column->title; column++) {
        g_free(column->title);
        g_free(column->name);
        g_string_free(column->cells, TRUE);
        g_array_unref(column->values);
    }
    g_free(table->columns);
    g_array_unref(table->lines);
    g_ptr_array_unref(table->series);
    g_free(table);
}

guint log_table_count(const LogTable *table, ColumnRole least, ColumnRole most)
{
    guint count = 0;
    for (const LogColumn *column = table->columns; column->title; column++)
        count += column->role >= least && column->role <= most;
    return count;
}
