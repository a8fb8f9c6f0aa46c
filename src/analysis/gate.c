#include "analysis/gate.h"

#include <math.h>

static bool has_no_size(const Metric *metric)
{
    const MetricInfo *info = metric_info(metric->name);
    return metric->unit == UNIT_UNKNOWN || info == &metric_table[METRIC_FDS] ||
           info == &metric_table[METRIC_THREADS];
}

/* The metrics overlap, so the largest stands for them all. */
double gate_leak_size(const Result *result)
{
    double size = NAN;
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        const bool leaks = metric->fit.verdict == GROWTH_LEAK && !metric->informational;
        if (leaks && has_no_size(metric))
            return INFINITY;
        if (metric->unit == UNIT_BYTES)
            size = fmax(size, leaks ? metric->fit.rate * (double)result->iterations : 0);
    }
    double leaked = 0; /* a device's buffers may show in no metric */
    for (guint i = 0; i < result->sites->len; i++)
        leaked += ((const Site *)result->sites->pdata[i])->leaked;
    return isnan(size) ? INFINITY : fmax(size, leaked);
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

static bool fails_on_leak(const Gate *gate, Blame blame)
{
    return gate->verdicts[VERDICT_LEAK] ||
           (gate->application && (blame == BLAME_APPLICATION || blame == BLAME_BOTH)) ||
           (gate->driver && (blame == BLAME_DRIVER || blame == BLAME_BOTH));
}

/* A command that clleak itself has ended has not failed. */
static bool command_failed(const Result *result)
{
    const bool was_ended = result->stop_reason == STOP_TIME ||
                           result->stop_reason == STOP_INTERRUPTED ||
                           result->stop_reason == STOP_MEMORY;
    return result->watched && !was_ended && result->watched->command_status > 0;
}

bool gate_fails(const Gate *gate, const Result *result)
{
    if (gate->status && command_failed(result))
        return true;
    if (result->verdict != VERDICT_LEAK && gate->verdicts[result->verdict])
        return true;
    if (has_leak(result))
        return fails_on_leak(gate, result->blame) && !gate_tolerates(gate, result);
    return result->metrics->len > 0 && gate->verdicts[result->growth];
}
