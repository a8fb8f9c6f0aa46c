#include "analysis/watch/verdicts.h"

#include "analysis/fit/fit.h"
#include "analysis/watch/first_use.h"
#include "analysis/watch/leaks.h"
#include "analysis/watch/object_origins.h"
#include "analysis/watch/pinning.h"
#include "common/calls.h"

#include <math.h>

typedef struct {
    Result *result;
    const Samples *samples;
    GPtrArray *origins;
    bool objects_leak;
    bool bounded_objects_rise; /* late in the loop, and the driver's memory with them */
    bool has_runtime;
} Judging;

static Metric *metric_named(const Judging *judging, const char *name)
{
    return (Metric *)result_metric(judging->result, name);
}

static Growth growth_of(const Judging *judging, MetricId id)
{
    const Metric *metric = metric_named(judging, metric_table[id].name);
    return metric ? metric->fit.verdict : GROWTH_FLAT;
}

static Sampled curve_of(const Judging *judging, const Metric *metric)
{
    return samples_series(judging->samples, samples_column(judging->samples, metric->name));
}

static Fit bare_fit(Growth verdict, double rate)
{
    return (Fit){verdict, SHAPE_UNKNOWN, rate, rate, rate, rate, NAN, NAN, NAN, NAN};
}

static void replace_fit(const Judging *judging, Metric *metric, Growth verdict, double rate)
{
    Fit *fit = &metric->fit;
    g_auto(Sampled) sampled = curve_of(judging, metric);
    const Series series = sampled.series;
    const double gained = series.y[series.count - 1] - series.y[0];
    const double length = fmax(series.x[series.count - 1] - series.x[0], 1);
    g_clear_pointer(&metric->explained_by, g_free);
    *fit = bare_fit(verdict, verdict == GROWTH_LEAK           ? rate
                             : verdict == GROWTH_INCONCLUSIVE ? NAN
                                                              : 0);
    if (verdict == GROWTH_LEAK) {
        fit->one_time = fmax(gained - rate * length, 0);
    } else if (verdict < GROWTH_INCONCLUSIVE) {
        fit->verdict = gained > 0 ? GROWTH_ONE_TIME : GROWTH_FLAT;
        fit->shape = gained > 0 ? SHAPE_PLATEAU : SHAPE_FLAT;
        fit->one_time = gained;
        fit->rate_high = NAN;
    }
}

/* The curve's fit stays where it agrees. `rate` is that of the origins that leak. */
static void set_verdict(const Judging *judging, Metric *metric, Growth verdict, double rate)
{
    if (verdict != metric->fit.verdict && MAX(verdict, metric->fit.verdict) >= GROWTH_INCONCLUSIVE)
        replace_fit(judging, metric, verdict, rate);
}

/* The worst growth of the metric's origins, and the sum of their rates. */
static Growth sum_origins(const Judging *judging, const char *metric, double *rate)
{
    Growth worst = GROWTH_ONE_TIME;
    *rate = 0;
    for (guint i = 0; i < judging->origins->len; i++) {
        const Origin *origin = judging->origins->pdata[i];
        if (!g_str_equal(origin_metric(origin), metric))
            continue;
        worst = MAX(worst, origin_growth(origin));
        *rate += origin->rate;
    }
    return worst;
}

static bool rose_in_second_half(const Judging *judging, const Metric *metric)
{
    g_auto(Sampled) sampled = curve_of(judging, metric);
    const Series series = sampled.series;
    size_t middle = 0;
    while (middle + 1 < series.count && series.x[middle + 1] <= series.x[series.count - 1] / 2)
        middle++;
    return series.y[series.count - 1] > series.y[middle];
}

static void judge_object_type(Judging *judging, Metric *metric)
{
    double rate;
    const Growth growth = sum_origins(judging, metric->name, &rate);
    if (growth == GROWTH_LEAK)
        judging->objects_leak |= !metric->informational;
    else if (metric->fit.verdict >= GROWTH_INCONCLUSIVE && rose_in_second_half(judging, metric))
        judging->bounded_objects_rise = true;
    set_verdict(judging, metric, growth, rate);
    for (guint i = 0; growth == GROWTH_LEAK && i < judging->origins->len; i++) {
        Origin *origin = judging->origins->pdata[i];
        if (g_str_equal(origin->type, metric->name))
            origin->rate = origin->rate / rate * metric->fit.rate;
    }
}

