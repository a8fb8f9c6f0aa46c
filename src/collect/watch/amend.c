#include "collect/watch/amend.h"

#include "analysis/judge.h"
#include "collect/watch/curves.h"
#include "collect/watch/loop.h"
#include "collect/watch/old_code.h"
#include "collect/watch/sites.h"

#include <math.h>

/* A garbage collector can take this many iterations to show that it comes round again. */
enum { SHORT_LOOP = 400, LONG_LOOP = 2000 };

static Metric *metric_named(Result *result, const char *name)
{
    return (Metric *)result_metric(result, name);
}

static Growth growth_of(const Result *result, const char *name)
{
    const Metric *metric = result_metric(result, name);
    return metric ? metric->fit.verdict : GROWTH_FLAT;
}

static Fit fit_without_leak(Growth verdict, Shape shape, double one_time)
{
    return (Fit){
        verdict,          shape,       .rate_high = NAN, .one_time = one_time, .settled_at = NAN,
        .end_level = NAN, .needs = NAN};
}

/* What a line takes once is one-time. One that holds several may be a loop too short to fit. */
void amend_without_loop(Result *result, const Process *process)
{
    for (ObjectType type = 0; type < (ObjectType)OBJECT_TYPES; type++) {
        Metric *metric = metric_named(result, object_type_names[type]);
        if (!metric || sites_hold_several(process, type))
            continue;
        const double held = (double)record_held(process->record, type);
        metric->fit = process->record->changes[type][CHANGE_CREATED]
                          ? fit_without_leak(GROWTH_ONE_TIME, SHAPE_STEP, held)
                          : fit_without_leak(GROWTH_FLAT, SHAPE_FLAT, 0);
    }
    judge_sum_up(result);
}

static void make_inconclusive(Fit *fit, double needs)
{
    fit->verdict = GROWTH_INCONCLUSIVE;
    fit->rate = fit->steady_rate = NAN;
    fit->rate_low = 0;
    fit->needs = needs;
}

/* A program that works through one kernel after another, as a benchmark does, pays for each once.
 * Those steps can be as regular as a leak's, but they end with its code. */
static bool allow_for_new_code(Metric *metric, const Samples *samples, const GArray *rows)
{
    const Column *column = samples_column(samples, metric->name);
    Fit level, falling;
    if (metric->fit.verdict < GROWTH_INCONCLUSIVE ||
        !fit_old_code(samples, column, rows, LEAVE_OUT_CHANGES, &level))
        return false;
    if (level.verdict < GROWTH_INCONCLUSIVE) {
        metric->fit = level;
        metric->fit.verdict = GROWTH_ONE_TIME;
        metric->fit.shape = SHAPE_STEP;
        g_clear_pointer(&metric->explained_by, g_free);
        return true;
    }
    /* What still rises may be a sawtooth whose falls were left out. */
    fit_old_code(samples, column, rows, LEAVE_OUT_RISES, &falling);
    if (metric->fit.verdict != GROWTH_LEAK || falling.verdict == GROWTH_LEAK)
        return false;
    make_inconclusive(&metric->fit, NAN);
    return true;
}

static void allow_for_stages(Result *result, const Samples *samples, const GArray *rows)
{
    bool amended = false;
    for (guint i = 0; i < result->metrics->len; i++)
        amended = allow_for_new_code(result->metrics->pdata[i], samples, rows) || amended;
    if (amended)
        watched_add_finding(result->watched,
                            g_strdup("steps that came only as the program reached new code do not "
                                     "count as a leak"));
}

/* Commands that were enqueued faster than they ran look like a leak until they are waited for. */
static void allow_for_backlog(Result *result, const Process *process, CallId marker)
{
    const Row *last = loop_last_row(process, marker);
    if (growth_of(result, DRIVER_HEAP) < GROWTH_INCONCLUSIVE || !last->backlog ||
        process->record->drained_ns < last->time_ns || !sites_freed_by_wait(process, marker))
        return;
    const bool own_grows = growth_of(result, APPLICATION_HEAP) >= GROWTH_INCONCLUSIVE;
    const char *const names[] = {DRIVER_HEAP, metric_table[METRIC_HEAP].name,
                                 metric_table[METRIC_RSS].name};
    for (size_t i = 0; i < (own_grows ? 1 : G_N_ELEMENTS(names)); i++) {
        Metric *metric = metric_named(result, names[i]);
        if (growth_of(result, names[i]) < GROWTH_INCONCLUSIVE)
            continue;
        metric->fit = fit_without_leak(GROWTH_ONE_TIME, SHAPE_SAWTOOTH, metric->fit.one_time);
        g_clear_pointer(&metric->explained_by, g_free);
    }
    watched_add_finding(result->watched,
                        g_strdup("memory grew while commands piled up in the queue, and was freed "
                                 "once the program waited for them"));
}

static bool was_all_given_back(const Result *result, const Process *process, CallId marker)
{
    Fate fate = {0};
    for (ObjectType type = 0; type < (ObjectType)OBJECT_TYPES; type++) {
        if (growth_of(result, object_type_names[type]) != GROWTH_LEAK)
            continue;
        const bool kept =
            record_held(process->record, type) > loop_last_row(process, marker)->held[type] / 2;
        fate.kept = fate.kept || kept;
        fate.freed = fate.freed || !kept;
    }
    if (fate.kept || (!fate.freed && growth_of(result, DRIVER_HEAP) == GROWTH_LEAK))
        return false;
    const Fate own = growth_of(result, APPLICATION_HEAP) == GROWTH_LEAK
                         ? sites_fate_in_application(process, marker)
                         : (Fate){0};
    return !own.kept && (fate.freed || own.freed);
}

static void allow_for_collector(Result *result, const Process *process, CallId marker)
{
    if (result->iterations >= SHORT_LOOP || !was_all_given_back(result, process, marker))
        return;
    for (guint i = 0; i < result->metrics->len; i++) {
        Metric *metric = result->metrics->pdata[i];
        const bool is_resource = metric->unit == UNIT_COUNT && metric_info(metric->name);
        if (metric->fit.verdict == GROWTH_LEAK && !is_resource)
            make_inconclusive(&metric->fit, LONG_LOOP);
    }
    watched_add_finding(result->watched,
                        g_strdup("what grew was given back after the loop, which is too short to "
                                 "tell a leak from garbage that had not been collected yet"));
}

/* Each part is quieter than their sum, so they have the say. Where the sum agrees with a part, it
 * speaks for both. */
static void reconcile_heaps(Result *result)
{
    Metric *heap = metric_named(result, metric_table[METRIC_HEAP].name);
    Metric *parts[] = {metric_named(result, APPLICATION_HEAP), metric_named(result, DRIVER_HEAP)};
    if (!heap || !parts[0] || !parts[1] || heap->fit.verdict < GROWTH_INCONCLUSIVE)
        return;
    const Metric *worse = parts[parts[1]->fit.verdict > parts[0]->fit.verdict];
    if (worse->fit.verdict < heap->fit.verdict)
        heap->explained_by = g_strdup(worse->name);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i]->fit.verdict == heap->fit.verdict)
            parts[i]->explained_by = g_strdup(heap->name);
}

void amend_with_loop(Result *result, const Samples *samples, const Process *process, CallId marker)
{
    allow_for_stages(result, samples, process->rows[marker]);
    allow_for_backlog(result, process, marker);
    allow_for_collector(result, process, marker);
    reconcile_heaps(result);
    judge_sum_up(result);
}
