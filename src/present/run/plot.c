#include "present/run/run.h"

#include "present/words.h"

#include <math.h>

enum { MOST_METRICS = 8, CURVE_COLOUR = 0, FIT_COLOUR = 1, SMALLEST_BLOCK = 8 };

/* One row of the plot. */
typedef struct {
    const Result *result;
    const Metric *metric;
    Curve curve;
    Series shown;  /* the samples after warm-up */
    double origin; /* the level from which they are shown */
} PlotRow;

static bool is_linear_leak(const Fit *fit)
{
    return fit->verdict == GROWTH_LEAK && fit->shape != SHAPE_ACCELERATING &&
           fit->shape != SHAPE_SLOWING && fit->shape != SHAPE_LATE_ONSET;
}

static double distance_from_fit(const PlotRow *row, size_t i)
{
    const double x = row->shown.x[i] - row->shown.x[0];
    return fabs(row->shown.y[i] - row->origin - row->curve.fit.rate * x);
}

static size_t count_near_fit(const PlotRow *row, double reach)
{
    size_t count = 0;
    for (size_t i = 0; i < row->shown.count; i++)
        count += distance_from_fit(row, i) <= reach;
    return count;
}

/* How far from the fit a leak's samples are shown. Where a minority of them swings so far that the
 * leak would look flat, that is a few times the scatter of the rest; otherwise it is INFINITY. */
static double reach_of_leak(const PlotRow *row)
{
    const double rise =
        row->curve.fit.rate * (row->shown.x[row->shown.count - 1] - row->shown.x[0]);
    if (!is_linear_leak(&row->curve.fit) || !isnormal(rise) || rise < 0)
        return INFINITY;
    double scatter = rise / 8;
    while (isfinite(scatter) && count_near_fit(row, scatter) < row->shown.count / 2)
        scatter *= 2;
    return count_near_fit(row, 32 * scatter) < row->shown.count ? 4 * scatter : INFINITY;
}

static void add_shown_samples(Panel *panel, const PlotRow *row)
{
    const double reach = reach_of_leak(row);
    if (isinf(reach)) {
        panel_add_line(panel, "measured", STROKE_CURVE, CURVE_COLOUR, row->shown, row->origin);
        return;
    }
    g_autofree double *x = g_new(double, row->shown.count);
    g_autofree double *y = g_new(double, row->shown.count);
    size_t kept = 0;
    for (size_t i = 0; i < row->shown.count; i++)
        if (distance_from_fit(row, i) <= reach) {
            x[kept] = row->shown.x[i];
            y[kept++] = row->shown.y[i];
        }
    g_autofree char *others = words_counted(row->shown.count - kept, "sample");
    g_autofree char *label = g_strdup_printf("measured (not shown: %s far off the fit)", others);
    panel_add_line(panel, label, STROKE_CURVE, CURVE_COLOUR, (Series){x, y, kept}, row->origin);
}

/* A scale on which noise looks like noise. For a flat metric it is also one that the smallest
 * steady leak would have filled. */
static void widen_scale(Panel *panel, const Metric *metric, Series series, double origin)
{
    double low = 0, high = 0;
    for (size_t i = 0; i < series.count; i++) {
        low = fmin(low, series.y[i] - origin);
        high = fmax(high, series.y[i] - origin);
    }
    const double blocks =
        metric->fit.verdict == GROWTH_FLAT ? series.x[series.count - 1] - series.x[0] : 0;
    const double least = metric->unit == UNIT_BYTES   ? SMALLEST_BLOCK * fmax(blocks, 100)
                         : metric->unit == UNIT_COUNT ? 2
                                                      : 0;
    const double margin = fmax(1.5 * (high - low), least);
    panel->y_low = low - margin;
    panel->y_high = high + margin;
}

static void add_whole_run(Chart *chart, const PlotRow *row)
{
    const Metric *metric = row->metric;
    const double start = row->curve.series.y[0];
    g_autofree char *standing = words_metric_verdict(metric);
    g_autofree char *title = g_strdup_printf("%s: %s", words_noun(metric->name), standing);
    g_autofree char *label = g_strdup_printf("the whole run, above its start at %s",
                                             figure_amount(start, metric->unit).text);
    Panel *panel = chart_add_panel(chart, title, words_step(row->result), metric->unit);
    panel_add_line(panel, label, STROKE_CURVE, CURVE_COLOUR, row->curve.series, start);
    panel_add_fit(panel, NULL, FIT_COLOUR, &row->curve, start);
    if (metric->fit.verdict == GROWTH_FLAT)
        widen_scale(panel, metric, row->curve.series, start);
}

