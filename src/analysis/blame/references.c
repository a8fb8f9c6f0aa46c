#include "analysis/blame/references.h"

#include <math.h>

enum { FEW_OBJECTS = 2 };

/* Where only the totals are known: a few objects that setup made and teardown forgot do not reach
 * this share of the iterations. */
static const double LEAST_KEPT_SHARE = 0.25;

double references_kept(const Result *result, const Balance *balance)
{
    if (result->watched)
        return result_leak_rate(result, balance->type);
    if (!isnan(balance->rate))
        return balance->rate;
    const double left = balance_outstanding(balance);
    const double iterations = (double)MAX(result->balance_iterations, 1);
    return left >= fmax(FEW_OBJECTS, LEAST_KEPT_SHARE * iterations) ? left / iterations : 0;
}

bool references_unsettled(const Result *result, const Balance *balance)
{
    const Metric *metric = result_metric(result, balance->type);
    if (references_kept(result, balance) > 0)
        return false;
    if (metric)
        return metric->fit.verdict == GROWTH_INCONCLUSIVE || balance->rose_late;
    return isnan(balance->rate) ? balance_outstanding(balance) > 0 : balance->rose_late;
}

bool references_are_to_few_objects(const Balance *balance)
{
    return balance->created <= FEW_OBJECTS;
}
