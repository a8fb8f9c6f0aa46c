#include "collect/watch/parts.h"

#include "analysis/judge.h"
#include "analysis/watch/watch.h"

#include <math.h>

enum { FEWEST_MARKS = 3, SHORTEST_IDLE_SECONDS = 1 };

static const WatchRow *loop_first_row(const Process *process, SeriesId series)
{
    return &g_array_index(process->rows[series], WatchRow, 0);
}

static const WatchRow *loop_last_row(const Process *process, SeriesId series)
{
    return &g_array_index(process->rows[series], WatchRow, process->rows[series]->len - 1);
}

/* Stores each call that has samples, and the loop that the marker leaves out. */
static SeriesId choose_marker(Watched *watched, const Process *process, CallId per)
{
    const RepeatedCall *named = NULL;
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++) {
        const SeriesCount *calls = &process->record->calls[call];
        if (process->rows[call]->len == 0)
            continue;
        RepeatedCall *repeated = repeated_call_new();
        *repeated =
            (RepeatedCall){g_strdup(call_names[call]), calls->count, calls->first, calls->last};
        g_ptr_array_add(watched->loops, repeated);
        named = call == per ? repeated : named;
    }
    if (per == NO_LOOP && process->rows[SERIES_MARKS]->len >= FEWEST_MARKS)
        return SERIES_MARKS;
    const RepeatedCall *marker = per == NO_LOOP ? loop_choose(watched->loops) : named;
    const RepeatedCall *other = marker ? loop_elsewhere(watched->loops, marker) : NULL;
    watched->other_loop = other ? g_strdup(other->call) : NULL;
    return marker ? call_by_name(marker->call) : NO_LOOP;
}

/* When it was last known to run. */
static int64_t process_last_seen_ns(const Process *process)
{
    const GArray *timeline = process->timeline, *checkpoints = process->checkpoints;
    int64_t last = process->record->began_ns;
    if (timeline->len > 0)
        last = MAX(last, g_array_index(timeline, OutsideRow, timeline->len - 1).time_ns);
    if (checkpoints->len > 0)
        last = MAX(last, g_array_index(checkpoints, Checkpoint, checkpoints->len - 1).time_ns);
    return last;
}

static void set_per(Result *result, const char *per)
{
    g_free(result->per);
    result->per = g_utf8_make_valid(per, -1);
}

static const char *name_of_iteration(const Record *record, SeriesId marker)
{
    const char *given = record->iteration_name;
    if (marker == SERIES_MARKS)
        return *given && !g_str_equal(given, PER_WITHOUT_LOOP) ? given : "iteration";
    return marker == NO_LOOP ? PER_WITHOUT_LOOP : call_names[marker];
}

static double heap_between(int64_t from, int64_t to)
{
    return from == NOT_SAMPLED || to == NOT_SAMPLED ? NAN : (double)(to - from);
}

static void measure_length(Result *result, const Process *process, SeriesId marker)
{
    const Record *record = process->record;
    const int64_t start = record->start.sample.value[METRIC_HEAP];
    result->phases.kept_after_teardown = heap_between(start, record->ending.heap);
    if (marker == NO_LOOP)
        return;
    const WatchRow *first = loop_first_row(process, marker), *last = loop_last_row(process, marker);
    result->phases.setup = heap_between(start, first->sample.value[METRIC_HEAP]);
    result->seconds = (double)(last->time_ns - first->time_ns) / 1e9;
}

static const char *why_not_measured(MetricId id, const Record *record, SeriesId marker)
{
    if (id == METRIC_DISK)
        return "a watched program uses its own directories";
    if (id == METRIC_DEVICE && record->identity.cpu)
        return "a CPU device";
    if (marker == NO_LOOP)
        return "no loop";
    if (id == METRIC_DEVICE)
        return record->identity.device[0] ? record->device_problem : "no device was used";
    return metric_table[id].unit == UNIT_BYTES && record->heap_problem[0] ? record->heap_problem
                                                                          : "/proc cannot be read";
}

static void note_not_measured(Result *result, const Record *record, SeriesId marker)
{
    for (size_t id = 0; id <= METRIC_DEVICE; id++)
        if (!result_metric(result, metric_table[id].name))
            result_add_not_measured(result, metric_table[id].name,
                                    why_not_measured((MetricId)id, record, marker))
                ->absent =
                id == METRIC_DEVICE && (record->identity.cpu || !record->identity.device[0]);
}

