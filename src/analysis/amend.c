#include "analysis/amend.h"

#include "analysis/old_code.h"

#include <math.h>

#define APPLICATION_HEAP (metric_table[METRIC_HEAP_APPLICATION].name)
#define DRIVER_HEAP (metric_table[METRIC_HEAP_DRIVER].name)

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
static void amend_without_loop(Result *result)
{
    for (guint i = 0; i < result->metrics->len; i++) {
        Metric *metric = result->metrics->pdata[i];
        const Balance *balance = result_balance(result, metric->name);
        if (balance && balance->held_several)
            continue;
        metric->fit = balance && balance->created ? fit_without_leak(GROWTH_ONE_TIME, SHAPE_STEP,
                                                                     balance_outstanding(balance))
                                                  : fit_without_leak(GROWTH_FLAT, SHAPE_FLAT, 0);
    }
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
static bool allow_for_new_code(Metric *metric, const Samples *samples, const GArray *new_code)
{
    const Column *column = samples_column(samples, metric->name);
    Fit level, falling;
    if (metric->fit.verdict < GROWTH_INCONCLUSIVE ||
        !fit_old_code(samples, column, new_code, LEAVE_OUT_CHANGES, &level))
        return false;
    if (level.verdict < GROWTH_INCONCLUSIVE) {
        metric->fit = level;
        metric->fit.verdict = GROWTH_ONE_TIME;
        metric->fit.shape = SHAPE_STEP;
        g_clear_pointer(&metric->explained_by, g_free);
        return true;
    }
    /* What still rises may be a sawtooth whose falls were left out. */
    fit_old_code(samples, column, new_code, LEAVE_OUT_RISES, &falling);
    if (metric->fit.verdict != GROWTH_LEAK || falling.verdict == GROWTH_LEAK)
        return false;
    make_inconclusive(&metric->fit, NAN);
    return true;
}

static void allow_for_stages(Result *result, const Samples *samples)
{
    const GArray *new_code = result->evidence->new_code;
    bool amended = false;
    for (guint i = 0; i < result->metrics->len; i++)
        amended = allow_for_new_code(result->metrics->pdata[i], samples, new_code) || amended;
    if (amended)
        result_add_finding(result, FINDING_NEW_CODE, NULL, NAN);
}

/* Commands that were enqueued faster than they ran look like a leak until they are waited for. */
static void allow_for_backlog(Result *result)
{
    if (growth_of(result, DRIVER_HEAP) < GROWTH_INCONCLUSIVE || !result->evidence->freed_by_wait)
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
    result_add_finding(result, FINDING_DRAINED, NULL, NAN);
}

static double last_sampled(const Samples *samples, const char *name)
{
    g_auto(Sampled) sampled = samples_series(samples, samples_column(samples, name));
    return sampled.series.y[sampled.series.count - 1];
}

static bool was_all_given_back(const Result *result, const Samples *samples)
{
    bool freed = false;
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        if (growth_of(result, balance->type) != GROWTH_LEAK)
            continue;
        if (balance_outstanding(balance) > last_sampled(samples, balance->type) / 2)
            return false;
        freed = true;
    }
    if (!freed && growth_of(result, DRIVER_HEAP) == GROWTH_LEAK)
        return false;
    if (growth_of(result, APPLICATION_HEAP) != GROWTH_LEAK)
        return freed;
    return !result->evidence->own_blocks_kept && (freed || result->evidence->own_blocks_freed);
}

static void allow_for_collector(Result *result, const Samples *samples)
{
    if (result->iterations >= SHORT_LOOP || !was_all_given_back(result, samples))
        return;
    for (guint i = 0; i < result->metrics->len; i++) {
        Metric *metric = result->metrics->pdata[i];
        const bool is_resource = metric->unit == UNIT_COUNT && metric_info(metric->name);
        if (metric->fit.verdict == GROWTH_LEAK && !is_resource)
            make_inconclusive(&metric->fit, LONG_LOOP);
    }
    result_add_finding(result, FINDING_GIVEN_BACK, NULL, NAN);
}

/* The two heaps are less noisy than their total, so their verdicts override it. A part that agrees
 * with the total is not reported again. */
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

void amend_watched(Result *result, const Samples *samples)
{
    if (result_has_loop(result)) {
        allow_for_stages(result, samples);
        allow_for_backlog(result);
        allow_for_collector(result, samples);
        reconcile_heaps(result);
    } else if (!result->watched->missing_call && result->balances->len > 0) {
        amend_without_loop(result);
    }
}
