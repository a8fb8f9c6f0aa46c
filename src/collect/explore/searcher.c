#include "collect/explore/explore.h"

#include "analysis/sequence/sequence.h"

enum {
    CALIBRATIONS = 4,       /* tries of each call */
    ALL_METRICS_EVERY = 16, /* sequences */
    LONGER_LOOK = 4,        /* times the window, before a cause is worth shrinking */
};

/* In seconds. A first launch may have to compile, which a repeat does not. */
static const double TIMEOUT = 8, TIMEOUT_AGAIN = 1.5, RESTART = 0.3;
/* Of the search, for the repeats of each known crash or hang. */
static const double SHARE_OF_KNOWN = 0.005;

/* Against the other kinds' shares, until each mistake has been made once. */
static const double SHARE_OF_NEW_MISTAKES = 0.85;

static const struct {
    double share;       /* of the time, with that of shrinking */
    double count_share; /* of the sequences, where their number is given */
    uint32_t window;
    bool is_slow; /* so it is traced at once */
} kinds[SEQUENCE_KINDS] = {
    [SEQUENCE_PLAIN] = {0.45, 0.6, 3, false},     [SEQUENCE_FRESH_CONTEXT] = {0.1, 0.11, 2, false},
    [SEQUENCE_PROGRAMS] = {0.25, 0.039, 1, true}, [SEQUENCE_MISTAKE] = {0.15, 0.25, 3, false},
    [SEQUENCE_CHAIN] = {0.05, 0.001, 1, false},
};

typedef struct {
    Search *search;
    Screener *screener;
    double spent[SEQUENCE_KINDS];
} Searcher;

#define LOCKED(search)                                                                             \
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&(search)->lock)

static double seconds_since(gint64 time)
{
    return (double)(g_get_monotonic_time() - time) / G_USEC_PER_SEC;
}

static bool goes_on(const Searcher *searcher)
{
    return g_get_monotonic_time() < searcher->search->deadline && !interrupted() &&
           !screener_has_ended(searcher->screener);
}

/* The cause that a sequence is being shrunk for. */
typedef struct {
    Searcher *searcher;
    SeenCause cause;
    ScreenPlan plan;
    gint64 began;
    GArray *along; /* SeenCause: those of the smallest sequence that has it */
    GArray *apart; /* SeenCause: those that came without it */
} Pursuit;

static bool still_shows(const Sequence *sequence, void *data)
{
    Pursuit *pursuit = data;
    if (seconds_since(pursuit->began) > pursuit->searcher->search->longest_shrink || interrupted())
        return false;
    g_auto(Observation) seen =
        screener_observe(pursuit->searcher->screener, sequence, pursuit->plan);
    const bool shows = seen_causes_include(seen.causes, pursuit->cause.place);
    GArray *noted = shows ? g_array_set_size(pursuit->along, 0) : pursuit->apart;
    g_array_append_vals(noted, seen.causes->data, seen.causes->len);
    return shows;
}

/* What most likely sets a cause off: the call that it is in, and any mistake. */
typedef struct {
    CallId call;
    bool is_mistaken;
} Trigger;

static bool has_trigger(const Sequence *sequence, void *data)
{
    const Trigger *trigger = data;
    bool has_call = trigger->call < (CallId)FIRST_CALL;
    for (size_t i = 0; i < sequence->step_count; i++)
        has_call |= sequence->steps[i].stage == STAGE_LOOP &&
                    step_function(&sequence->steps[i]) == trigger->call;
    return has_call && (!trigger->is_mistaken || sequence_mistaken_step(sequence));
}

/* Each try that shows a crash costs a new worker, and each try of a build may take seconds. So the
 * plainest sequence that has the trigger is worked out without the driver, and tried first. */
static Sequence *shrink_from_guess(Pursuit *pursuit, const Sequence *sequence)
{
    Trigger trigger = {pursuit->cause.call, sequence_mistaken_step(sequence) != NULL};
    const bool has_guess = (trigger.call || trigger.is_mistaken) && has_trigger(sequence, &trigger);
    g_autoptr(Sequence) guess = has_guess ? sequence_shrink(sequence, has_trigger, &trigger) : NULL;
    return sequence_shrink(guess && still_shows(guess, pursuit) ? guess : sequence, still_shows,
                           pursuit);
}

/* The sequence in its smallest form, or NULL where the cause does not come again. Leaves in
 * `along` only what never came without it. */
