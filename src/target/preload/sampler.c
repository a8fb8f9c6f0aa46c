#include "target/preload/sampler.h"

#include "target/preload/files.h"
#include "target/preload/heap.h"
#include "target/preload/trace.h"
#include "target/probe/device.h"
#include "target/probe/probe.h"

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
    SHORTEST_BACKLOG = 16,
};

typedef struct {
    bool minor;
    _Atomic uint64_t due;
    uint64_t taken;
} Schedule;

static struct {
    pthread_mutex_t lock;
    Schedule schedules[CALL_IDS];
    uint32_t random;
    _Atomic uint64_t minor_run;

    /* Checkpoints are timed by the calls that are sampled at. */
    _Atomic uint64_t ticks;
    _Atomic uint64_t checkpoint_due;
    _Atomic CallId checkpoint_call;

    _Atomic uint64_t commands;
    _Atomic uint64_t unwaited;
} sampler;

static bool has_backlog(void)
{
    const uint64_t unwaited = sampler.unwaited;
    return unwaited >= SHORTEST_BACKLOG && unwaited >= sampler.commands / 4;
}

static Row read_row(Record *record, CallId call, bool costly)
{
    Row row = {.call = call, .time_ns = probe_now_ns(), .backlog = has_backlog()};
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
        row.held[type] = record_held(record, (ObjectType)type);
    if (costly)
        probe_read_costly(&row.sample);
    if (costly && row.sample.value[METRIC_DEVICE] == NOT_SAMPLED)
        snprintf(record->device_problem, RECORD_TEXT, "%s", device_memory_problem());
    return row;
}

void sampler_open(Session *session)
{
    memset(&sampler, 0, sizeof sampler);
    pthread_mutex_init(&sampler.lock, NULL);
    for (size_t call = FIRST_CALL; call < CALL_IDS; call++)
        sampler.schedules[call].minor = call_is_minor((CallId)call);

    Record *record = session->record;
    const char *problem = probe_open(NULL);
    if (problem && heap_is_replaced())
        problem = "the program has an allocator of its own";
    problem = problem ? problem : heap_split();
    snprintf(record->heap_problem, RECORD_TEXT, "%s", problem ? problem : "");
    record->start = read_row(record, IN_APPLICATION, true);
    record->ending.heap = NOT_SAMPLED;
}

void sampler_open_device(Session *session, cl_uint vendor_id)
{
    pthread_mutex_lock(&sampler.lock);
    if (!session->record->identity.cpu)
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
static void sample(Session *session, CallId call, uint64_t count)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    Schedule *schedule = &sampler.schedules[call];
    if (count >= schedule->due) {
        const bool costly =
            schedule->taken < COSTLY_AT_FIRST || schedule->taken % COSTLY_EVERY == 0;
        Row row = read_row(session->record, call, costly);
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

static void checkpoint(Session *session, CallId call, uint64_t tick)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    if (checkpoint_is_due(call, tick)) {
        Record *record = session->record;
        memmove(record->calls_at[0], record->calls_at[1],
                (CHECKPOINTS - 1) * sizeof *record->calls_at);
        for (size_t id = 0; id < CALL_IDS; id++)
            record->calls_at[CHECKPOINTS - 1][id] = record->calls[id] - (id == call);
        ledger_checkpoint(&session->references);
        ledger_checkpoint(&session->blocks);
        files_save_maps();
        sampler.checkpoint_call = call;
        sampler.checkpoint_due = tick + tick / 4 + 1;
    }
    pthread_mutex_unlock(&sampler.lock);
}

static bool may_mark_loop(const Session *session, CallId call)
{
    if (session->per != IN_APPLICATION)
        return call == session->per;
    if (sampler.schedules[call].minor)
        return ++sampler.minor_run > MINOR_RUN;
    atomic_store_explicit(&sampler.minor_run, 0, memory_order_relaxed);
    return true;
}

void sampler_before(Session *session, CallId call)
{
    const uint64_t count = session->record->calls[call]++;
    if (!may_mark_loop(session, call))
        return;
    const int saved_errno = errno;
    if (count >= sampler.schedules[call].due)
        sample(session, call, count);
    const uint64_t tick = sampler.ticks++;
    if (checkpoint_is_due(call, tick))
        checkpoint(session, call, tick);
    errno = saved_errno;
}

void sampler_after(Session *session, const Call *call)
{
    if (call->enqueued) {
        sampler.commands++;
        sampler.unwaited++;
    }
    if (!call->blocks && call->id != CALL_clFinish && call->id != CALL_clWaitForEvents)
        return;
    if (has_backlog()) {
        ledger_note_drained(&session->blocks);
        session->record->drained_ns = probe_now_ns();
    }
    sampler.unwaited = 0;
}

void sampler_close(Session *session)
{
    if (pthread_mutex_trylock(&sampler.lock) != 0)
        return;
    const Row row = read_row(session->record, IN_APPLICATION, false);
    session->record->ending.heap = row.sample.value[METRIC_HEAP];
    files_save_maps();
    pthread_mutex_unlock(&sampler.lock);
}
