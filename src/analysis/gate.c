#include "analysis/gate.h"

#include <math.h>

static bool has_no_size(const Metric *metric)
{
    const MetricInfo *info = metric_info(metric->name);
    return metric->unit == UNIT_UNKNOWN || info == &metric_table[METRIC_FDS] ||
           info == &metric_table[METRIC_THREADS];
}

/* Per iteration, and 0 for a metric that is not the reason for the result's growth. */
static double rate_of(const Metric *metric, const Result *result)
{
    if (metric->fit.verdict == GROWTH_LEAK)
        return metric->informational || metric_growth(metric) != GROWTH_LEAK ? 0 : metric->fit.rate;
    return result->growth == GROWTH_INCONCLUSIVE && metric_counts(metric) ? metric->observed : 0;
}

/* The metrics overlap, so the largest stands for them all. */
double gate_leak_size(const Result *result)
{
    double size = NAN;
    bool rises = result->verdict == VERDICT_LEAK;
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        const double rate = fmax(rate_of(metric, result), 0);
        rises = rises || rate > 0;
        if (rate > 0 && has_no_size(metric))
            return INFINITY;
        if (metric->unit == UNIT_BYTES)
            size = fmax(size, rate * (double)result->iterations);
    }
    double leaked = 0; /* a device's buffers may show in no metric */
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        leaked += site_growth(site) >= GROWTH_INCONCLUSIVE ? site->leaked : 0;
    }
    return isnan(size) && rises ? INFINITY : fmax(size, leaked);
}

/* Objects may be too small or too few to show in bytes. */
static bool has_undecided_rise(const Result *result)
{
    for (guint i = 0; i < result->metrics->len; i++)
        if (rate_of(result->metrics->pdata[i], result) > 0)
            return true;
    for (guint i = 0; i < result->sites->len; i++)
        if (site_growth(result->sites->pdata[i]) == GROWTH_INCONCLUSIVE)
            return true;
    return false;
}

static bool has_leak(const Result *result)
{
    return result->verdict == VERDICT_LEAK ||
           (result->metrics->len > 0 && result->growth == GROWTH_LEAK);
}

bool gate_tolerates(const Gate *gate, const Result *result)
{
    return has_leak(result) && gate_leak_size(result) < (double)gate->tolerate;
}

bool gate_excuses(const Gate *gate, const Result *result)
{
    return result->leaks_are_known || gate_tolerates(gate, result);
}

/* A leak passes the gate of one side only where it is known to be the other's. */
static bool fails_on_leak(const Gate *gate, Blame blame)
{
    return gate->verdicts[VERDICT_LEAK] || (gate->application && blame != BLAME_DRIVER) ||
           (gate->driver && blame != BLAME_APPLICATION);
}

bool gate_is_on_leaks(const Gate *gate)
{
    return fails_on_leak(gate, BLAME_UNKNOWN);
}

/* A command that clleak itself has ended has not failed. */
static bool command_failed(const Result *result)
{
    const bool was_ended = result->stop_reason == STOP_TIME ||
                           result->stop_reason == STOP_INTERRUPTED ||
                           result->stop_reason == STOP_MEMORY;
    return result->watched && !was_ended && result->watched->command_status > 0;
}

static bool is_listed(const Gate *gate, const Result *result)
{
    if ((gate->status && command_failed(result)) ||
        (gate->unreleased && result_unreleased(result) > 0) ||
        ((gate->misuse || gate->application) && result->misuses->len > 0))
        return true;
    if (result->verdict != VERDICT_LEAK && gate->verdicts[result->verdict] &&
        !result->failure_is_known)
        return true;
    if (has_leak(result))
        return fails_on_leak(gate, result->blame) && !gate_excuses(gate, result);
    return result->metrics->len > 0 && gate->verdicts[result->growth];
}

static bool may_hide_leak(const Gate *gate, const Result *result)
{
    if (result->watched && result->watched->problem)
        return true;
    return result->growth == GROWTH_INCONCLUSIVE &&
           (gate_leak_size(result) > (double)gate->tolerate ||
            (gate->tolerate == 0 && has_undecided_rise(result)));
}

Status gate_status(const Gate *gate, const Result *result)
{
    if (is_listed(gate, result))
        return STATUS_GATE_FAILED;
    const bool is_on_handles = gate->unreleased || gate->misuse;
    if (is_on_handles && result->watched && !result->variant && !result->watched->is_parent &&
        !result_has_account(result))
        return STATUS_UNABLE;
    return gate_is_on_leaks(gate) && may_hide_leak(gate, result) ? STATUS_UNABLE : STATUS_DONE;
}
