#include "collect/watch/curves.h"

#include "collect/watch/loop.h"
#include "store/csv/write.h"

#include <math.h>

enum { COLUMN_FIRST_TYPE = METRIC_HEAP_DRIVER + 1, COLUMNS = COLUMN_FIRST_TYPE + OBJECT_TYPES };

/* A type of object that the process never had gets no column, apart from these. */
static bool has_column(const Record *record, ObjectType type)
{
    return type == OBJECT_EVENT || type == OBJECT_MEM ||
           record->counts.changes[type][CHANGE_CREATED] +
                   record->counts.changes[type][CHANGE_RETAINED] >
               0;
}

static Samples *empty_table(const Record *record)
{
    Samples *samples = samples_new();
    for (size_t id = 0; id < COLUMN_FIRST_TYPE; id++)
        samples_add_column(samples, metric_table[id].name, metric_table[id].unit);
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        if (has_column(record, (ObjectType)type))
            samples_add_column(samples, object_type_names[type], UNIT_COUNT);
    return samples;
}

static void fill_cells(const Record *record, const WatchRow *row, const WatchRow *before,
                       int64_t *cells)
{
    memcpy(cells, row->sample.value, sizeof row->sample.value);
    if (before && row->time_ns)
        cells[METRIC_TIME] = (row->time_ns - before->time_ns) /
                             (int64_t)(row->sample.iteration - before->sample.iteration);
    cells[METRIC_HEAP_DRIVER] = row->driver_heap;
    cells[METRIC_HEAP_APPLICATION] =
        row->driver_heap == NOT_SAMPLED ? NOT_SAMPLED : cells[METRIC_HEAP] - row->driver_heap;
    int64_t *cell = cells + COLUMN_FIRST_TYPE;
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        if (has_column(record, (ObjectType)type))
            *cell++ = row->sample.iteration == 0 ? 0 : row->held[type];
}

static WatchRow unsampled_row(uint64_t iteration)
{
    WatchRow row = {.sample.iteration = iteration, .driver_heap = NOT_SAMPLED};
    for (size_t id = 0; id < METRICS; id++)
        row.sample.value[id] = NOT_SAMPLED;
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        row.held[type] = NOT_SAMPLED;
    return row;
}

/* Memory at two moments says nothing of growth, so these rows hold only the references. */
static GArray *rows_without_loop(const Record *record)
{
    WatchRow rows[] = {unsampled_row(0), unsampled_row(1)};
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        rows[1].held[type] = counts_held(&record->counts, (ObjectType)type);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WatchRow)), rows,
                               G_N_ELEMENTS(rows));
}

/* No call follows the last iteration, so its row only says how many there were. */
static GArray *rows_of_loop(const Process *process, CallId marker)
{
    GArray *rows = g_array_copy(process->rows[marker]);
    const WatchRow last = unsampled_row(process->record->calls[marker]);
    if (last.sample.iteration > loop_last_row(process, marker)->sample.iteration)
        g_array_append_val(rows, last);
    return rows;
}

static CsvWriter *open_writer(const Samples *samples, const char *path, GError **error)
{
    const char *names[COLUMNS];
    for (guint i = 0; i < samples->columns->len; i++)
        names[i] = ((const Column *)samples->columns->pdata[i])->name;
    return csv_writer_open(path, names, samples->columns->len, error);
}

Samples *curves_write(const Process *process, CallId marker, const char *path, GError **error)
{
    g_autoptr(Samples) samples = empty_table(process->record);
    CsvWriter *writer = open_writer(samples, path, error);
    if (!writer)
        return NULL;
    g_autoptr(GArray) rows =
        marker == NO_LOOP ? rows_without_loop(process->record) : rows_of_loop(process, marker);
    for (guint i = 0; i < rows->len; i++) {
        const WatchRow *row = &g_array_index(rows, WatchRow, i);
        int64_t cells[COLUMNS] = {0};
        double values[COLUMNS];
        fill_cells(process->record, row, i > 0 ? row - 1 : NULL, cells);
        for (size_t column = 0; column < COLUMNS; column++)
            values[column] = cells[column] == NOT_SAMPLED ? NAN : (double)cells[column];
        csv_writer_add(writer, row->sample.iteration, cells);
        samples_add_row(samples, (double)row->sample.iteration, values);
    }
    return csv_writer_close(writer, error) ? g_steal_pointer(&samples) : NULL;
}
