/* A checkpoint logs what every site holds. This file decides when one is taken. */
#include "target/probe/probe.h"
#include "target/recorder/recorder.h"

#include <pthread.h>
#include <string.h>

enum {
    /* Checkpoints lie this fraction of the calls so far apart, on average. */
    SPACING = 128,
    /* After a site has begun to rise, they start closer and move apart by this fraction, so that
     * a short phase late in a long run has a curve too. */
    SPACING_AFTER_NEWS = 8,
    CLOSEST_SPACING = 4096,
    /* While the program makes no calls, they lie this fraction of that time apart, or more. */
    SPACING_BY_CLOCK = 32,
    SHORTEST_IDLE_NS = 20 * 1000 * 1000,
    MOST_PHASES = 1 << 16,
    /* After so many changes of phase, only a new one gets a checkpoint of its own. */
    MOST_CHANGES_OF_PHASE = 4096,
};

static struct {
    pthread_mutex_t lock;  /* recursive, since a signal handler may call exit */
    _Atomic uint64_t due;  /* in ticks, as are the next two */
    _Atomic uint64_t wait; /* how long it may be put off for the call that the last one came at */
    uint64_t news;         /* when a site last began to rise */
    _Atomic SeriesId series;
    uint64_t logged_calls[SERIES];
    uint64_t recent_holdings[NEIGHBOURS]; /* their keys, the latest first */
    bool holdings_are_new;
    unsigned in_a_row;

    uint64_t ticks_at_poll;
    int64_t idle_since_ns, latest_ns;

    uint32_t phase, phase_count, changes_of_phase;
    bool phases_are_mixed; /* since the last checkpoint */
} state;

static struct {
    uint64_t hash;
    uint32_t number;
} phases[2 * MOST_PHASES];

void checkpoints_open(void)
{
    if (state.phase_count > 0)
        memset(phases, 0, sizeof phases);
    memset(&state, 0, sizeof state);
    state.lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    heap_sites_begin_log();
    state.idle_since_ns = record->began_ns;
}

static void note_holdings(uint64_t key)
{
    state.holdings_are_new = true;
    for (size_t i = NEIGHBOURS; i-- > 0;) {
        state.holdings_are_new &= state.recent_holdings[i] != key;
        state.recent_holdings[i] = i > 0 ? state.recent_holdings[i - 1] : key;
    }
}

static void take(bool at_exit)
{
    KEEP_THREAD_STATE;
    Checkpoint checkpoint = {.at_exit = at_exit,
                             .phase = state.phases_are_mixed ? 0 : state.phase,
                             .time_ns = probe_now_ns(),
                             .work = record->work,
                             .rounds = record->rounds};
    for (SeriesId id = 0; id < SERIES; id++) {
        const uint64_t calls = record->calls[id].count;
        if (calls != state.logged_calls[id])
            files_log_level((SiteLevel){.site = FIRST_SERIES_SITE + id, .calls = calls});
        state.logged_calls[id] = calls;
    }
    const uint64_t calls_ended = objects_calls_ended();
    const bool new_blocks = heap_sites_log(at_exit);
    const bool new_objects = objects_log(&checkpoint, calls_ended);
    files_log_checkpoint(&checkpoint);
    note_holdings(checkpoint.holdings_key);
    if (new_objects || new_blocks || at_exit) {
        state.news = record->ticks;
        files_refresh_maps();
    }
    record->heap = heap_sites_total();
    state.latest_ns = checkpoint.time_ns;
    state.phases_are_mixed = false;
}

void checkpoints_take(bool at_exit)
{
    pthread_mutex_lock(&state.lock);
    take(at_exit);
    pthread_mutex_unlock(&state.lock);
}

/* An even spacing could beat against a period of the program's, and make a sawtooth look like a
 * slope. */
static uint64_t next_stride(uint64_t tick)
{
    const uint64_t widest = tick / SPACING, closest = tick / CLOSEST_SPACING;
    uint64_t mean = (tick - state.news) / SPACING_AFTER_NEWS;
    mean = mean < closest ? closest : mean > widest ? widest : mean;
    return 1 + mean / 2 + hash_word(0, tick) % (mean + 1);
}

/* Checkpoints compare best at one point of the loop. So they move to a mark or else to a launch,
 * and one that is due waits a while for the call that the last one came at. */
static void take_if_due(SeriesId series, uint64_t tick)
{
    enum { SHORTEST_WAIT = 16 };
    const bool is_best = series == state.series || series == SERIES_MARKS ||
                         (state.series != SERIES_MARKS && call_is_launch((CallId)series));
    if (tick < state.due + (is_best ? 0 : state.wait) || pthread_mutex_trylock(&state.lock) != 0)
        return;
    take(false);
    /* Where the holdings keep changing, checkpoints that lie close may still find them the same. */
    state.in_a_row = state.holdings_are_new ? (state.in_a_row + 1) % NEIGHBOURS : 0;
    const uint64_t stride = state.in_a_row ? 1 : next_stride(tick);
    state.series = series;
    state.due = tick + stride;
    state.wait = tick < SHORTEST_WAIT ? 0 : SHORTEST_WAIT + stride;
    pthread_mutex_unlock(&state.lock);
}

void checkpoints_count_call(SeriesId series, bool may_mark_loop)
{
    const uint64_t tick = may_mark_loop ? record->ticks++ : record->ticks;
    if (may_mark_loop)
        take_if_due(series, tick);
    SeriesCount *calls = &record->calls[series];
    if (calls->count++ == 0)
        calls->first = tick;
    calls->last = tick;
    if (series == SERIES_MARKS) {
        record->work++;
        record->rounds++;
    }
}

void checkpoints_by_clock(int64_t now_ns)
{
    if (pthread_mutex_trylock(&state.lock) != 0)
        return;
    if (record->ticks != state.ticks_at_poll) {
        state.ticks_at_poll = record->ticks;
        state.idle_since_ns = now_ns;
    }
    const int64_t idle = now_ns - state.idle_since_ns;
    if (idle >= SHORTEST_IDLE_NS &&
        now_ns - state.latest_ns >= SHORTEST_IDLE_NS + idle / SPACING_BY_CLOCK)
        take(false);
    pthread_mutex_unlock(&state.lock);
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
    if (phase != state.phase && (phase > known || state.changes_of_phase++ < MOST_CHANGES_OF_PHASE))
        take(false);
    else if (phase != state.phase)
        state.phases_are_mixed = true;
    state.phase = phase;
    pthread_mutex_unlock(&state.lock);
}
