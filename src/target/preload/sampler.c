#include "target/preload/sampler.h"

#include "target/preload/files.h"
#include "target/probe/device.h"
#include "target/probe/probe.h"
#include "target/recorder/heap.h"
#include "target/recorder/trace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Samples lie on average this fraction of the count apart, and at least one call. */
    SPACING = 256,
    /* Past the first iterations, one sample in so many has the costly metrics. */
    COSTLY_AT_FIRST = 64,
    COSTLY_EVERY = 4,
    /* Queries and the like are sampled only after so many without any other call. */
    MINOR_RUN = 64,
};

typedef struct {
    bool minor;
    _Atomic uint64_t due;
    uint64_t taken;
} SampleSchedule;

static struct {
    pthread_mutex_t lock;
    SampleSchedule schedules[CALL_IDS];
    uint32_t random;
    _Atomic uint64_t minor_run;

    /* Checkpoints are timed by the calls that are sampled at. */
    _Atomic uint64_t ticks;
    _Atomic uint64_t checkpoint_due;
    _Atomic CallId checkpoint_call;
} sampler;

static WatchRow read_row(Record *record, CallId call, bool costly)
{
    WatchRow row = {
        .call = call, .time_ns = probe_now_ns(), .backlog = counts_have_backlog(&record->counts)};
    for (size_t id = 0; id < METRICS; id++)
        row.sample.value[id] = NOT_SAMPLED;
    row.driver_heap = NOT_SAMPLED;
    if (!record->heap_problem[0]) {
        probe_read(&row.sample);
        row.driver_heap = heap_of_driver();
    }
    /* Other threads may have gone on since this call was counted. */
    row.sample.iteration = call == IN_APPLICATION ? 0 : record->calls[call] - 1;
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        row.held[type] = counts_held(&record->counts, (ObjectType)type);
    if (costly)
        probe_read_costly(&row.sample);
    if (costly && row.sample.value[METRIC_DEVICE] == NOT_SAMPLED)
        snprintf(record->device_problem, RECORD_TEXT, "%s", device_memory_problem());
    return row;
}

void sampler_open(Recording *recording)
{
    memset(&sampler, 0, sizeof sampler);
    pthread_mutex_init(&sampler.lock, NULL);
    for (size_t call = FIRST_CALL; call < CALL_IDS; call++)
        sampler.schedules[call].minor = call_is_minor((CallId)call);

    Record *record = recording->record;
    const char *problem = probe_open(NULL);
    if (problem && heap_is_replaced())
        problem = "the program has an allocator of its own";
    problem = problem ? problem : heap_split();
    snprintf(record->heap_problem, RECORD_TEXT, "%s", problem ? problem : "");
    record->start = read_row(record, IN_APPLICATION, true);
    record->ending.heap = NOT_SAMPLED;
}

void sampler_open_device(Recording *recording, cl_uint vendor_id)
{
    pthread_mutex_lock(&sampler.lock);
    if (!recording->record->identity.cpu)
        device_memory_open(vendor_id);
    pthread_mutex_unlock(&sampler.lock);
}

/* An even spacing could beat against a period of the program's, and make a sawtooth look like a
 * slope. */
static uint64_t next_stride(uint64_t count)
{
    sampler.random = ledger_hash(sampler.random, (uintptr_t)count);
    return count < 2 * SPACING ? 1 : 1 + sampler.random % (2 * (count / SPACING) - 1);
}

/* Another thread's call is never kept waiting: its sample is left to the next. */
static void sample(Recording *recording, CallId call, uint64_t count)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    SampleSchedule *schedule = &sampler.schedules[call];
    if (count >= schedule->due) {
        const bool costly =
            schedule->taken < COSTLY_AT_FIRST || schedule->taken % COSTLY_EVERY == 0;
        WatchRow row = read_row(recording->record, call, costly);
        Trace trace;
        trace_take(&trace);
        row.stack = ledger_hash_trace(0, &trace);
        files_add_row(&row);
        schedule->taken++;
        schedule->due = row.sample.iteration + next_stride(row.sample.iteration);
    }
    pthread_mutex_unlock(&sampler.lock);
}

/* Checkpoints compare best at one point of the loop, so each waits a while for the last's call. */
static bool checkpoint_is_due(CallId call, uint64_t tick)
{
    const uint64_t due = sampler.checkpoint_due;
    return tick >= due && (call == sampler.checkpoint_call || tick >= due + due / 4);
}

static void checkpoint(Recording *recording, CallId call, uint64_t tick)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    if (checkpoint_is_due(call, tick)) {
        Record *record = recording->record;
        memmove(record->calls_at[0], record->calls_at[1],
                (CHECKPOINTS - 1) * sizeof *record->calls_at);
        for (size_t id = 0; id < CALL_IDS; id++)
            record->calls_at[LAST_CHECKPOINT][id] = record->calls[id] - (id == call);
        recorder_checkpoint(&recording->recorder);
        files_save_maps();
        sampler.checkpoint_call = call;
        sampler.checkpoint_due = tick + tick / 4 + 1;
    }
    pthread_mutex_unlock(&sampler.lock);
}

static bool may_mark_loop(const Recording *recording, CallId call)
{
    if (recording->per != IN_APPLICATION)
        return call == recording->per;
    if (sampler.schedules[call].minor)
        return ++sampler.minor_run > MINOR_RUN;
    atomic_store_explicit(&sampler.minor_run, 0, memory_order_relaxed);
    return true;
}

void sampler_before(Recording *recording, CallId call)
{
    const uint64_t count = recording->record->calls[call]++;
    if (!may_mark_loop(recording, call))
        return;
    const int saved_errno = errno;
    if (count >= sampler.schedules[call].due)
        sample(recording, call, count);
    const uint64_t tick = sampler.ticks++;
    if (checkpoint_is_due(call, tick))
        checkpoint(recording, call, tick);
    errno = saved_errno;
}

void sampler_close(Recording *recording)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    const WatchRow row = read_row(recording->record, IN_APPLICATION, false);
    recording->record->ending.heap = row.sample.value[METRIC_HEAP];
    files_save_maps();
    pthread_mutex_unlock(&sampler.lock);
}
