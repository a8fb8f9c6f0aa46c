#include "analysis/judge.h"

#include "analysis/amend.h"
#include "analysis/fit/fit.h"

#include <math.h>

enum { FEWEST_PAGES = 64 };

/* A column, sampled and fitted. */
typedef struct {
    const Column *column;
    Sampled sampled;
    Curve curve;
    bool informational;
    const char *explained_by;
} Judged;

static void judged_clear(gpointer judged)
{
    sampled_clear(&((Judged *)judged)->sampled);
}

static Judged *find(GArray *all, MetricId id)
{
    for (guint i = 0; i < all->len; i++) {
        Judged *judged = &g_array_index(all, Judged, i);
        if (metric_info(judged->column->name) == &metric_table[id])
            return judged;
    }
    return NULL;
}

static double half_run(const Judged *judged)
{
    const Series series = judged->curve.series;
    return (series.x[series.count - 1] - series.x[0]) / 2;
}

/* The least change that a metric shows. Page sizes differ, so it is read from the values. */
static double grain_of(const Judged *judged)
{
    const MetricInfo *info = metric_info(judged->column->name);
    double grain = judged->column->unit == UNIT_UNKNOWN ? 0 : 1;
    if (info && info->largest_page > 0)
        grain = info->largest_page;
    const Series series = judged->curve.series;
    for (size_t i = 0; i < series.count && grain > 1; i++)
        while (grain > 1 && series.y[i] / grain != floor(series.y[i] / grain))
            grain /= 2;
    return grain;
}

/* RSS also rises while a driver first writes to a ring or a table that it allocated at the start.
 */
static bool is_first_touch(const Judged *rss)
{
    const Fit *fit = &rss->curve.fit;
    const double pages = fit->rate / grain_of(rss);
    return fit->verdict == GROWTH_LEAK && pages < 0.5 && pages * half_run(rss) < FEWEST_PAGES;
}

/* Pages come and go for reasons of the allocator's and the kernel's own. Where the heap gives an
 * exact account beside them, they need strong evidence to be a finding. */
static void weigh_pages(const Judged *heap, Judged *mapped, Judged *rss)
{
    if (heap && mapped && fit_is_weak(&mapped->curve.fit))
        mapped->curve.fit = fit_clear_leak(&mapped->curve);
    if (!rss || rss->curve.fit.verdict < GROWTH_INCONCLUSIVE)
        return;
    if (heap && fit_follows(&rss->curve, &heap->curve))
        rss->explained_by = heap->column->name;
    else if (mapped && fit_follows(&rss->curve, &mapped->curve))
        rss->explained_by = mapped->column->name;
    else if (heap && (fit_is_weak(&rss->curve.fit) || is_first_touch(rss)))
        rss->curve.fit = fit_clear_leak(&rss->curve);
}

/* Less than one grain in the second half would not have shown. */
static void widen_to_grain(Judged *judged)
{
    Fit *fit = &judged->curve.fit;
    if (fit->verdict < GROWTH_INCONCLUSIVE)
        fit->rate_high = MAX(fit->rate_high, grain_of(judged) / half_run(judged));
}

static GArray *fit_columns(const Samples *samples, Fit (*fit)(Series))
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Judged));
    g_array_set_clear_func(all, judged_clear);
    for (guint i = 0; i < samples->columns->len; i++) {
        const Column *column = samples->columns->pdata[i];
        const MetricInfo *info = metric_info(column->name);
        if (info && !info->fitted)
            continue;
        const Sampled sampled = samples_series(samples, column);
        if (sampled.series.count == 0)
            continue;
        const Curve curve = {sampled.series, fit(sampled.series)};
        const Judged judged = {column, sampled, curve, info && info->informational, NULL};
        g_array_append_val(all, judged);
    }
    return all;
}

static GArray *judge_columns(const Samples *samples, Fit (*fit)(Series))
{
    GArray *all = fit_columns(samples, fit);
    weigh_pages(find(all, METRIC_HEAP), find(all, METRIC_MAPPED), find(all, METRIC_RSS));
    for (guint i = 0; i < all->len; i++)
        widen_to_grain(&g_array_index(all, Judged, i));
    return all;
}

static Metric *metric_of(const Judged *judged)
{
    Metric *metric = metric_new();
    metric->name = g_strdup(judged->column->name);
    metric->unit = judged->column->unit;
    metric->fit = judged->curve.fit;
    metric->informational = judged->informational;
    metric->explained_by = g_strdup(judged->explained_by);
    return metric;
}

static Growth worst_growth(const GPtrArray *metrics)
{
    Growth worst = GROWTH_FLAT;
    bool any = false;
    for (guint i = 0; i < metrics->len; i++) {
        const Metric *metric = metrics->pdata[i];
        if (!metric_counts(metric))
            continue;
        worst = MAX(worst, metric->fit.verdict);
        any = true;
    }
    return any ? worst : GROWTH_INCONCLUSIVE;
}

static guint64 last_iteration(const Samples *samples)
{
    const GArray *iterations = samples->iterations;
    const double last =
        iterations->len ? g_array_index(iterations, double, iterations->len - 1) : 0;
    return (guint64)CLAMP(last, 0, (double)G_MAXINT64 / 2);
}

void judge(Result *result, const Samples *samples)
{
    const bool used_up =
        result->stop_reason == STOP_MEMORY || result->stop_reason == STOP_EXHAUSTED;
    g_autoptr(GArray) all = judge_columns(samples, used_up ? fit_exhausted : fit_series);
    g_ptr_array_set_size(result->metrics, 0);
    for (guint i = 0; i < all->len; i++)
        g_ptr_array_add(result->metrics, metric_of(&g_array_index(all, Judged, i)));
    result->iterations = last_iteration(samples);
    g_ptr_array_set_size(result->findings, 0);
    if (result->watched && result->evidence)
        amend_watched(result, samples);
    result->growth = worst_growth(result->metrics);
    if (result->verdict <= VERDICT_LEAK)
        result->verdict = (Verdict)result->growth;
}

uint64_t judge_next_look(const Samples *samples, double seconds)
{
    g_autoptr(GArray) all = judge_columns(samples, fit_series);
    g_autofree Curve *curves = g_new(Curve, all->len);
    size_t count = 0;
    for (guint i = 0; i < all->len; i++) {
        const Judged *judged = &g_array_index(all, Judged, i);
        if (!judged->informational && !judged->explained_by)
            curves[count++] = judged->curve;
    }
    return fit_next_look(curves, count, last_iteration(samples), seconds);
}
