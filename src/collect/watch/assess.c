#include "collect/watch/assess.h"

#include "analysis/growing_sites.h"
#include "analysis/judge.h"
#include "collect/account/holders.h"
#include "collect/watch/curves.h"
#include "collect/watch/loop.h"
#include "collect/watch/loop_evidence.h"

#include <math.h>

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
    g_free(result->per);
    result->per = g_strdup(marker == NO_LOOP ? PER_WITHOUT_LOOP : call_names[marker]);
    if (marker == NO_LOOP)
        return;
    const WatchRow *first = loop_first_row(process, marker), *last = loop_last_row(process, marker);
    result->phases.setup = heap_between(start, first->sample.value[METRIC_HEAP]);
    result->seconds = (double)(last->time_ns - first->time_ns) / 1e9;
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
    for (size_t id = 0; id < METRICS; id++)
        if (metric_table[id].fitted && !result_metric(result, metric_table[id].name))
            result_add_not_measured(result, metric_table[id].name,
                                    why_not_measured((MetricId)id, record, marker))
                ->absent = id == METRIC_DEVICE && record->identity.cpu;
}

static void describe_loop(Result *result, const Process *process, CallId marker, CallId per)
{
    Watched *watched = result->watched;
    watched->other_devices = process->record->identity.others;
    watched->reached_exit = process->record->ending.exited;
    if (marker == NO_LOOP) {
        watched->missing_call = g_strdup(call_names[per]);
        return;
    }
    watched->other_loop = g_strdup(call_names[loop_elsewhere(process, marker)]);
    /* A program that is stopped long after its last iteration may have been hanging. */
    const double idle = (double)g_get_monotonic_time() / G_USEC_PER_SEC -
                        (double)loop_last_row(process, marker)->time_ns / 1e9;
    if (!watched->reached_exit && idle > fmax(0.5, result->seconds / 4))
        watched->stood_still = idle;
}

/* Keeps those of the part of the heap that leaks. */
static void add_stacks(Result *result, const Process *process, GArray *growing)
{
    const double own = result_leak_rate(result, metric_table[METRIC_HEAP_APPLICATION].name);
    const double drivers = result_leak_rate(result, metric_table[METRIC_HEAP_DRIVER].name);
    for (guint i = growing->len; i-- > 0;) {
        const Site *site = &g_array_index(growing, Site, i);
        if (site->trace.depth == 0 || (site->place == IN_APPLICATION ? own : drivers) <= 0)
            g_array_remove_index(growing, i);
    }
    account_to_stacks(process->account, growing, result);
    if (growing->len > 0)
        result->stacks_share = account_stacks_rate(process->account, growing) / (own + drivers);
    else if (own + drivers > 0)
        result->stacks_note =
            g_strdup(process->record->no_stacks ? "--no-stacks was given"
                                                : "no one stack kept growing late in the loop");
}

bool assess(Result *result, const Process *process, CallId per, const Run *run, GError **error)
{
    const CallId marker = choose_marker(process, per);
    g_autofree char *path = g_build_filename(run->dir, result->samples, NULL);
    g_autoptr(Samples) samples = curves_write(process, marker, path, error);
    if (!samples)
        return false;
    measure_length(result, process, marker);
    describe_loop(result, process, marker, per);

    Account *account = process->account;
    for (size_t i = 0; i < CHECKPOINTS; i++)
        account->iterations[i] = (double)process->record->calls_at[i][marker];
    g_autoptr(GArray) growing = growing_sites(account->blocks, account->iterations);
    account_to_evidence(account, growing, result);
    if (marker != NO_LOOP)
        loop_add_evidence(result, process, marker, growing);

    judge(result, samples);
    result->balance_iterations = result->iterations;
    note_not_measured(result, process->record, marker);
    holders_find(account, result);
    add_stacks(result, process, growing);
    return true;
}
