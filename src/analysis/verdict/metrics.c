/* A watched program's metrics keep the fits of their curves. This decides which of them have a say
 * in its verdict, beside its sites. */
#include "analysis/verdict/verdict.h"

#include <math.h>

static Metric *metric_of(const Result *result, MetricId id)
{
    return (Metric *)result_metric(result, metric_table[id].name);
}

static Growth fitted_growth(const Metric *metric)
{
    return metric ? metric->fit.verdict : GROWTH_FLAT;
}

static void explain(Metric *metric, const char *by)
{
    g_free(metric->explained_by);
    metric->explained_by = g_strdup(by);
}

/* Returns the worst growth of the sites that belong to `part`, or with NULL of all on the heap.
 * Where the fit of their metric says otherwise, the metric is marked. */
static Growth follow_sites(const Result *result, Metric *metric, const char *part)
{
    Growth worst = GROWTH_ONE_TIME;
    double leaked = 0;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (part ? !g_str_equal(site_metric(site), part) : !site_is_heap(site))
            continue;
        worst = MAX(worst, site_growth(site));
        leaked += site->rate * fmax(result->evidence->loop_end, 1);
    }
    /* Most of the rate may be that of sites that are no leak. */
    const bool overstates = metric && leaked > 0 && fitted_growth(metric) == GROWTH_LEAK &&
                            metric->fit.rate_low * result->evidence->loop_end > 2 * leaked;
    if (metric && (fitted_growth(metric) > worst || overstates))
        explain(metric, INVENTORY);
    if (metric && leaked > 0 && (fitted_growth(metric) < GROWTH_LEAK || overstates))
        metric->leaked = round(leaked);
    return worst;
}

/* A part that says the same as the whole is not reported again. The whole does not say the same
 * where the other part's warm-up is in its rate. */
static void relate_heap_to_parts(const Result *result)
{
    Metric *heap = metric_of(result, METRIC_HEAP);
    Metric *parts[] = {metric_of(result, METRIC_HEAP_APPLICATION),
                       metric_of(result, METRIC_HEAP_DRIVER)};
    for (size_t i = 0; heap && parts[0] && parts[1] && i < G_N_ELEMENTS(parts); i++) {
        if (metric_growth(parts[i]) < GROWTH_INCONCLUSIVE || parts[i]->explained_by)
            continue;
        if (metric_growth(parts[!i]) < GROWTH_LEAK && heap->fit.rate_low > parts[i]->fit.rate_high)
            explain(heap, parts[i]->name);
        else if (fitted_growth(heap) == fitted_growth(parts[i]) &&
                 metric_growth(heap) == metric_growth(parts[i]))
            explain(parts[i], heap->name);
    }
}

/* A driver rounds buffers up, and takes whole pages for them. It may take them only as each buffer
 * is first used. */
static bool holds_that_much(const Result *result, const Metric *metric, Series series)
{
    if (metric->unit != UNIT_BYTES)
        return false;
    double in_all = 0;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        in_all += site_is_heap(site) ? 0 : (double)site->bytes;
    }
    const Series bytes = holding_series(result->evidence, HOLDING_BYTES);
    const bool fills =
        series_rises(holding_series(result->evidence, HOLDING_USED)) >= FEWEST_SAMPLES;
    const double held = fmax(series_gain(bytes), fills ? in_all : 0);
    return held > 0 && series_gain(series) <= 2 * (held + metric_info(metric->name)->largest_page);
}

/* Objects that are no leak may bring mappings, device memory, descriptors or threads along, but not
 * while the program holds the same. */
static void judge_resource(const Result *result, Metric *metric, Series series, bool objects_leak)
{
    const Series steady = series_from(series, holdings_steady_from(result));
    const Growth since =
        steady.count < FEWEST_SAMPLES ? GROWTH_INCONCLUSIVE : fit_series(steady).verdict;
    const bool has_stopped = steady.count < series.count && since < GROWTH_INCONCLUSIVE;
    const bool is_explained =
        has_stopped || (since != GROWTH_LEAK && holds_that_much(result, metric, series));
    if (series_rises(series) < 2 || (!objects_leak && is_explained))
        explain(metric, INVENTORY);
}