static void judge_objects(Judging *judging)
{
    const Result *result = judging->result;
    for (guint i = 0; i < judging->origins->len; i++) {
        Origin *origin = judging->origins->pdata[i];
        origin->hold =
            origin_is_heap(origin) ? HOLD_SETTLED : judge_object_origin(origin, result->watched);
        const bool leaks = origin_growth(origin) == GROWTH_LEAK;
        origin->rate = leaks ? (double)origin->held / (double)MAX(result->iterations, 1) : 0;
        origin->leaked = leaks ? (double)origin->bytes : 0;
        judging->has_runtime |= origin_is_heap(origin) && heap_origin_is_runtimes(origin);
    }
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++) {
        Metric *metric = metric_named(judging, object_type_names[type]);
        if (metric)
            judge_object_type(judging, metric);
    }
}

static void add_finding_once(Result *result, FindingKind kind)
{
    for (guint i = 0; i < result->findings->len; i++)
        if (((const Finding *)result->findings->pdata[i])->kind == kind)
            return;
    result_add_finding(result, kind, NULL, NAN);
}

/* What the metric's curve does where the program repeats itself. */
static Growth repeated_growth(const Judging *judging, const Metric *metric)
{
    if (metric->fit.verdict < GROWTH_INCONCLUSIVE)
        return metric->fit.verdict;
    g_auto(Sampled) sampled = curve_of(judging, metric);
    const Growth growth =
        growth_without_first_uses(sampled.series, judging->result->evidence->new_code);
    if (growth < metric->fit.verdict)
        add_finding_once(judging->result, FINDING_NEW_CODE);
    return MIN(growth, metric->fit.verdict);
}

/* Objects that are no leak bring memory with them: the driver's, and the program's own wrappers. */
static bool comes_with_bounded_objects(const Judging *judging, const Origin *origin)
{
    return judging->bounded_objects_rise && !judging->objects_leak &&
           (origin->place == PLACE_OPENCL || 2 * origin->left < origin->held);
}

static Hold judge_heap_origin(const Judging *judging, const Origin *origin, HeapTrend trend,
                              Growth part)
{
    if (trend == TREND_NONE || trend == TREND_RUNTIME)
        return trend == TREND_RUNTIME ? HOLD_RUNTIME : HOLD_SETTLED;
    if (trend != TREND_APART && comes_with_bounded_objects(judging, origin))
        return HOLD_IN_USE;
    if (trend != TREND_RISING || part == GROWTH_LEAK)
        return HOLD_GROWING;
    return part == GROWTH_INCONCLUSIVE ? HOLD_UNDECIDED : HOLD_SETTLED;
}

/* A curve that leaks where no one origin does is still a leak, unless something accounts for it. */
static bool account_for_curve(const Judging *judging, MetricId part)
{
    Result *result = judging->result;
    const bool drained = part == METRIC_HEAP_DRIVER && result->evidence->freed_by_wait;
    const bool runtime = part == METRIC_HEAP_APPLICATION && judging->has_runtime;
    const bool objects = judging->bounded_objects_rise && !judging->objects_leak;
    if (drained || runtime || objects)
        add_finding_once(result, drained   ? FINDING_DRAINED
                                 : objects ? FINDING_BOUNDED_OBJECTS
                                           : FINDING_RUNTIME_HEAP);
    return drained || runtime || objects;
}

/* A buffer has its own size already, which on a CPU is the very memory that it pins. */
static void pin(const Judging *judging, Origin *blocks)
{
    Origin *objects = pinning_origin(judging->origins, blocks);
    if (!objects)
        return;
    if (blocks->hold != HOLD_GROWING)
        blocks->rate = (double)blocks->bytes / (double)MAX(judging->result->iterations, 1);
    blocks->hold = HOLD_PINNED;
    blocks->leaked = 0;
    objects->leaked += objects->bytes > 0 ? 0 : (double)blocks->bytes;
}

static void judge_heap_part(const Judging *judging, MetricId part)
{
    Metric *metric = metric_named(judging, metric_table[part].name);
    const Growth curve = metric ? repeated_growth(judging, metric) : GROWTH_FLAT;
    for (guint i = 0; i < judging->origins->len; i++) {
        Origin *origin = judging->origins->pdata[i];
        if (!g_str_equal(origin_metric(origin), metric_table[part].name))
            continue;
        const HeapGrowth growth = heap_origin_growth(origin, judging->result);
        origin->hold = judge_heap_origin(judging, origin, growth.trend, curve);
        origin->rate = origin->hold == HOLD_GROWING ? growth.bytes : 0;
        origin->leaked = origin->hold == HOLD_GROWING ? growth.gained : 0;
        pin(judging, origin);
    }
    double rate;
    Growth growth = sum_origins(judging, metric_table[part].name, &rate);
    if (growth < curve && curve == GROWTH_LEAK && !account_for_curve(judging, part))
        growth = GROWTH_LEAK;
    if (metric)
        set_verdict(judging, metric, growth, rate);
}