static Sequence *pursue(Pursuit *pursuit, const Sequence *sequence, bool is_slow)
{
    const ScreenPlan plan = pursuit->plan;
    pursuit->plan.window *= is_slow ? 1 : LONGER_LOOK;
    pursuit->plan.patient = true;
    if (!still_shows(sequence, pursuit))
        return NULL;
    pursuit->plan = plan;
    pursuit->plan.timeout = pursuit->cause.kind == SEEN_HANG && !is_slow ? TIMEOUT_AGAIN : TIMEOUT;
    Sequence *shrunk = shrink_from_guess(pursuit, sequence);
    for (guint i = pursuit->along->len; i-- > 0;) {
        const SeenCause other = g_array_index(pursuit->along, SeenCause, i);
        if (seen_causes_include(pursuit->apart, other.place) || other.kind != pursuit->cause.kind)
            g_array_remove_index(pursuit->along, i);
    }
    return shrunk;
}

static bool is_failure(SeenCause cause)
{
    return cause.kind == SEEN_CRASH || cause.kind == SEEN_HANG;
}

/* NULL where a known suspect explains the cause, which then gets the time that it has cost. */
static Sequence *unexplained_part(Search *search, SeenCause cause, const Sequence *sequence,
                                  double seconds)
{
    LOCKED(search);
    Suspect *known = suspects_explain(search->suspects, cause, sequence);
    if (known && is_failure(cause))
        suspect_note_repeat(known, cause, sequence, seconds + RESTART);
    if (known)
        return NULL;
    return cause.kind == SEEN_RESOURCE ? suspects_take_out(search->suspects, cause, sequence)
                                       : sequence_copy(sequence);
}

static Suspect *claim(Search *search, SeenCause cause, const Sequence *sequence)
{
    LOCKED(search);
    return suspects_explain(search->suspects, cause, sequence)
               ? NULL
               : suspects_begin(search->suspects, cause);
}

static void follow_up(Searcher *searcher, const Sequence *sequence, SeenCause cause,
                      ScreenPlan plan, SequenceKind kind, double seconds)
{
    Search *search = searcher->search;
    g_autoptr(Sequence) rest = unexplained_part(search, cause, sequence, seconds);
    g_autoptr(GArray) along = g_array_new(FALSE, FALSE, sizeof(SeenCause));
    g_autoptr(GArray) apart = g_array_new(FALSE, FALSE, sizeof(SeenCause));
    Pursuit pursuit = {searcher, cause, plan, g_get_monotonic_time(), along, apart};
    if (!rest || (rest->step_count < sequence->step_count && !still_shows(rest, &pursuit)))
        return;
    Suspect *suspect = claim(search, cause, rest);
    if (!suspect)
        return;
    Sequence *shrunk = pursue(&pursuit, rest, kinds[kind].is_slow);
    LOCKED(search);
    if (suspects_finish(search->suspects, suspect, shrunk, along) && cause.kind == SEEN_HANG)
        suspect->seconds_lost = seconds_since(pursuit.began);
}

/* Returns what the worker said of the sequence, after all that it showed has been followed up. */
static Screening examine(Searcher *searcher, const Sequence *sequence, ScreenPlan plan,
                         SequenceKind kind)
{
    const gint64 began = g_get_monotonic_time();
    g_auto(Observation) seen = screener_observe(searcher->screener, sequence, plan);
    const double seconds = seconds_since(began);
    g_mutex_lock(&searcher->search->lock);
    for (size_t call = 0; call < CALL_IDS; call++)
        searcher->search->called[call] |= seen.screening.called[call];
    g_mutex_unlock(&searcher->search->lock);
    for (guint i = 0; i < seen.causes->len && goes_on(searcher); i++)
        follow_up(searcher, sequence, g_array_index(seen.causes, SeenCause, i), plan, kind,
                  seconds);
    return seen.screening;
}

/* A device's version promises calls that it then refuses, and sequences that need them are wasted.
 */
static gpointer calibrate(gpointer data)
{
    Searcher *searcher = data;
    const ScreenPlan once = {.timeout = TIMEOUT};
    Capabilities *device = &searcher->search->capabilities;
    *device = searcher->screener->capabilities;
    bool *refused = device->refused;
    bool works[CALL_IDS] = {false};
    for (guint64 round = 0; round < CALIBRATIONS; round++) {
        for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS && goes_on(searcher); call++) {
            Capabilities hopeful = *device;
            hopeful.refused[call] = false;
            g_autoptr(Sequence) sequence =
                works[call] ? NULL : generate_single_call(&hopeful, call, round);
            if (!sequence)
                continue;
            const Screening seen = examine(searcher, sequence, once, SEQUENCE_PLAIN);
            for (size_t other = 0; other < CALL_IDS; other++) {
                works[other] |= seen.succeeded[other];
                refused[other] = !works[other] && (refused[other] || seen.called[other]);
            }
            const bool crashed = !seen.failed && !seen.called[call];
            refused[call] |= crashed && !works[call];
        }
    }
    LOCKED(searcher->search);
    searcher->search->mistakes_offered = generate_mistake_count(device);
    return NULL;
}

guint64 search_sequences(const Search *search)
{
    guint64 sum = 0;
    for (size_t kind = 0; kind < SEQUENCE_KINDS; kind++)
        sum += search->taken[kind];
    return sum;
}

