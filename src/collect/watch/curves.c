#include "collect/watch/parts.h"

#include "store/store.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

/* A cell is a metric's id, or METRIC_ROWS more than an object type. */
static void add_column(Samples *samples, const WatchRow *rows, size_t cell)
{
    const bool is_metric = cell < METRIC_ROWS;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < samples->iterations->len; i++) {
        const int64_t value =
            is_metric ? rows[i].value[cell] : rows[i].references[cell - METRIC_ROWS];
        g_array_append_vals(values, &(double){value == NOT_SAMPLED ? NAN : (double)value}, 1);
    }
    samples_share_column(
        samples, is_metric ? metric_table[cell].name : object_type_names[cell - METRIC_ROWS],
        is_metric ? metric_table[cell].unit : UNIT_COUNT, values);
}

/* The whole process is one iteration. Of memory at two moments, only the heap can be judged. */
static GArray *rows_without_loop(const Record *record)
{
    WatchRow rows[] = {unsampled_row(0, 0), unsampled_row(1, 0)};
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        rows[1].references[type] = record_references(record, (ObjectType)type);
    if (record->sees_heap) {
        row_set_heap(&rows[0], record->first_heap);
        row_set_heap(&rows[1], record->heap);
    }
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *rows), rows, G_N_ELEMENTS(rows));
}

/* No call follows the last iteration, so its row only says how many there were. */
static GArray *rows_of_loop(const Process *process, SeriesId marker)
{
    GArray *rows = g_array_copy(process->rows[marker]);
    WatchRow *row = (WatchRow *)rows->data;
    for (guint i = 1; i < rows->len; i++)
        row[i].value[METRIC_TIME] = (row[i].time_ns - row[i - 1].time_ns) /
                                    (int64_t)(row[i].iteration - row[i - 1].iteration);
    const WatchRow last = unsampled_row(process->record->calls[marker].count, 0);
    if (last.iteration > last_row(rows)->iteration)
        g_array_append_val(rows, last);
    return rows;
}

/* A type of object that the process never had gets no column, apart from events and buffers. */
Samples *curves_of_loop(const Process *process, SeriesId marker)
{
    const Record *record = process->record;
    g_autoptr(GArray) all =
        marker == NO_LOOP ? rows_without_loop(record) : rows_of_loop(process, marker);
    WatchRow *rows = (WatchRow *)all->data;
    if (rows[0].iteration == 0)
        memset(rows[0].references, 0, sizeof rows[0].references);
    Samples *samples = samples_new();
    for (guint i = 0; i < all->len; i++)
        samples_add_row(samples, (double)rows[i].iteration, NULL);
    for (size_t id = 0; id <= METRIC_HEAP_DRIVER; id++)
        add_column(samples, rows, id);
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        if (type == OBJECT_EVENT || type == OBJECT_MEM ||
            record->changes[type][CHANGE_CREATED] + record->changes[type][CHANGE_RETAINED] > 0)
            add_column(samples, rows, METRIC_ROWS + type);
    return samples;
}

Samples *curves_of_timeline(const GArray *timeline, int64_t from_ns)
{
    static const MetricId ids[] = {METRIC_RSS,  METRIC_WRITABLE,         METRIC_MAPPINGS,
                                   METRIC_FDS,  METRIC_THREADS,          METRIC_DEVICE,
                                   METRIC_HEAP, METRIC_HEAP_APPLICATION, METRIC_HEAP_DRIVER};
    Samples *samples = samples_new();
    const WatchRow *first = NULL;
    for (guint i = 0; i < timeline->len; i++) {
        const WatchRow *row = &g_array_index(timeline, WatchRow, i);
        const int64_t milliseconds = (row->time_ns - from_ns) / 1000000;
        if (row->time_ns < from_ns)
            continue;
        first = first ? first : row;
        samples_add_row(samples, (double)milliseconds / 1000, NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        add_column(samples, first, ids[i]);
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
