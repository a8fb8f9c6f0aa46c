#include "collect/watch/parts.h"

#include "collect/account/account.h"

/* Listing a large program's mappings holds it up for a millisecond. */
enum { COUNTS_EVERY = 4 };

struct Monitor {
    char *records;
    Record *head;
    GMutex lock;
    GHashTable *timelines; /* by stem */
};

Monitor *monitor_new(const char *records)
{
    Monitor *monitor = g_new0(Monitor, 1);
    monitor->records = g_strdup(records);
    monitor->head = g_new0(Record, 1);
    g_mutex_init(&monitor->lock);
    monitor->timelines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return monitor;
}

void monitor_free(Monitor *monitor)
{
    if (!monitor)
        return;
    g_hash_table_unref(monitor->timelines);
    g_mutex_clear(&monitor->lock);
    g_free(monitor->head);
    g_free(monitor->records);
    g_free(monitor);
}

static void add_to_status(WatchStatus *status, const Record *head, const OutsideRow *row,
                          const OutsideRow *first)
{
    const double device = head->device == NOT_SAMPLED ? 0 : (double)head->device;
    const double grown = (double)(row->value[METRIC_RSS] - first->value[METRIC_RSS]);
    status->most_growth = MAX(status->most_growth, MAX(grown, device));
    status->processes++;
    status->launches += head->launches;
    status->resident += (double)row->value[METRIC_RSS];
    status->device += device;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        status->held[type] += (double)record_references(head, (ObjectType)type);
}

static void sample_process(Monitor *monitor, const char *stem, WatchStatus *status)
{
    const Record *head = monitor->head;
    OutsideRow row;
    if (!process_read_head(stem, monitor->head) || !outside_read((pid_t)head->pid, &row) ||
        process_has_ended(stem))
        return;
    row.value[METRIC_RSS] -= head->heap.table;
    GArray *timeline = g_hash_table_lookup(monitor->timelines, stem);
    if (!timeline) {
        timeline = g_array_new(FALSE, FALSE, sizeof(OutsideRow));
        g_hash_table_insert(monitor->timelines, g_strdup(stem), timeline);
    }
    if (outside_row_is_due(timeline, row.time_ns)) {
        if (timeline->len % COUNTS_EVERY == 0)
            outside_read_counts((pid_t)head->pid, &row);
        row.value[METRIC_HEAP] = head->heap.application + head->heap.driver;
        row.value[METRIC_HEAP_APPLICATION] = head->heap.application;
        row.value[METRIC_HEAP_DRIVER] = head->heap.driver;
        g_array_append_val(timeline, row);
    }
    add_to_status(status, head, &row, &g_array_index(timeline, OutsideRow, 0));
}

WatchStatus monitor_sample(Monitor *monitor)
{
    WatchStatus status = {0};
    g_autoptr(GPtrArray) stems = process_list(monitor->records);
    g_mutex_lock(&monitor->lock);
    for (guint i = 0; i < stems->len; i++)
        sample_process(monitor, stems->pdata[i], &status);
    g_mutex_unlock(&monitor->lock);
    return status;
}

GArray *monitor_copy_timeline(Monitor *monitor, const char *stem)
{
    GArray *timeline = g_array_new(FALSE, FALSE, sizeof(OutsideRow));
    g_mutex_lock(&monitor->lock);
    const GArray *rows = g_hash_table_lookup(monitor->timelines, stem);
    if (rows)
        g_array_append_vals(timeline, rows->data, rows->len);
    g_mutex_unlock(&monitor->lock);
    return timeline;
}

void monitor_forget(Monitor *monitor, const char *stem)
{
    g_mutex_lock(&monitor->lock);
    g_hash_table_remove(monitor->timelines, stem);
    g_mutex_unlock(&monitor->lock);
}