static double served(const Searcher *searcher, SequenceKind kind)
{
    const Search *search = searcher->search;
    if (search->most_sequences)
        return (double)(search->taken[kind] + 1) / kinds[kind].count_share;
    const bool is_new = kind == SEQUENCE_MISTAKE && search->taken[kind] < search->mistakes_offered;
    return searcher->spent[kind] / (is_new ? SHARE_OF_NEW_MISTAKES : kinds[kind].share);
}

/* Takes the next sequence of the kind that is owed most. Returns false after the last one. */
static bool take_next(Searcher *searcher, SequenceKind *next, guint64 *number)
{
    Search *search = searcher->search;
    LOCKED(search);
    if (search->most_sequences && search_sequences(search) == search->most_sequences)
        return false;
    *next = SEQUENCE_PLAIN;
    for (SequenceKind kind = SEQUENCE_PLAIN; kind <= SEQUENCE_CHAIN; kind++)
        if (served(searcher, kind) < served(searcher, *next))
            *next = kind;
    *number = search->taken[*next]++;
    return true;
}

/* Any sequence that builds in its loop is as slow as those that are made to. */
static SequenceKind kind_by_cost(const Sequence *sequence, SequenceKind kind)
{
    for (size_t i = 0; i < sequence->step_count; i++)
        if (sequence->steps[i].stage == STAGE_LOOP &&
            signatures[sequence->steps[i].call].action == ACTION_BUILD)
            return SEQUENCE_PROGRAMS;
    return kind;
}

/* NULL for a sequence without a mistake. */
static gpointer mistake_key(const Sequence *sequence)
{
    const CallStep *step = sequence_mistaken_step(sequence);
    return step ? GUINT_TO_POINTER(step_function(step) << 16 | step->mistake.row << 8 |
                                   step->mistake.argument)
                : NULL;
}

static void screen(Searcher *searcher, SequenceKind kind, guint64 number)
{
    Search *search = searcher->search;
    const double allowance =
        search->most_sequences ? 0 : SHARE_OF_KNOWN * seconds_since(search->began);
    g_autoptr(Sequence) generated =
        generate_sequence(&search->capabilities, search->seed, kind, number);
    g_mutex_lock(&search->lock);
    g_autoptr(Sequence) sequence = suspects_avoid(search->suspects, generated, allowance);
    gpointer mistake = mistake_key(sequence);
    const bool is_fatal = g_hash_table_lookup(search->mistakes, mistake);
    g_mutex_unlock(&search->lock);
    if (is_fatal) {
        sequence_remove(sequence, (size_t)(sequence_mistaken_step(sequence) - sequence->steps));
        sequence_repair(sequence);
    }

    kind = kind_by_cost(sequence, kind);
    const bool all_metrics = number % ALL_METRICS_EVERY == 0;
    ScreenPlan plan = {.window = kinds[kind].window,
                       .traced = kinds[kind].is_slow && !all_metrics,
                       .all_metrics = all_metrics,
                       .timeout = TIMEOUT};
    const Screening seen = examine(searcher, sequence, plan, kind);
    if (mistake && !is_fatal && !seen.failed) {
        LOCKED(search);
        const bool ended = !seen.called[step_function(sequence_mistaken_step(sequence))];
        g_hash_table_insert(search->mistakes, mistake, GINT_TO_POINTER(ended));
    }
    if (seen.grew[METRIC_HEAP]) {
        plan.traced = true;
        examine(searcher, sequence, plan, kind);
    }
}

void searcher_examine(Search *search, Screener *screener, const Sequence *sequence)
{
    Searcher searcher = {.search = search, .screener = screener};
    const SequenceKind kind = kind_by_cost(sequence, SEQUENCE_PLAIN);
    ScreenPlan plan = {
        .window = kinds[kind].window, .traced = true, .timeout = TIMEOUT, .by_call = true};
    const Screening traced = examine(&searcher, sequence, plan, kind);
    plan = (ScreenPlan){.window = plan.window, .all_metrics = true, .timeout = TIMEOUT};
    if (!traced.failed)
        examine(&searcher, sequence, plan, kind);
}

void searcher_run(Search *search)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Screener) screener =
        screener_new(search->driver, search->device, search->options, search->sandbox, &error);
    if (screener) {
        Searcher searcher = {.search = search, .screener = screener};
        g_once(&search->calibration, calibrate, &searcher);
        SequenceKind kind;
        for (guint64 number; goes_on(&searcher) && take_next(&searcher, &kind, &number);) {
            const gint64 began = g_get_monotonic_time();
            screen(&searcher, kind, number);
            searcher.spent[kind] += seconds_since(began);
        }
    }
    const GError *problem = screener ? screener->error : error;
    LOCKED(search);
    if (problem && !search->error)
        search->error = g_error_copy(problem);
}
