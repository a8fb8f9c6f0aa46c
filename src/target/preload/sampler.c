#include "target/preload/sampler.h"

#include "target/preload/checkpoints.h"
#include "target/preload/files.h"
#include "target/preload/heap_sites.h"
#include "target/probe/device.h"
#include "target/probe/probe.h"
#include "target/probe/procfs.h"
#include "target/recorder/hash.h"
#include "target/recorder/malloc.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Samples lie on average this fraction of the count apart, and at least one call. */
    SPACING = 256,
    /* The same for a call that comes among launches or marks, and so is unlikely to be the marker.
     */
    WIDE_SPACING = 16,
    /* Past the first iterations, one sample in so many has the costly metrics. */
    COSTLY_AT_FIRST = 64,
    COSTLY_EVERY = 4,
    /* The mappings are counted where the address space has changed, and once in so many readings.
     */
    RECOUNT_EVERY = 16,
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
    int64_t mappings, address_space;
    unsigned readings;
} sampler;

/* A large program has thousands, and the kernel takes a millisecond to list them. */
static int64_t count_mappings(const Sample *sample)
{
    const int64_t *value = sample->value;
    const bool known = value[METRIC_MAPPED] != NOT_SAMPLED;
    const int64_t size = known ? value[METRIC_MAPPED] : 0;
    if (!known || size != sampler.address_space || sampler.readings++ % RECOUNT_EVERY == 0)
        sampler.mappings = procfs_mappings();
    sampler.address_space = size;
    return sampler.mappings;
}

static void read_costly(Sample *sample)
{
    sample->value[METRIC_FDS] = procfs_descriptors();
    sample->value[METRIC_THREADS] = procfs_threads();
    sample->value[METRIC_UNNAMED] = procfs_unnamed();
    sample->value[METRIC_MAPPINGS] = count_mappings(sample);
    sample->value[METRIC_DEVICE] = sampler.record->device = device_memory_read();
    if (sample->value[METRIC_DEVICE] == NOT_SAMPLED)
        snprintf(sampler.record->device_problem, RECORD_TEXT, "%s", device_memory_problem());
}

static WatchRow read_row(SeriesId series, bool costly)
{
    const Record *record = sampler.record;
    WatchRow row = {.series = series,
                    .time_ns = probe_now_ns(),
                    .new_code = record->new_code,
                    .backlog = counts_have_backlog(&record->counts)};
    for (size_t id = 0; id < METRICS; id++)
        row.sample.value[id] = NOT_SAMPLED;
    row.driver_heap = NOT_SAMPLED;
    if (!record->heap_problem[0]) {
        probe_read(&row.sample);
        const HeapParts heap = heap_sites_total();
        row.sample.value[METRIC_HEAP] = heap.application + heap.driver;
        row.driver_heap = heap.driver;
    }
    /* Other threads may have gone on since this call was counted. */
    row.sample.iteration = series == IN_APPLICATION ? 0 : record->calls[series] - 1;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        row.held[type] = counts_held(&record->counts, (ObjectType)type);
    if (costly)
        read_costly(&row.sample);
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

    const char *problem = probe_open_as_guest();
    if (problem && malloc_is_replaced())
        problem = "the program has an allocator of its own";
    snprintf(record->heap_problem, RECORD_TEXT, "%s", problem ? problem : "");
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
    const uint64_t marks = record->calls[SERIES_MARKS];
    const uint64_t progress = marks + (call_is_launch((CallId)series) ? 0 : record->launches);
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
    const uint64_t count = sampler.record->calls[series]++;
    if (!may_mark_loop(series))
        return;
    const int saved_errno = errno;
    if ((sampler.per == IN_APPLICATION || series == sampler.per) &&
        count >= sampler.schedules[series].due)
        sample(series, count);
    checkpoints_before_call(series);
    errno = saved_errno;
}
