/* A crash or a hang may be a race, which comes and goes on one and the same driver. */
#include "analysis/compare/compare.h"

#include <math.h>

/* Three failures of three, against none of three, come by chance just this often. */
static const double MOST_CHANCE = 0.05 + 1e-9;

static double measurements_of(const Result *result)
{
    return fmax((double)result->measurements, 1);
}

static double failures_of(const Result *result)
{
    return CLAMP((double)result->failed_measurements, verdict_is_failure(result->verdict),
                 measurements_of(result));
}

static double log_ways(double count, double chosen)
{
    return lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1);
}

/* Fisher's exact test, where the other side never failed: the chance that all the failures fall on
 * one side although both fail alike. */
static double chance_of(const Result *failing, const Result *other)
{
    const double own = measurements_of(failing), failures = failures_of(failing);
    return exp(log_ways(own, failures) - log_ways(own + measurements_of(other), failures));
}

/* A scenario with cases tries each in a process of its own, and what is unsupported never ran. */
static bool may_be_chance(const Result *failing, const Result *other)
{
    return (failing->verdict == VERDICT_CRASH || failing->verdict == VERDICT_TIMEOUT) &&
           failing->cases == 0 && other->verdict < VERDICT_UNSUPPORTED &&
           chance_of(failing, other) > MOST_CHANCE;
}

bool comparison_doubt_failures(Comparison *comparison)
{
    g_autoptr(GPtrArray) scenarios = comparison_scenarios(comparison);
    bool doubts_regression = false;
    for (guint i = 0; i < scenarios->len; i++) {
        MetricChange *change = scenario_change(scenarios->pdata[i], NULL);
        if (!change || (change->kind != CHANGE_REGRESSED && change->kind != CHANGE_FIXED))
            continue;
        const Result *old = change->old.result, *new = change->new.result;
        const bool is_new = change->kind == CHANGE_REGRESSED;
        if (is_new ? may_be_chance(new, old) : old->measurements > 0 && may_be_chance(old, new)) {
            change->kind = CHANGE_INCONCLUSIVE;
            change->why = WHY_MAY_BE_CHANCE;
            doubts_regression = doubts_regression || is_new;
        }
    }
    return doubts_regression;
}
