#include "target/preload/preload.h"
#include "target/probe/probe.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Samples lie on average this fraction of the count apart, and at least one call. */
    SPACING = 256,
    /* The same for a call among launches or marks, which is unlikely to be the marker. */
    WIDE_SPACING = 16,
    /* Past the first iterations, one sample in so many has the costly metrics. */
    COSTLY_AT_FIRST = 64,
    COSTLY_EVERY = 4,
    FIRST_RECOUNT = 15, /* readings between two counts of the mappings */
    /* What the allocator keeps is measured where the resident memory or the heap has moved by this
     * fraction of the resident memory. */
    REMEASURE_FRACTION = 32,
    /* Queries and the like are sampled only after so many without any other call. */
    MINOR_RUN = 64,
};

typedef struct {
    bool minor;
    _Atomic uint64_t due;
    uint64_t taken;
    uint64_t progress; /* the launches and marks that there had been at its latest sample */
} SampleSchedule;

static struct {
    pthread_mutex_t lock;
    CallId per;
    SampleSchedule schedules[SERIES];
    uint64_t random;
    _Atomic uint64_t minor_run;
    int64_t address_space, outside_heap, mappings; /* as last read */
    uint64_t readings, recount_at;
    int64_t allocator_keeps, rss_then, heap_then;
} sampler;

/* Asking the allocator and listing the mappings each take up to a millisecond in a large program,
 * so both wait for the address space to change. Another thread may change it meanwhile. */
static void read_memory(WatchRow *row, int64_t tables)
{
    const MemorySizes memory = procfs_memory(THIS_PROCESS);
    const int64_t size = memory.address_space;
    if (size == 0)
        return;
    row->value[METRIC_RSS] = memory.resident - tables;
    if (size != sampler.address_space) {
        sampler.outside_heap = size - allocator_address_space() - blocks_table_size();
        sampler.readings = sampler.recount_at = 0;
        sampler.address_space = procfs_memory(THIS_PROCESS).address_space == size ? size : 0;
    }
    row->value[METRIC_MAPPED] = sampler.address_space ? sampler.outside_heap : NOT_SAMPLED;
}

static void read_costly(WatchRow *row)
{
    row->value[METRIC_FDS] = procfs_descriptors(THIS_PROCESS);
    row->value[METRIC_THREADS] = procfs_threads(THIS_PROCESS);
    row->value[METRIC_UNNAMED] = procfs_unnamed();
    /* Mappings are counted ever more seldom while they and the address space stay the same. */
    if (sampler.readings++ >= sampler.recount_at) {
        const int64_t mappings = procfs_mappings(THIS_PROCESS);
        sampler.readings = mappings == sampler.mappings ? sampler.readings : 0;
        sampler.recount_at = 2 * sampler.readings + FIRST_RECOUNT;
        sampler.mappings = mappings;
    }
    row->value[METRIC_MAPPINGS] = sampler.mappings;
    row->value[METRIC_DEVICE] = record->device = device_memory_read();
    if (row->value[METRIC_DEVICE] == NOT_SAMPLED)
        snprintf(record->device_problem, RECORD_TEXT, "%s", device_memory_problem());
}

static void measure_allocator(const WatchRow *row)
{
    const int64_t rss = row->value[METRIC_RSS], heap = row->value[METRIC_HEAP];
    if (rss == NOT_SAMPLED ||
        llabs(rss - sampler.rss_then) + llabs(heap - sampler.heap_then) < rss / REMEASURE_FRACTION)
        return;
    sampler.allocator_keeps = allocator_keeps();
    sampler.rss_then = rss;
    sampler.heap_then = heap;
}

static WatchRow read_row(SeriesId series, bool costly)
{
    WatchRow row = unsampled_row(record->calls[series].count, probe_now_ns());
    row.series = series;
    if (record->sees_heap) {
        const HeapParts heap = heap_sites_total();
        read_memory(&row, heap.tables);
        row_set_heap(&row, heap);
    }
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        row.references[type] = record_references(record, (ObjectType)type);
    if (costly) {
        read_costly(&row);
        measure_allocator(&row);
    }
    row.allocator_keeps = sampler.allocator_keeps;
    return row;
}

void sampler_open(CallId per)
{
    memset(&sampler, 0, sizeof sampler);
    pthread_mutex_init(&sampler.lock, NULL);
    sampler.per = per;
    for (size_t call = FIRST_CALL; call < CALL_IDS; call++)
        sampler.schedules[call].minor = call_is_minor((CallId)call);
    read_row(IN_APPLICATION, true); /* later readings start from this one */
    record->first_heap = heap_sites_total();
}

void sampler_open_device(cl_uint vendor_id)
{
    KEEP_THREAD_STATE;
    pthread_mutex_lock(&sampler.lock);
    device_memory_open(vendor_id);
    pthread_mutex_unlock(&sampler.lock);
}

static uint64_t spacing_of(SeriesId series)
{
    SampleSchedule *schedule = &sampler.schedules[series];
    const uint64_t marks = record->calls[SERIES_MARKS].count;
    const uint64_t progress =
        marks + (series != SERIES_MARKS && call_is_launch((CallId)series) ? 0 : record->launches);
    const bool among_others = progress != schedule->progress;
    schedule->progress = progress;
    return among_others && series != SERIES_MARKS && series != sampler.per ? WIDE_SPACING : SPACING;
}

/* An even spacing could beat against a period of the program's, and make a sawtooth look like a
 * slope. */
static uint64_t next_stride(uint64_t count, uint64_t spacing)
{
    sampler.random = hash_word(sampler.random, count);
    return count < 2 * spacing ? 1 : 1 + sampler.random % (2 * (count / spacing) - 1);
}

/* Another thread's call is never kept waiting: its sample is left to the next. */
static void sample(SeriesId series, uint64_t count)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    KEEP_THREAD_STATE;
    SampleSchedule *schedule = &sampler.schedules[series];
    if (count >= schedule->due) {
        const bool costly =
            schedule->taken < COSTLY_AT_FIRST || schedule->taken % COSTLY_EVERY == 0;
        const WatchRow row = read_row(series, costly);
        files_log(LOG_ROW, &row, sizeof row);
        schedule->taken++;
        schedule->due = row.iteration + next_stride(row.iteration, spacing_of(series));
    }
    pthread_mutex_unlock(&sampler.lock);
}

static bool may_mark_loop(SeriesId series)
{
    if (sampler.schedules[series].minor && series != sampler.per)
        return ++sampler.minor_run > MINOR_RUN;
    atomic_store_explicit(&sampler.minor_run, 0, memory_order_relaxed);
    return true;
}

void sampler_before(SeriesId series)
{
    const uint64_t count = record->calls[series].count;
    const bool may_mark = may_mark_loop(series);
    if (may_mark && (sampler.per == IN_APPLICATION || series == sampler.per) &&
        count >= sampler.schedules[series].due)
        sample(series, count);
    checkpoints_count_call(series, may_mark);
}
