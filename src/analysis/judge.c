#include "analysis/judge.h"

#include "analysis/verdict/verdict.h"

#include <math.h>
#include <string.h>

enum {
    /* So many pages come and go for reasons of the allocator's and the kernel's own. */
    FEW_PAGES = 64,
    LARGEST_POOL = 16 << 20,
    /* A leak of processes is followed no further, since the machine has only so many. */
    MOST_CHILDREN = 500,
    /* In iterations. Looking further for the end of a cache would fill the disk with samples. */
    LARGEST_CACHE = 500 * 1000,
};

/* A column, sampled and fitted. */
typedef struct {
    const Column *column;
    const MetricInfo *info; /* NULL for a column that clleak does not know */
    Sampled sampled;
    Curve curve;  /* in a log, without the clean-up at its end */
    double grain; /* the least change that it shows */
    bool informational;
    bool teeth_grow;
    const char *explained_by;
} Judged;

typedef struct {
    Judged *begin, *end;
} Columns;

static void columns_clear(Columns *all)
{
    for (Judged *judged = all->begin; judged < all->end; judged++)
        sampled_clear(&judged->sampled);
    g_free(all->begin);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

static Judged *find(Columns all, MetricId id)
{
    for (Judged *judged = all.begin; judged < all.end; judged++)
        if (judged->info == &metric_table[id])
            return judged;
    return NULL;
}

/* Page sizes differ, so they are read from the values of all metrics that move by the same pages.
 * Where there is none of something, its first byte would show. */
static double grain_of(const Judged *judged, Columns all)
{
    const double page = judged->info ? judged->info->largest_page : 0;
    if (page == 0)
        return judged->column->unit == UNIT_UNKNOWN ? 0 : 1;
    guint64 bits = 0;
    for (const Judged *other = all.begin; other < all.end; other++)
        if (other->info && other->info->largest_page == page)
            for (size_t i = 0; i < other->curve.series.count; i++)
                bits |= (guint64)fmin(fabs(other->curve.series.y[i]), 0x1p63);
    return bits ? MIN((double)(bits & -bits), page) : 1;
}

/* Marks each metric whose growth is only another's. */
static void explain_growth(Columns all)
{
    Judged *rss = find(all, METRIC_RSS), *child_rss = find(all, METRIC_CHILD_RSS);
    const MetricId causes[] = {METRIC_HEAP, METRIC_MAPPED, METRIC_UNNAMED};
    const bool rss_grows = rss && rss->curve.fit.verdict >= GROWTH_INCONCLUSIVE;
    for (size_t i = 0; rss_grows && !rss->explained_by && i < G_N_ELEMENTS(causes); i++) {
        const Judged *cause = find(all, causes[i]);
        if (cause && fit_follows(&rss->curve, &cause->curve))
            rss->explained_by = cause->column->name;
    }
    const Judged *children = find(all, METRIC_CHILDREN);
    if (child_rss && children && child_rss->curve.fit.verdict >= GROWTH_INCONCLUSIVE &&
        children->curve.fit.verdict >= child_rss->curve.fit.verdict)
        child_rss->explained_by = children->column->name;
}

/* Beside the heap's exact account, a few pages that were added at no steady pace are no finding
 * once the run is over. Resident pages also rise while a driver first writes to a ring or a table
 * that it allocated at the start, so they are only a leak on strong evidence. */
static void weigh_pages(Judged *pages, bool resident, bool run_is_over)
{
    if (!pages || pages->explained_by || pages->curve.fit.verdict < GROWTH_INCONCLUSIVE)
        return;
    Fit *fit = &pages->curve.fit;
    const double rate =
        fit->verdict == GROWTH_LEAK ? fit->rate : series_late_growth(pages->curve.series);
    const bool few = !(rate * series_span(pages->curve.series) / 2 >= pages->curve.negligible);
    if (run_is_over && few && fit_is_weak(fit))
        *fit = fit_clear_leak(&pages->curve);
    else if (resident && fit->verdict == GROWTH_LEAK &&
             (fit_is_weak(fit) || (few && rate < pages->grain / 2)))
        *fit = fit_doubt_leak(&pages->curve);
}

/* Less than one grain in the second half would not have shown. DRM counts device memory in pages,
 * but drivers take small buffers from pools of up to 16 MiB. */
static void widen_to_grain(Judged *judged)
{
    Fit *fit = &judged->curve.fit;
    const bool is_pooled = judged->info == &metric_table[METRIC_DEVICE] && judged->grain > 1 &&
                           judged->grain < (double)judged->info->largest_page;
    const double step = is_pooled ? LARGEST_POOL : judged->grain;
    if (fit->verdict < GROWTH_INCONCLUSIVE)
        fit->rate_high = MAX(fit->rate_high, step / (series_span(judged->curve.series) / 2));
}

#define RESIDENT_NAME "rss|^(res|resident|[pu]ss|mem|memory|gpu|vram)(_|$)(?!.*heap)"

/* A log may hold a program's whole life, under a garbage collector. Resident memory that falls back
 * to its start may also be a program that leaks and is restarted. */
static void fit_logged(Judged *judged)
{
    judged->curve.series = series_before_cleanup(judged->sampled.series);
    const FloorFit floor = fit_by_floor(judged->curve.series);
    judged->curve.fit = floor.fit;
    judged->teeth_grow = floor.teeth_grow;
    const bool may_restart =
        floor.returns_to_start && g_regex_match_simple(RESIDENT_NAME, judged->column->name, 0, 0);
    if (floor.fit.verdict < GROWTH_INCONCLUSIVE &&
        (may_restart || leaked_until_idle(judged->curve.series)))
        judged->curve.fit = fit_doubt_leak(&judged->curve);
}

/* While a collector enlarges its heap, the memory that holds that heap grows with no leak. Garbage
 * that outlives the minor collections piles up until a full one, so a rise of less than half a
 * tooth is not yet a leak either. */
static void doubt_beside_collector(Columns all, const Judged *heap)
{
    const bool is_runtimes = !heap->info && strstr(heap->column->name, "heap");
    const double tooth = is_runtimes ? tooth_depth(heap->curve.series) : 0;
    for (Judged *judged = all.begin; judged < all.end; judged++) {
        Curve *curve = &judged->curve;
        const Unit unit = judged->column->unit;
        const bool is_small = curve->fit.rate * series_span(curve->series) < tooth / 2;
        if (curve->fit.verdict == GROWTH_LEAK &&
            ((heap->teeth_grow && unit != UNIT_COUNT) || (unit == heap->column->unit && is_small)))
            curve->fit = fit_doubt_leak(curve);
    }
}

static Columns fit_columns(const Samples *samples, bool is_log)
{
    Columns all = {.begin = g_new(Judged, samples->columns->len + 1)};
    all.end = all.begin;
    for (guint i = 0; i < samples->columns->len; i++) {
        const Column *column = samples->columns->pdata[i];
        const MetricInfo *info = metric_info(column->name);
        const Sampled sampled =
            !info || info->fitted ? samples_series(samples, column) : (Sampled){0};
        if (sampled.series.count == 0)
            continue;
        Judged *judged = all.end++;
        *judged = (Judged){
            .column = column, .info = info, .sampled = sampled, .curve.series = sampled.series};
        judged->informational = column->informational || (info && info->informational);
        if (is_log)
            fit_logged(judged);
        else
            judged->curve.fit = fit_series(sampled.series);
    }
    for (Judged *judged = all.begin; judged < all.end; judged++) {
        judged->grain = grain_of(judged, all);
        judged->curve.negligible = judged->grain > 1 ? FEW_PAGES * judged->grain : 0;
    }
    return all;
}

static double total_growth(const Judged *judged)
{
    const Series series = judged->curve.series;
    return series.y[series.count - 1] - series.y[0];
}

/* A run that used something up cannot be made longer. What it used up is a count, or among the
 * bytes those that grew about the most. */
static void refit_used_up(Columns all, StopReason stop)
{
    const Unit unit = stop == STOP_MEMORY ? UNIT_BYTES : UNIT_COUNT;
    double most = 0;
    for (Judged *judged = all.begin; judged < all.end; judged++)
        if (judged->column->unit == unit)
            most = MAX(most, total_growth(judged));
    for (Judged *judged = all.begin; judged < all.end; judged++)
        if (judged->column->unit == unit && (unit == UNIT_COUNT || total_growth(judged) > most / 2))
            judged->curve.fit = fit_exhausted(&judged->curve);
}

static void relate_columns(Columns all, bool run_is_over)
{
    for (Judged *judged = all.begin; judged < all.end; judged++)
        doubt_beside_collector(all, judged);
    explain_growth(all);
    if (find(all, METRIC_HEAP)) {
        weigh_pages(find(all, METRIC_MAPPED), false, run_is_over);
        weigh_pages(find(all, METRIC_RSS), true, run_is_over);
        weigh_pages(find(all, METRIC_CHILD_RSS), true, run_is_over);
    }
    for (Judged *judged = all.begin; judged < all.end; judged++)
        widen_to_grain(judged);
}

static Metric *metric_of(const Judged *judged)
{
    Metric *metric = metric_new();
    metric->name = g_strdup(judged->column->name);
    metric->unit = judged->column->unit;
    metric->fit = judged->curve.fit;
    const Series whole = judged->sampled.series, fitted = judged->curve.series;
    if (metric->fit.verdict == GROWTH_INCONCLUSIVE)
        metric->observed = series_late_growth(fitted);
    if (fitted.count < whole.count) {
        metric->cleanup_at = fitted.x[fitted.count - 1];
        metric->fit.end_level += metric->fit.rate * (whole.x[whole.count - 1] - metric->cleanup_at);
    }
    metric->informational = judged->informational;
    metric->explained_by = g_strdup(judged->explained_by);
    return metric;
}

/* `otherwise` is for a result of which no metric counts. */
static Growth worst_growth(const Result *result, Growth otherwise)
{
    const Metric *worst = NULL;
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric_counts(metric) && (!worst || metric->fit.verdict > worst->fit.verdict))
            worst = metric;
    }
    return worst ? worst->fit.verdict : otherwise;
}