static int64_t last_call_ns(const Process *process)
{
    int64_t last = process->record->began_ns;
    for (SeriesId series = FIRST_CALL; series < SERIES; series++)
        if (process->rows[series]->len > 0 &&
            (series == SERIES_MARKS || !call_is_minor((CallId)series)))
            last = MAX(last, loop_last_row(process, series)->time_ns);
    return last;
}

static void describe_life(Watched *watched, const Process *process)
{
    const Record *record = process->record;
    watched->running = process->running;
    watched->reached_exit = record->ending.exited;
    watched->last_call = process_seconds(process, last_call_ns(process));
    watched->lifetime = process_seconds(process, process_last_seen_ns(process));
    if (record->log_error)
        watched->problem =
            g_strconcat("its record is cut short: ", g_strerror(record->log_error), NULL);
    else if (record->heap_problem[0])
        watched->problem =
            g_strconcat("its memory could not be measured: ", record->heap_problem, NULL);
    for (guint i = 0; i < process->phases->len; i++) {
        watched->phases = g_renew(char *, watched->phases, i + 2);
        watched->phases[i] = g_strdup(process->phases->pdata[i]);
        watched->phases[i + 1] = NULL;
    }
}

static void describe_loop(Result *result, const Process *process, SeriesId marker, CallId per)
{
    Watched *watched = result->watched;
    watched->other_devices = process->record->identity.others;
    watched->no_kernel = process->record->launches == 0;
    watched->marked = marker == SERIES_MARKS;
    if (marker == NO_LOOP) {
        watched->missing_call = g_strdup(call_names[per]);
        return;
    }
    watched->allocator_keeps = (guint64)MAX(loop_last_row(process, marker)->allocator_keeps, 0);
    /* A program that is stopped long after its last iteration may have been hanging. */
    const double idle =
        watched->lifetime - process_seconds(process, loop_last_row(process, marker)->time_ns);
    if (!watched->reached_exit && idle > fmax(0.5, result->seconds / 4))
        watched->stood_still = idle;
}

Samples *assess_calls(Result *result, const Process *process, CallId per)
{
    const SeriesId marker = choose_marker(result->watched, process, per);
    Samples *samples = curves_of_loop(process, marker);
    set_per(result, name_of_iteration(process->record, marker));
    measure_length(result, process, marker);
    describe_life(result->watched, process);
    describe_loop(result, process, marker, per);
    account_to_result(process, marker, result);
    judge(result, samples);
    result->balance_iterations = result->iterations;
    note_not_measured(result, process->record, marker);
    return samples;
}

static void judge_by_clock(Result *result, const Samples *samples, double seconds)
{
    set_per(result, PER_SECOND);
    result->seconds = seconds;
    judge(result, samples);
}

Samples *assess_parent(Result *result, const Process *process)
{
    Samples *samples = curves_of_timeline(process->timeline, process->record->began_ns);
    describe_life(result->watched, process);
    result->watched->is_parent = true;
    account_to_result(process, NO_LOOP, result);
    judge_by_clock(result, samples, result->watched->lifetime);
    return samples;
}

static double growth_of_column(const Samples *samples, MetricId id)
{
    const GArray *values = samples_column(samples, metric_table[id].name)->values;
    return values->len
               ? g_array_index(values, double, values->len - 1) - g_array_index(values, double, 0)
               : 0;
}

static void drop_column(Samples *samples, MetricId id)
{
    g_ptr_array_remove(samples->columns, (gpointer)samples_column(samples, metric_table[id].name));
}

/* The heap's origins have been judged with the calls, and with them the pages that they fill. */
Samples *assess_idle_time(Result *result, const Process *process)
{
    const int64_t from = last_call_ns(process);
    const double seconds = (double)(process_last_seen_ns(process) - from) / 1e9;
    if (seconds < SHORTEST_IDLE_SECONDS)
        return NULL;
    Samples *samples = curves_of_timeline(process->timeline, from);
    if (4 * growth_of_column(samples, METRIC_HEAP) > growth_of_column(samples, METRIC_RSS))
        drop_column(samples, METRIC_RSS);
    drop_column(samples, METRIC_HEAP);
    drop_column(samples, METRIC_HEAP_APPLICATION);
    drop_column(samples, METRIC_HEAP_DRIVER);
    describe_life(result->watched, process);
    g_clear_pointer(&result->watched->phases, g_strfreev);
    result->watched->from_outside = true;
    result->evidence = evidence_new();
    result->evidence->loop_end = 0;
    judge_by_clock(result, samples, seconds);
    return samples;
}