/* The whole heap is its parts. A part that says the same as the whole is not reported again. */
static void judge_whole_heap(const Judging *judging)
{
    Metric *heap = metric_named(judging, metric_table[METRIC_HEAP].name);
    Metric *parts[] = {metric_named(judging, metric_table[METRIC_HEAP_APPLICATION].name),
                       metric_named(judging, metric_table[METRIC_HEAP_DRIVER].name)};
    if (!heap || !parts[0] || !parts[1])
        return;
    const Growth worse = MAX(parts[0]->fit.verdict, parts[1]->fit.verdict);
    set_verdict(judging, heap, worse,
                result_leak_rate(judging->result, parts[0]->name) +
                    result_leak_rate(judging->result, parts[1]->name));
    /* The other part's warm-up is no part of the leak's rate. */
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i]->fit.verdict == GROWTH_LEAK && parts[!i]->fit.verdict < GROWTH_INCONCLUSIVE &&
            heap->fit.rate_low > parts[i]->fit.rate_high)
            replace_fit(judging, heap, GROWTH_LEAK, parts[i]->fit.rate);
    for (size_t i = 0; worse >= GROWTH_INCONCLUSIVE && i < G_N_ELEMENTS(parts); i++)
        if (parts[i]->fit.verdict == worse && !parts[i]->explained_by)
            parts[i]->explained_by = g_strdup(heap->name);
}

/* No origin tells where these come from. */
static void judge_resources(const Judging *judging)
{
    static const MetricId ids[] = {METRIC_MAPPED, METRIC_MAPPINGS, METRIC_DEVICE, METRIC_FDS,
                                   METRIC_THREADS};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        Metric *metric = metric_named(judging, metric_table[ids[i]].name);
        if (!metric || metric->fit.verdict < GROWTH_INCONCLUSIVE)
            continue;
        const bool with_objects = judging->bounded_objects_rise && !judging->objects_leak;
        if (with_objects)
            add_finding_once(judging->result, FINDING_BOUNDED_OBJECTS);
        set_verdict(judging, metric,
                    with_objects ? GROWTH_ONE_TIME : repeated_growth(judging, metric), 0);
    }
}

/* Resident memory cannot outgrow what is allocated. From outside, not all of that can be seen. */
static void judge_resident(const Judging *judging)
{
    Metric *rss = metric_named(judging, metric_table[METRIC_RSS].name);
    const Metric *writable = metric_named(judging, metric_table[METRIC_WRITABLE].name);
    if (!rss || rss->fit.verdict < GROWTH_INCONCLUSIVE)
        return;
    const bool from_outside = judging->result->watched->from_outside;
    Growth allocated = MAX(growth_of(judging, METRIC_HEAP), growth_of(judging, METRIC_MAPPED));
    if (from_outside)
        allocated =
            writable && rose_in_second_half(judging, writable) ? GROWTH_LEAK : GROWTH_INCONCLUSIVE;
    if (allocated == GROWTH_LEAK && !from_outside && !rss->explained_by) {
        const bool heap = growth_of(judging, METRIC_HEAP) == GROWTH_LEAK;
        rss->explained_by = g_strdup(metric_table[heap ? METRIC_HEAP : METRIC_MAPPED].name);
    }
    if (allocated >= rss->fit.verdict)
        return;
    if (rss->fit.verdict == GROWTH_LEAK && !rss->explained_by)
        add_finding_once(judging->result, FINDING_FILLS_ALLOCATED);
    set_verdict(judging, rss, allocated, 0);
}

/* Where no other address space grows, new mappings are the heap's own. */
static void explain_mappings(const Judging *judging)
{
    Metric *mappings = metric_named(judging, metric_table[METRIC_MAPPINGS].name);
    if (mappings && mappings->fit.verdict >= GROWTH_INCONCLUSIVE &&
        growth_of(judging, METRIC_HEAP) == GROWTH_LEAK &&
        growth_of(judging, METRIC_MAPPED) < GROWTH_INCONCLUSIVE)
        mappings->explained_by = g_strdup(metric_table[METRIC_HEAP].name);
}

void judge_watched(Result *result, const Samples *samples)
{
    Judging judging = {result, samples, result->watched->origins, false, false, false};
    judge_objects(&judging);
    judge_heap_part(&judging, METRIC_HEAP_APPLICATION);
    judge_heap_part(&judging, METRIC_HEAP_DRIVER);
    judge_whole_heap(&judging);
    judge_resources(&judging);
    judge_resident(&judging);
    explain_mappings(&judging);
    leaks_from_origins(result);
}