static Growth growth_of_program(Result *result, const Samples *samples)
{
    const Watched *watched = result->watched;
    const Growth sites = verdict_of_metrics(result, samples);
    if (watched->from_outside)
        return worst_growth(result, GROWTH_INCONCLUSIVE);
    return MAX(worst_growth(result, sites),
               watched->problem ? MAX(sites, GROWTH_INCONCLUSIVE) : sites);
}

static guint64 last_iteration(const Samples *samples)
{
    const GArray *iterations = samples->iterations;
    const double last =
        iterations->len ? g_array_index(iterations, double, iterations->len - 1) : 0;
    return (guint64)CLAMP(ceil(last), 0, (double)G_MAXINT64 / 2);
}

/* A log that starts late has seen only the iterations since its first row. */
static guint64 iterations_before(const Samples *samples)
{
    const double *at = (const double *)samples->iterations->data;
    return samples->iterations->len > 1 && at[0] > at[1] - at[0] ? (guint64)at[0] : 0;
}

void judge(Result *result, const Samples *samples)
{
    g_auto(Columns) all = fit_columns(samples, result->kind == RESULT_LOG);
    if (result->stop_reason == STOP_MEMORY || result->stop_reason == STOP_EXHAUSTED)
        refit_used_up(all, result->stop_reason);
    relate_columns(all, true);
    g_ptr_array_set_size(result->metrics, 0);
    for (Judged *judged = all.begin; judged < all.end; judged++)
        g_ptr_array_add(result->metrics, metric_of(judged));
    result->iterations =
        last_iteration(samples) - (result->kind == RESULT_LOG ? iterations_before(samples) : 0);
    if (result_has_account(result))
        verdict_of_sites(result);
    result->growth = result->kind == RESULT_PROGRAM ? growth_of_program(result, samples)
                                                    : worst_growth(result, GROWTH_INCONCLUSIVE);
    if (result->may_be_mixed || result_rising_uncounted(result))
        result->growth = MAX(result->growth, GROWTH_INCONCLUSIVE);
    if (result->verdict <= VERDICT_LEAK)
        result->verdict = (Verdict)result->growth;
}

