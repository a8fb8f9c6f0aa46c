#include "target/preload/preload.h"
#include "target/probe/device.h"
#include "target/probe/probe.h"
#include "target/probe/procfs.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Samples lie on average this fraction of the count apart, and at least one call. */
    SPACING = 256,
    /* The same for a call that comes among launches or marks, and so is unlikely to be the marker.
     */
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
    Record *record;
    CallId per;
    SampleSchedule schedules[SERIES];
    uint64_t random;
    _Atomic uint64_t minor_run;
    int64_t address_space, outside_heap, mappings; /* as last read; the first in pages */
    uint64_t readings, recount_at;
    int64_t allocator_keeps, rss_then, heap_then;
} sampler;

typedef struct {
    int64_t size, resident;
} Pages;

static void take_pages(const char *line, void *pages)
{
    *(Pages *)pages = (Pages){strtoll(line, NULL, 10), strtoll(procfs_field(line, 1), NULL, 10)};
}

static Pages read_pages(void)
{
    Pages pages = {0};
    procfs_each_line("/proc/self/statm", take_pages, &pages);
    return pages;
}

/* Asking the allocator and listing the mappings each take up to a millisecond in a large program,
 * so both wait for the address space to change. Another thread may change it meanwhile. */
static void read_memory(Sample *sample)
{
    const Pages pages = read_pages();
    if (pages.size == 0)
        return;
    sample->value[METRIC_RSS] = pages.resident * getpagesize() - blocks_table_resident();
    if (pages.size != sampler.address_space) {
        sampler.outside_heap =
            pages.size * getpagesize() - allocator_address_space() - blocks_table_size();
        sampler.readings = sampler.recount_at = 0;
        sampler.address_space = read_pages().size == pages.size ? pages.size : 0;
    }
    sample->value[METRIC_MAPPED] = sampler.address_space ? sampler.outside_heap : NOT_SAMPLED;
}

static void read_costly(Sample *sample)
{
    sample->value[METRIC_FDS] = procfs_descriptors();
    sample->value[METRIC_THREADS] = procfs_threads();
    sample->value[METRIC_UNNAMED] = procfs_unnamed();
    /* Mappings are counted ever more seldom while they and the address space stay the same. */
    if (sampler.readings++ >= sampler.recount_at) {
        const int64_t mappings = procfs_mappings();
        sampler.readings = mappings == sampler.mappings ? sampler.readings : 0;
        sampler.recount_at = 2 * sampler.readings + FIRST_RECOUNT;
        sampler.mappings = mappings;
    }
    sample->value[METRIC_MAPPINGS] = sampler.mappings;
    sample->value[METRIC_DEVICE] = sampler.record->device = device_memory_read();
    if (sample->value[METRIC_DEVICE] == NOT_SAMPLED)
        snprintf(sampler.record->device_problem, RECORD_TEXT, "%s", device_memory_problem());
}

static void measure_allocator(const Sample *sample)
{
    const int64_t rss = sample->value[METRIC_RSS], heap = sample->value[METRIC_HEAP];
    if (rss == NOT_SAMPLED ||
        llabs(rss - sampler.rss_then) + llabs(heap - sampler.heap_then) < rss / REMEASURE_FRACTION)
        return;
    sampler.allocator_keeps = allocator_keeps();
    sampler.rss_then = rss;
    sampler.heap_then = heap;
}

static WatchRow read_row(SeriesId series, bool costly)
{
    const Record *record = sampler.record;
    WatchRow row = {.series = series, .time_ns = probe_now_ns(), .driver_heap = NOT_SAMPLED};
    for (size_t id = 0; id < METRICS; id++)
        row.sample.value[id] = NOT_SAMPLED;
    if (record->sees_heap) {
        read_memory(&row.sample);
        const HeapParts heap = heap_sites_total();
        row.sample.value[METRIC_HEAP] = heap.application + heap.driver;
        row.driver_heap = heap.driver;
    }
    row.sample.iteration = record->calls[series].count;
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        row.references[type] = record_references(record, (ObjectType)type);
    if (costly) {
        read_costly(&row.sample);
        measure_allocator(&row.sample);
    }
    row.allocator_keeps = sampler.allocator_keeps;
    return row;
}

void sampler_open(Record *record, CallId per)
{
    memset(&sampler, 0, sizeof sampler);
    pthread_mutex_init(&sampler.lock, NULL);
    sampler.record = record;
    sampler.per = per;
    for (size_t call = FIRST_CALL; call < CALL_IDS; call++)
        sampler.schedules[call].minor = call_is_minor((CallId)call);
    record->start = read_row(IN_APPLICATION, true);
}

void sampler_open_device(cl_uint vendor_id)
{
    pthread_mutex_lock(&sampler.lock);
    if (!sampler.record->identity.cpu)
        device_memory_open(vendor_id);
    pthread_mutex_unlock(&sampler.lock);
}

static uint64_t spacing_of(SeriesId series)
{
    const Record *record = sampler.record;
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
    SampleSchedule *schedule = &sampler.schedules[series];
    if (count >= schedule->due) {
        const bool costly =
            schedule->taken < COSTLY_AT_FIRST || schedule->taken % COSTLY_EVERY == 0;
        const WatchRow row = read_row(series, costly);
        files_log(LOG_ROW, &row, sizeof row);
        schedule->taken++;
        schedule->due =
            row.sample.iteration + next_stride(row.sample.iteration, spacing_of(series));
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
    const int saved_errno = errno;
    const uint64_t count = sampler.record->calls[series].count;
    const bool may_mark = may_mark_loop(series);
    if (may_mark && (sampler.per == IN_APPLICATION || series == sampler.per) &&
        count >= sampler.schedules[series].due)
        sample(series, count);
    checkpoints_count_call(series, may_mark);
    errno = saved_errno;
}
