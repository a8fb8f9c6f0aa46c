#include "collect/watch/assess.h"

#include "analysis/judge.h"
#include "collect/watch/amend.h"
#include "collect/watch/blame.h"
#include "collect/watch/curves.h"
#include "collect/watch/holders.h"
#include "collect/watch/loop.h"
#include "present/figure.h"

#include <math.h>

enum { MOST_HELD_NAMED = 12 };

static CallId choose_marker(const Process *process, CallId per)
{
    if (per == NO_LOOP)
        return loop_choose(process);
    return process->rows[per]->len > 0 ? per : NO_LOOP;
}

static double heap_between(int64_t from, int64_t to)
{
    return from == NOT_SAMPLED || to == NOT_SAMPLED ? NAN : (double)(to - from);
}

static void measure_length(Result *result, const Process *process, CallId marker)
{
    const Record *record = process->record;
    const int64_t start = record->start.sample.value[METRIC_HEAP];
    result->phases.kept_after_teardown = heap_between(start, record->ending.heap);
    result->per = g_strdup(marker == NO_LOOP ? "run" : call_names[marker]);
    if (marker == NO_LOOP)
        return;
    const Row *first = loop_first_row(process, marker), *last = loop_last_row(process, marker);
    result->phases.setup = heap_between(start, first->sample.value[METRIC_HEAP]);
    result->seconds = (double)(last->time_ns - first->time_ns) / 1e9;
}

static void count_balances(Result *result, const Record *record)
{
    for (size_t type = 0; type < OBJECT_TYPES; type++) {
        const _Atomic uint64_t *changes = record->changes[type];
        if (!changes[CHANGE_CREATED] && !changes[CHANGE_RETAINED] && !changes[CHANGE_RELEASED])
            continue;
        Balance *balance = balance_new();
        *balance = (Balance){g_strdup(object_type_names[type]), changes[CHANGE_CREATED],
                             changes[CHANGE_RETAINED], changes[CHANGE_RELEASED]};
        g_ptr_array_add(result->balances, balance);
    }
    result->balance_iterations = result->iterations;
}

static const char *why_not_measured(MetricId id, const Record *record, CallId marker)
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

static void note_not_measured(Result *result, const Record *record, CallId marker)
{
    for (size_t id = 0; id < METRICS_FITTED; id++)
        if (!result_metric(result, metric_table[id].name))
            result_add_not_measured(result, metric_table[id].name,
                                    why_not_measured((MetricId)id, record, marker));
}

static char *describe_iteration(const Process *process, CallId marker, CallId per)
{
    if (marker == NO_LOOP && per != NO_LOOP)
        return g_strdup_printf("the program never calls %s, which --per names", call_names[per]);
    if (marker == NO_LOOP)
        return g_strdup("no OpenCL call repeats often enough to mark a loop");
    const CallId other = loop_elsewhere(process, marker);
    g_autofree char *hint =
        other == NO_LOOP
            ? NULL
            : g_strdup_printf("; %s repeats outside that loop, and --per %s measures it",
                              call_names[other], call_names[other]);
    return g_strconcat("an iteration is a call of ", call_names[marker], hint, NULL);
}

static void list_held(Watched *watched)
{
    guint count = 0;
    for (guint i = 0; i < watched->holders->len; i++) {
        const Holder *holder = watched->holders->pdata[i];
        if (holder->rate > 0 || ++count > MOST_HELD_NAMED)
            continue;
        g_autofree char *line = holder_line(holder->frames->pdata[0]);
        watched_add_finding(watched, g_strdup_printf("still held at exit: %s %s, from %s at %s",
                                                     figure_number((double)holder->held).text,
                                                     holder->type, holder->call, line));
    }
    if (count > MOST_HELD_NAMED)
        watched_add_finding(watched, g_strdup_printf("%u more lines hold references; see run.json",
                                                     count - MOST_HELD_NAMED));
}

/* A program that is stopped long after its last iteration may have been hanging. */
static void note_stall(Result *result, const Process *process, CallId marker)
{
    if (marker == NO_LOOP || process->record->ending.exited)
        return;
    const double idle = (double)g_get_monotonic_time() / G_USEC_PER_SEC -
                        (double)loop_last_row(process, marker)->time_ns / 1e9;
    if (idle > fmax(0.5, result->seconds / 4))
        watched_add_finding(result->watched,
                            g_strdup_printf("the loop stood still for about the last %s",
                                            figure_seconds(idle).text));
}

bool assess(Result *result, const Process *process, CallId per, const Run *run, GError **error)
{
    const Record *record = process->record;
    const CallId marker = choose_marker(process, per);
    g_autofree char *path = g_build_filename(run->dir, result->samples, NULL);
    g_autoptr(Samples) samples = curves_write(process, marker, path, error);
    if (!samples)
        return false;
    judge(result, samples);
    g_free(result->per);
    measure_length(result, process, marker);
    count_balances(result, record);
    note_not_measured(result, record, marker);
    if (marker != NO_LOOP)
        amend_with_loop(result, samples, process, marker);
    else if (per == NO_LOOP && result->balances->len > 0)
        amend_without_loop(result, process);
    holders_find(process, marker, result);
    blame_assign(result, process, marker);
    watched_add_finding(result->watched, describe_iteration(process, marker, per));
    note_stall(result, process, marker);
    if (record->identity.others)
        watched_add_finding(result->watched,
                            g_strdup("it uses other devices too, and the figures cover them all"));
    if (record->ending.exited || marker == NO_LOOP)
        list_held(result->watched);
    return true;
}
