#include "collect/watch/parts.h"

#include "store/csv.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { COLUMN_FIRST_TYPE = METRIC_HEAP_DRIVER + 1, COLUMNS = COLUMN_FIRST_TYPE + OBJECT_TYPES };

/* A type of object that the process never had gets no column, apart from these. */
static bool has_column(const Record *record, ObjectType type)
{
    return type == OBJECT_EVENT || type == OBJECT_MEM ||
           record->changes[type][CHANGE_CREATED] + record->changes[type][CHANGE_RETAINED] > 0;
}

static Samples *empty_table(const Record *record)
{
    Samples *samples = samples_new();
    for (size_t id = 0; id < COLUMN_FIRST_TYPE; id++)
        samples_add_column(samples, metric_table[id].name, metric_table[id].unit);
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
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
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        if (has_column(record, (ObjectType)type))
            *cell++ = row->sample.iteration == 0 ? 0 : row->references[type];
}

static WatchRow unsampled_row(uint64_t iteration)
{
    WatchRow row = {.sample.iteration = iteration, .driver_heap = NOT_SAMPLED};
    for (size_t id = 0; id < METRICS; id++)
        row.sample.value[id] = NOT_SAMPLED;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        row.references[type] = NOT_SAMPLED;
    return row;
}

/* The whole process is one iteration. Of memory at two moments, only the heap can be judged. */
static GArray *rows_without_loop(const Process *process)
{
    WatchRow rows[] = {unsampled_row(0), unsampled_row(1)};
    const Record *record = process->record;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        rows[1].references[type] = record_references(record, (ObjectType)type);
    if (record->sees_heap) {
        rows[0].sample.value[METRIC_HEAP] = record->start.sample.value[METRIC_HEAP];
        rows[0].driver_heap = record->start.driver_heap;
        rows[1].sample.value[METRIC_HEAP] = record->heap.application + record->heap.driver;
        rows[1].driver_heap = record->heap.driver;
    }
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WatchRow)), rows,
                               G_N_ELEMENTS(rows));
}

/* No call follows the last iteration, so its row only says how many there were. */
static GArray *rows_of_loop(const Process *process, SeriesId marker)
{
    GArray *rows = g_array_copy(process->rows[marker]);
    const WatchRow last = unsampled_row(process->record->calls[marker].count);
    if (last.sample.iteration > g_array_index(rows, WatchRow, rows->len - 1).sample.iteration)
        g_array_append_val(rows, last);
    return rows;
}

Samples *curves_of_loop(const Process *process, SeriesId marker)
{
    Samples *samples = empty_table(process->record);
    g_autoptr(GArray) rows =
        marker == NO_LOOP ? rows_without_loop(process) : rows_of_loop(process, marker);
    for (guint i = 0; i < rows->len; i++) {
        const WatchRow *row = &g_array_index(rows, WatchRow, i);
        int64_t cells[COLUMNS] = {0};
        double values[COLUMNS];
        fill_cells(process->record, row, i > 0 ? row - 1 : NULL, cells);
        for (size_t column = 0; column < COLUMNS; column++)
            values[column] = cells[column] == NOT_SAMPLED ? NAN : (double)cells[column];
        samples_add_row(samples, (double)row->sample.iteration, values);
    }
    return samples;
}

Samples *curves_of_timeline(const GArray *timeline, int64_t from_ns)
{
    static const MetricId ids[] = {METRIC_RSS,  METRIC_WRITABLE,         METRIC_MAPPINGS,
                                   METRIC_FDS,  METRIC_THREADS,          METRIC_DEVICE,
                                   METRIC_HEAP, METRIC_HEAP_APPLICATION, METRIC_HEAP_DRIVER};
    Samples *samples = samples_new();
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        samples_add_column(samples, metric_table[ids[i]].name, metric_table[ids[i]].unit);
    for (guint i = 0; i < timeline->len; i++) {
        const OutsideRow *row = &g_array_index(timeline, OutsideRow, i);
        double values[G_N_ELEMENTS(ids)];
        for (size_t k = 0; k < G_N_ELEMENTS(ids); k++)
            values[k] = row->value[ids[k]] == NOT_SAMPLED ? NAN : (double)row->value[ids[k]];
        const int64_t milliseconds = (row->time_ns - from_ns) / 1000000;
        if (row->time_ns >= from_ns)
            samples_add_row(samples, (double)milliseconds / 1000, values);
    }
    return samples;
}

bool curves_write(const Samples *samples, const Run *run, const Result *result, GError **error)
{
    g_autofree char *path = g_build_filename(run->dir, result->samples, NULL);
    g_autofree char *draft = g_strconcat(path, ".draft", NULL);
    return csv_write_samples(draft, samples, error) &&
           (rename(draft, path) == 0 ||
            fail(error, STATUS_UNABLE, "cannot write %s: %s", path, g_strerror(errno)));
}