uint64_t judge_next_look(const Samples *samples, double seconds, bool awaits_end)
{
    g_auto(Columns) all = fit_columns(samples, false);
    relate_columns(all, false);
    const Judged *children = find(all, METRIC_CHILDREN);
    if (children && total_growth(children) >= MOST_CHILDREN)
        return 0;
    const Judged *heap = find(all, METRIC_HEAP);
    if (awaits_end && heap && heap->curve.fit.verdict == GROWTH_LEAK &&
        last_iteration(samples) < LARGEST_CACHE)
        return 2 * last_iteration(samples);
    g_autofree Curve *curves = g_new(Curve, all.end - all.begin);
    size_t count = 0;
    for (Judged *judged = all.begin; judged < all.end; judged++) {
        /* A bound that is too wide to clear it leaves the curve in doubt. */
        if (judged->column->unit == UNIT_BYTES && judged->curve.fit.verdict < GROWTH_INCONCLUSIVE &&
            judged->curve.fit.rate_high > WIDEST_CLEAN_BOUND)
            judged->curve.fit.verdict = GROWTH_INCONCLUSIVE;
        if (!judged->informational && !judged->explained_by)
            curves[count++] = judged->curve;
    }
    return fit_next_look(curves, count, last_iteration(samples), seconds);
}