static void add_after_warm_up(Chart *chart, const PlotRow *row)
{
    g_autofree char *title =
        g_strdup_printf("%s after warm-up, from %s %s",
                        chart->columns > 1 ? "growth" : words_noun(row->metric->name),
                        words_step(row->result), figure_number(row->shown.x[0]).text);
    const Metric *metric = row->metric;
    g_autofree char *rate = metric->fit.verdict == GROWTH_LEAK
                                ? words_rate(metric->fit.rate, metric->unit, NULL, row->result->per)
                                : words_no_leak(metric, words_step(row->result));
    g_autofree char *label = g_strconcat("fit: ", rate, NULL);
    Panel *panel = chart_add_panel(chart, title, words_step(row->result), metric->unit);
    add_shown_samples(panel, row);
    panel_add_fit(panel, label, FIT_COLOUR, &row->curve, row->origin);
    if (metric->fit.verdict < GROWTH_INCONCLUSIVE)
        widen_scale(panel, metric, row->shown, row->origin);
}

/* The first iteration is always warm-up. Unless a leak is a line, no more than a twentieth of the
 * run is, so that a late step or a bend shows even where a large first step dwarfs it. */
static void skip_warm_up(PlotRow *row)
{
    const Series all = row->curve.series;
    Curve from = row->curve;
    if (!is_linear_leak(&from.fit))
        from.fit.settled_at =
            fmin(from.fit.settled_at, all.x[0] + (all.x[all.count - 1] - all.x[0]) / 20);
    from.fit.settled_at = fmax(from.fit.settled_at, all.x[1]);
    row->shown = curve_settled(&from);
    row->origin =
        row->shown.x[0] < row->curve.fit.settled_at ? row->shown.y[0] : curve_origin(&from);
    row->curve.fit.settled_at = fmax(row->curve.fit.settled_at, row->shown.x[0]);
}

static void add_metric(Chart *chart, const Result *result, const Samples *samples,
                       const Metric *metric)
{
    const Column *column = samples_column(samples, metric->name);
    if (!column || chart->panels->len == MOST_METRICS * chart->columns)
        return;
    g_auto(Sampled) sampled = samples_series(samples, column);
    if (sampled.series.count < 2)
        return;
    PlotRow row = {.result = result, .metric = metric, .curve = {sampled.series, metric->fit, 0}};
    skip_warm_up(&row);
    const bool leaks = metric->fit.verdict == GROWTH_LEAK;
    if (chart->columns > 1 || !leaks)
        add_whole_run(chart, &row);
    if (chart->columns > 1 || leaks)
        add_after_warm_up(chart, &row);
}

static bool is_worth_a_row(const Metric *metric)
{
    const MetricInfo *info = metric_info(metric->name);
    return (info && info->always_drawn) || metric->fit.verdict == GROWTH_LEAK ||
           (metric->fit.verdict == GROWTH_INCONCLUSIVE && metric_counts(metric) && !info);
}

static char *footer(const Result *result)
{
    g_autofree char *driver = words_driver(result);
    g_autofree char *missing = words_not_measured(result);
    const char *const parts[] = {driver, result->device, missing};
    GString *text = g_string_new("clleak " CLLEAK_VERSION);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(text, "  ·  %s", parts[i]);
    return g_string_free(text, FALSE);
}

static Chart *empty_chart(const Result *result, guint columns)
{
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *title =
        g_strdup_printf("%s%s%s: %s", scenario, result->driver ? " on " : "",
                        words_or(result->driver, ""), verdict_names[result->verdict]);
    g_autofree char *sentence = words_sentence(result);
    Chart *chart = chart_new(title, sentence, columns);
    chart->footer = footer(result);
    chart->wants_png = true;
    return chart;
}

Chart *plot_chart(const Result *result, const Samples *samples)
{
    Chart *chart = empty_chart(result, 2);
    const Metric *headline = result_headline(result);
    if (headline)
        add_metric(chart, result, samples, headline);
    for (guint i = 0; i < result->metrics->len; i++)
        if (result->metrics->pdata[i] != headline &&
            (result->kind == RESULT_LOG || is_worth_a_row(result->metrics->pdata[i])))
            add_metric(chart, result, samples, result->metrics->pdata[i]);
    return chart;
}

Chart *plot_leaks_chart(const Result *result, const Samples *samples)
{
    Chart *chart = empty_chart(result, 1);
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = result->metrics->pdata[i];
        if (metric->fit.verdict == GROWTH_LEAK && metric_counts(metric))
            add_metric(chart, result, samples, metric);
    }
    if (chart->panels->len == 0 && result_headline(result))
        add_metric(chart, result, samples, result_headline(result));
    return chart;
}
