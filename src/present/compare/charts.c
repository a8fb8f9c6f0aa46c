/* The old and the new curve of a change on one plot. */
#include "present/compare/compare.h"
#include "present/words.h"

enum { MOST_CHARTS = 100 };
enum { COLOUR_OLD, COLOUR_NEW };

/* A failure is shown by the heap that led up to it. */
static const char *plotted_metric(const MetricChange *change)
{
    return change->metric ? change->metric : metric_table[METRIC_HEAP].name;
}

static void add_curve(Panel *const panels[2], RunResult entry, const char *name, guint colour,
                      SamplesLoader load, GString *footer)
{
    const Metric *metric = metric_of(entry, name);
    if (!metric || !entry.result->samples)
        return;
    g_autoptr(Samples) samples = load(entry.run, entry.result, NULL);
    const Column *column = samples ? samples_column(samples, name) : NULL;
    const char *side = colour == COLOUR_OLD ? "old" : "new";
    if (!column) {
        g_string_append_printf(footer, "The %s samples cannot be read. ", side);
        return;
    }
    g_auto(Sampled) sampled = samples_series(samples, column);
    const Curve curve = {sampled.series, .fit = metric->fit};
    if (curve.series.count == 0)
        return;
    g_autofree char *version = words_version(entry.result);
    g_autofree char *label = g_strdup_printf("%s: %s", side, version);
    panel_add_line(panels[0], label, STROKE_CURVE, colour, curve.series, curve.series.y[0]);
    panel_add_line(panels[1], label, STROKE_CURVE, colour, curve_settled(&curve),
                   curve_origin(&curve));
}

/* NULL where there is nothing to draw. */
static Chart *change_chart(const MetricChange *change, SamplesLoader load)
{
    const char *name = plotted_metric(change);
    const Metric *metric = metric_of(change->new, name);
    metric = metric ? metric : metric_of(change->old, name);
    if (!metric)
        return NULL;
    g_autofree char *scenario = words_scenario(change->new.result);
    g_autofree char *target = words_target(change->new.result);
    g_autofree char *title = g_strdup_printf("%s: %s", scenario, target);
    g_autofree char *subtitle = words_change(change);
    g_autoptr(Chart) chart = chart_new(title, subtitle, 2);
    g_autofree char *whole = g_strdup_printf("%s: growth from the start", words_noun(name));
    Panel *const panels[] = {
        chart_add_panel(chart, whole, "iteration", metric->unit),
        chart_add_panel(chart, "growth after warm-up", "iteration", metric->unit),
    };
    GString *footer = g_string_new(NULL);
    add_curve(panels, change->old, name, COLOUR_OLD, load, footer);
    add_curve(panels, change->new, name, COLOUR_NEW, load, footer);
    chart->footer = g_string_free(footer, footer->len == 0);
    return panels[0]->lines->len > 0 ? g_steal_pointer(&chart) : NULL;
}

/* Where nothing leaks, the heap stands for the scenario. */
static bool is_plotted(const ScenarioComparison *scenario, const MetricChange *change)
{
    if (!change->old.result || !change->new.result)
        return false;
    const Metric *headline = result_headline(change->new.result);
    return change_is_shown(scenario, change) || change->one_time_changed ||
           (scenario_kind(scenario) == CHANGE_UNCHANGED && headline &&
            g_strcmp0(headline->name, change->metric) == 0);
}

static int most_pressing_first(gconstpointer a, gconstpointer b)
{
    const MetricChange *left = a, *right = b;
    if (left->kind != right->kind)
        return (int)left->kind - (int)right->kind;
    return leaks_or_fails(right->new, right->metric) - leaks_or_fails(left->new, left->metric);
}

void compare_add_charts(Document *document, const Comparison *comparison, SamplesLoader load)
{
    g_autoptr(GPtrArray) scenarios = comparison_scenarios(comparison);
    g_autoptr(GArray) plotted = g_array_new(FALSE, FALSE, sizeof(MetricChange));
    for (guint s = 0; s < scenarios->len; s++) {
        const ScenarioComparison *scenario = scenarios->pdata[s];
        for (guint i = 0; i < scenario->changes->len; i++)
            if (is_plotted(scenario, &g_array_index(scenario->changes, MetricChange, i)))
                g_array_append_val(plotted, g_array_index(scenario->changes, MetricChange, i));
    }
    g_array_sort(plotted, most_pressing_first);
    if (plotted->len > 0)
        document_heading(document, "Curves, the most pressing first");
    for (guint i = 0; i < MIN(plotted->len, MOST_CHARTS); i++)
        document_chart(document, change_chart(&g_array_index(plotted, MetricChange, i), load));
    if (plotted->len > MOST_CHARTS)
        document_text(document, TONE_DIM, "%u more are not drawn.", plotted->len - MOST_CHARTS);
}