/* Resident memory cannot outgrow what is allocated, so by itself it is no leak. From outside, not
 * all that is allocated can be seen. */
static void judge_resident(Result *result, Metric *rss, const Samples *samples)
{
    g_auto(Sampled) sampled = samples_series(samples, samples_column(samples, rss->name));
    const Column *column = samples_column(samples, metric_table[METRIC_WRITABLE].name);
    g_auto(Sampled) writable = column ? samples_series(samples, column) : (Sampled){0};
    const Series late =
        series_from(writable.series, sampled.series.x[sampled.series.count - 1] / 2);
    if (result->watched->from_outside) {
        if (rss->fit.verdict == GROWTH_LEAK &&
            !(late.count > 0 && late.y[late.count - 1] > late.y[0]))
            rss->fit = fit_doubt_leak(&(Curve){sampled.series, rss->fit, 0});
        return;
    }
    rss->informational = true;
    if (rss->fit.verdict == GROWTH_LEAK && !fit_is_weak(&rss->fit) &&
        !holds_that_much(result, rss, sampled.series) &&
        series_gain(sampled.series) > 2 * (double)result->watched->allocator_keeps)
        result_add_finding(result, FINDING_FILLS_ALLOCATED, NULL, rss->fit.rate)->bytes =
            series_gain(sampled.series);
}

Growth verdict_of_metrics(Result *result, const Samples *samples)
{
    static const MetricId resources[] = {METRIC_MAPPED, METRIC_MAPPINGS, METRIC_DEVICE,
                                         METRIC_FDS,    METRIC_THREADS,  METRIC_UNNAMED};
    Growth objects = GROWTH_ONE_TIME;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++) {
        const char *name = object_type_names[type];
        objects = MAX(objects, follow_sites(result, (Metric *)result_metric(result, name), name));
    }
    Metric *heap = metric_of(result, METRIC_HEAP), *mapped = metric_of(result, METRIC_MAPPED);
    for (MetricId part = METRIC_HEAP_APPLICATION; part <= METRIC_HEAP_DRIVER; part++)
        follow_sites(result, metric_of(result, part), metric_table[part].name);
    const Growth blocks = follow_sites(result, heap, NULL);
    relate_heap_to_parts(result);

    for (size_t i = 0; i < G_N_ELEMENTS(resources) && !result->watched->from_outside; i++) {
        Metric *metric = metric_of(result, resources[i]);
        if (fitted_growth(metric) < GROWTH_INCONCLUSIVE)
            continue;
        g_auto(Sampled) sampled = samples_series(samples, samples_column(samples, metric->name));
        judge_resource(result, metric, sampled.series, objects == GROWTH_LEAK);
    }
    /* Where no other address space grows, new mappings are the heap's own. */
    Metric *mappings = metric_of(result, METRIC_MAPPINGS), *rss = metric_of(result, METRIC_RSS);
    if (fitted_growth(mappings) >= GROWTH_INCONCLUSIVE &&
        fitted_growth(heap) >= GROWTH_INCONCLUSIVE && mapped &&
        metric_growth(mapped) < GROWTH_INCONCLUSIVE)
        explain(mappings, heap->name);
    if (fitted_growth(rss) >= GROWTH_INCONCLUSIVE && !rss->explained_by)
        judge_resident(result, rss, samples);
    if (result->watched->allocator_keeps >= LEAST_KEPT_LEAK)
        result_add_finding(result, FINDING_ALLOCATOR_RETENTION, NULL, NAN)->bytes =
            (double)result->watched->allocator_keeps;
    /* Not every descriptor or thread has a site, so their metrics keep their say. */
    const Growth descriptors = follow_sites(result, NULL, metric_table[METRIC_FDS].name);
    const Growth threads = follow_sites(result, NULL, metric_table[METRIC_THREADS].name);
    return MAX(MAX(objects, blocks), MAX(descriptors, threads));
}
