/* Whether a program held the same of everything that can pin the driver's memory. */
#include "analysis/verdict/verdict.h"

#include <math.h>

static Series series_of(const Evidence *evidence, const Holding *holding)
{
    return (Series){(const double *)evidence->iterations->data,
                    (const double *)holding->levels->data,
                    MIN(evidence->iterations->len, holding->levels->len)};
}

static bool is_level(Series series)
{
    for (size_t i = 1; i < series.count; i++)
        if (series.y[i] != series.y[0])
            return false;
    return true;
}

Series holding_series(const Evidence *evidence, size_t id)
{
    const Holding *holding = evidence_holding(evidence, id);
    return holding ? series_of(evidence, holding) : (Series){0};
}

bool holding_rises(const Evidence *evidence, size_t id)
{
    const Series series = holding_series(evidence, id);
    return series_rises(series) > 0 && fit_series(series).verdict >= GROWTH_INCONCLUSIVE;
}

bool holding_lasts(const Evidence *evidence, size_t id)
{
    const Series late = series_from(holding_series(evidence, id), evidence->loop_end / 2);
    for (size_t i = 0; i < late.count; i++)
        if (late.y[i] == 0)
            return false;
    return late.count > 0;
}

/* A retain adds no object. A site that takes over from another may add objects that pin more. */
static bool adds_objects(const Site *site)
{
    return !site_is_heap(site) && !site_is_resource(site) && !site->in_phase &&
           signatures[site_call(site)].action != ACTION_RETAIN &&
           (site->state > SITE_IN_USE || site->is_rising);
}

/* The stretch begins once the program has held as much of everything as it does at the end. On it,
 * each holding is level, or comes and goes without rising. No site may still be rising, since a
 * total can hide that. */
double holdings_steady_from(const Result *result)
{
    const Evidence *evidence = result->evidence;
    double from = 0;
    for (guint i = 0; i < evidence->holdings->len; i++) {
        const Series series = series_of(evidence, evidence->holdings->pdata[i]);
        size_t reached = 0;
        while (reached < series.count && series.y[reached] < series.y[series.count - 1])
            reached++;
        from = series.count ? fmax(from, series.x[reached]) : from;
    }
    for (guint i = 0; i < result->sites->len; i++)
        if (!result_took_back(result, result->sites->pdata[i]) &&
            adds_objects(result->sites->pdata[i]))
            return INFINITY;
    for (guint i = 0; i < evidence->holdings->len; i++) {
        const Series series = series_from(series_of(evidence, evidence->holdings->pdata[i]), from);
        if (!is_level(series) && fit_series(series).verdict >= GROWTH_INCONCLUSIVE)
            return INFINITY;
    }
    return from;
}
