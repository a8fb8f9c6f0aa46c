#include "store/csv/read.h"

#include "base/files.h"
#include "store/table/headed.h"
#include "store/table/read.h"

static Samples *samples_of(const LogTable *table, GError **error)
{
    const LogColumn *iterations = table->columns->pdata[0];
    for (guint row = 0; row < table->lines->len; row++)
        if (!(log_value(iterations, row) > (row ? log_value(iterations, row - 1) : -1))) {
            line_fail(error, g_array_index(table->lines, guint, row),
                      "iteration %.15g is out of order", log_value(iterations, row));
            return NULL;
        }
    Samples *samples = samples_new();
    g_array_unref(samples->iterations);
    samples->iterations = g_array_ref(iterations->values);
    for (guint i = 1; i < table->columns->len; i++) {
        const LogColumn *column = table->columns->pdata[i];
        const MetricInfo *info = metric_info(column->title);
        if (log_column_is_numeric(column) && !column->is_clock && (!info || info->fitted))
            samples_share_column(samples, column->title, column->unit, column->values);
    }
    return samples;
}

Samples *csv_read_samples(const char *path, GError **error)
{
    g_autoptr(GBytes) file = map_file(path, (size_t)LARGEST_LOG_GIB << 30, error);
    if (!file)
        return NULL;
    size_t size;
    const char *text = g_bytes_get_data(file, &size);
    g_autoptr(LogTable) table =
        headed_read_csv((LineCursor){text, size ? text + size : text, .mapping = text}, error);
    Samples *samples = table ? samples_of(table, error) : NULL;
    if (!samples)
        g_prefix_error(error, "%s: ", path);
    return samples;
}
