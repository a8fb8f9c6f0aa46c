#include "target/preload/checkpoints.h"

#include "target/preload/files.h"
#include "target/preload/heap_sites.h"
#include "target/preload/objects.h"
#include "target/probe/probe.h"
#include "target/recorder/hash.h"

#include <pthread.h>
#include <string.h>

enum {
    /* The interval is this fraction of the calls, or of the time, so far. */
    SPACING = 32,
    /* And at most this fraction of the calls since the program last ran new code. */
    SPACING_IN_NEW_CODE = 4,
    /* Those denser ones get this fraction of the program's time at most. */
    TIME_SHARE = 25,
    SHORTEST_IDLE_NS = 20 * 1000 * 1000,
    MOST_PHASES = 1 << 16,
};

static struct {
    pthread_mutex_t lock;
    Record *record;
    _Atomic uint64_t ticks; /* the calls that may mark a loop */
    _Atomic uint64_t due, latest;
    _Atomic SeriesId series;
    _Atomic uint64_t new_code, new_code_tick;
    int64_t spent_ns;

    uint64_t ticks_at_poll;
    int64_t idle_since_ns, latest_ns;

    _Atomic uint32_t phase;
    uint32_t phase_count;
} state;

static struct {
    uint64_t hash;
    uint32_t number;
} phases[2 * MOST_PHASES];

void checkpoints_open(Record *record)
{
    if (state.phase_count > 0)
        memset(phases, 0, sizeof phases);
    memset(&state, 0, sizeof state);
    pthread_mutex_init(&state.lock, NULL);
    state.record = record;
    state.idle_since_ns = record->began_ns;
}

/* `before` is the call that the record has counted and that is yet to be made, or SERIES. */
static void take(CheckpointCause cause, SeriesId before)
{
    Record *record = state.record;
    Checkpoint checkpoint = {
        .cause = cause, .phase = state.phase, .time_ns = probe_now_ns(), .work = record->work};
    for (SeriesId id = 0; id < SERIES; id++)
        checkpoint.calls[id] = record->calls[id] - (id == before);
    files_log(LOG_CHECKPOINT, &checkpoint, sizeof checkpoint);
    heap_sites_log();
    if (record->uses_opencl)
        objects_log();
    files_refresh_maps();
    record->heap = heap_sites_total();
    state.latest_ns = probe_now_ns();
    state.spent_ns += state.latest_ns - checkpoint.time_ns;
}

void checkpoints_take(CheckpointCause cause)
{
    pthread_mutex_lock(&state.lock);
    take(cause, SERIES);
    pthread_mutex_unlock(&state.lock);
}

static bool has_time_to_spare(void)
{
    return state.spent_ns * TIME_SHARE < probe_now_ns() - state.record->began_ns;
}

/* They compare best at one point of the loop, so each waits a while for the last one's call. */
static bool is_due(SeriesId series, uint64_t tick)
{
    enum { LONGEST_WAIT = 16 };
    const uint64_t since = tick - state.latest, regular = state.due - state.latest;
    const uint64_t wait = series == state.series ? 0 : LONGEST_WAIT;
    if (tick < state.latest)
        return false;
    return since >= regular + wait * (1 + regular / LONGEST_WAIT) ||
           (since > (tick - state.new_code_tick) / SPACING_IN_NEW_CODE + wait &&
            has_time_to_spare());
}

void checkpoints_before_call(SeriesId series)
{
    const uint64_t tick = state.ticks++;
    if (state.new_code != state.record->new_code) {
        state.new_code = state.record->new_code;
        state.new_code_tick = tick;
    }
    /* A launch is the likeliest marker, so checkpoints move to it. */
    const bool is_better =
        series == SERIES_MARKS || (call_is_launch((CallId)series) && state.series != SERIES_MARKS);
    if (!is_due(is_better ? state.series : series, tick) || pthread_mutex_trylock(&state.lock) != 0)
        return;
    take(CHECKPOINT_CALL, series);
    state.series = series;
    state.latest = tick;
    state.due = tick + tick / SPACING + 1;
    pthread_mutex_unlock(&state.lock);
}

void checkpoints_by_clock(int64_t now_ns)
{
    if (pthread_mutex_trylock(&state.lock) != 0)
        return;
    if (state.ticks != state.ticks_at_poll) {
        state.ticks_at_poll = state.ticks;
        state.idle_since_ns = now_ns;
    }
    const int64_t idle = now_ns - state.idle_since_ns;
    if (idle >= SHORTEST_IDLE_NS && now_ns - state.latest_ns >= SHORTEST_IDLE_NS + idle / SPACING)
        take(CHECKPOINT_CLOCK, SERIES);
    pthread_mutex_unlock(&state.lock);
}

uint32_t checkpoints_phase(void)
{
    return state.phase;
}

static uint32_t number_of_phase(const char *name)
{
    const size_t length = strnlen(name, RECORD_PATH);
    const uint64_t hash = hash_bytes(0, name, length);
    size_t at = hash % (2 * MOST_PHASES);
    while (phases[at].number && phases[at].hash != hash)
        at = (at + 1) % (2 * MOST_PHASES);
    if (!phases[at].number && state.phase_count < MOST_PHASES) {
        phases[at].hash = hash;
        phases[at].number = ++state.phase_count;
        files_log(LOG_PHASE, name, length);
    }
    return phases[at].number;
}

void checkpoints_enter_phase(const char *name)
{
    pthread_mutex_lock(&state.lock);
    const uint32_t known = state.phase_count;
    const uint32_t phase = name && *name ? number_of_phase(name) : 0;
    if (phase != state.phase && (phase > known || has_time_to_spare()))
        take(CHECKPOINT_PHASE, SERIES);
    state.phase = phase;
    pthread_mutex_unlock(&state.lock);
}
