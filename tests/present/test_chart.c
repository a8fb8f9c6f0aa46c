/* What a plot shows, checked on the chart that gnuplot is given. */
#include "present/chart/chart.h"
#include "present/run/run.h"
#include "support/check.h"
#include "support/sampled.h"

#include <math.h>
#include <string.h>

enum { WHOLE_RUN, AFTER_WARM_UP, MILLION = 1000 * 1000 };

/* With a heap whose fit has this verdict and rate, and ends at the last sample. */
static Chart *chart_of(double (*heap)(unsigned), unsigned iterations, Growth verdict, double rate,
                       double settled_at)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    Result *result = run->results->pdata[0];
    Metric *metric = made_metric(result, "heap", verdict, rate, rate);
    metric->fit.end_level = heap(iterations);
    metric->fit.settled_at = settled_at;
    made_metric(result, "rss", GROWTH_FLAT, 0, 0);
    g_autoptr(Samples) samples = made_samples(heap, iterations);
    return plot_chart(result, samples);
}

static const Line *line_of(const Chart *chart, guint panel, guint line)
{
    return ((const Panel *)chart->panels->pdata[panel])->lines->pdata[line];
}

static Point point_of(const Line *line, int index)
{
    return g_array_index(line->points, Point, index < 0 ? (int)line->points->len + index : index);
}

/* The share of the panel's height that an amount takes. */
static double height_of(const Chart *chart, guint panel, double amount)
{
    const Axis axis = axis_y(chart->panels->pdata[panel]);
    return amount / (axis.high - axis.low);
}

TEST(a_small_leak_is_plain_after_a_huge_first_step)
{
    g_autoptr(Chart) chart = chart_of(heap_of_builds, 200, GROWTH_LEAK, 16, 0);
    CHECK_STR(chart->title, "buffer on acme-1: leak");
    CHECK_INT(chart->panels->len, 4);
    CHECK_BETWEEN(height_of(chart, WHOLE_RUN, 236e6), 0.6, 1);
    CHECK_BETWEEN(height_of(chart, AFTER_WARM_UP, 16 * 199), 0.6, 1);
    const Line *fit = line_of(chart, AFTER_WARM_UP, 1);
    CHECK_INT(fit->stroke, STROKE_FIT);
    CHECK(point_of(fit, 0).x == 1 && point_of(fit, 0).y == 0);
    CHECK(point_of(fit, -1).x == 200 && point_of(fit, -1).y == 16 * 199);
}

static double heap_with_dips(unsigned i)
{
    return 75e6 + 64.0 * i - (i % 7 == 3 ? 2.6e6 : 0);
}

TEST(a_small_leak_is_plain_under_large_dips_and_the_key_says_what_is_left_out)
{
    g_autoptr(Chart) chart = chart_of(heap_with_dips, 700, GROWTH_LEAK, 64, 1);
    CHECK_BETWEEN(height_of(chart, WHOLE_RUN, 2.6e6), 0.6, 1);
    CHECK_BETWEEN(height_of(chart, AFTER_WARM_UP, 64 * 699), 0.6, 1);
    CHECK_CONTAINS(line_of(chart, AFTER_WARM_UP, 0)->label, "not shown: 100 samples");
}

static double noisy_heap(unsigned i)
{
    return 75e6 + 4096.0 * (i * i % 11);
}

TEST(noise_looks_flat)
{
    g_autoptr(Chart) chart = chart_of(noisy_heap, 200, GROWTH_FLAT, 0, 0);
    CHECK_BETWEEN(height_of(chart, WHOLE_RUN, 4096 * 9), 0, 0.25);
    CHECK_BETWEEN(height_of(chart, AFTER_WARM_UP, 4096 * 9), 0, 0.25);
}

static double heap_with_rare_events(unsigned i)
{
    return (i ? 236e6 : 0) + (i >= 654321 ? 4104 : 0) + (i == 123457 ? 512 : 0);
}

static bool has_point(const Line *line, double x, double y)
{
    for (guint i = 0; i < line->points->len; i++)
        if (point_of(line, i).x == x && point_of(line, i).y == y)
            return true;
    return false;
}

TEST(a_million_iterations_lose_no_step)
{
    g_autoptr(Chart) chart = chart_of(heap_with_rare_events, MILLION, GROWTH_ONE_TIME, 0, 654321);
    const Line *line = line_of(chart, AFTER_WARM_UP, 0);
    CHECK(has_point(line, 123457, 512));
    CHECK(has_point(line, 654321, 4104));
    CHECK_BETWEEN(height_of(chart, AFTER_WARM_UP, 4104), 0.15, 1);
    CHECK(has_point(line_of(chart, WHOLE_RUN, 0), 1, 236e6));
}

TEST(a_long_noisy_curve_is_thinned)
{
    g_autoptr(Chart) chart = chart_of(noisy_heap, MILLION, GROWTH_FLAT, 0, 0);
    CHECK_BETWEEN(line_of(chart, WHOLE_RUN, 0)->points->len, 400, 1000);
}

TEST(any_other_leaking_metric_gets_a_row)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 0);
    g_autoptr(Samples) samples = samples_new();
    const char *const names[] = {"heap", "fds", "threads"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        samples_add_column(samples, names[i], metric_info(names[i])->unit);
    for (int i = 0; i < 9; i++)
        samples_add_row(samples, i, (const double[]){100, 3, i});
    made_metric(run->results->pdata[0], "fds", GROWTH_FLAT, 0, 0);
    made_metric(run->results->pdata[0], "threads", GROWTH_LEAK, 1, 1);
    g_autoptr(Chart) chart = plot_chart(run->results->pdata[0], samples);
    CHECK_INT(chart->panels->len, 4);
    CHECK_STR(((const Panel *)chart->panels->pdata[0])->title, "threads: leak");
}

TEST(axes_are_finite_whatever_the_data)
{
    const double values[] = {0, 1e-300, -1.7e308, 1.7e308, NAN, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autoptr(Chart) chart = chart_new(NULL, NULL, 1);
        Panel *panel = chart_add_panel(chart, NULL, NULL, UNIT_BYTES);
        panel->dates = i % 2;
        panel_add_line(panel, NULL, STROKE_POINTS, 0, (Series){&values[i], &values[i], 1}, 0);
        const Axis axes[] = {axis_x(panel), axis_y(panel)};
        for (size_t k = 0; k < G_N_ELEMENTS(axes); k++)
            CHECK_THAT(isfinite(axes[k].high - axes[k].low) && axes[k].low < axes[k].high &&
                           axes[k].tick_count > 0,
                       "axis %zu for %g", k, values[i]);
    }
}

/* In pixels of the 1,100, for a line that rises to `highest`. */
static double room_left_of_axis(double highest)
{
    g_autoptr(Chart) chart = chart_new(NULL, NULL, 1);
    double x[] = {0, 1}, y[] = {0, highest};
    panel_add_line(chart_add_panel(chart, "used", "second", UNIT_COUNT), NULL, STROKE_CURVE, 0,
                   (Series){x, y, 2}, 0);
    g_autoptr(GString) script = g_string_new(NULL);
    chart_script(script, chart, IMAGE_SVG);
    const char *const command = "set margins screen ";
    return 1100 * g_ascii_strtod(strstr(script->str, command) + strlen(command), NULL);
}

TEST(long_labels_of_the_y_axis_get_the_room_they_need)
{
    CHECK_BETWEEN(room_left_of_axis(600), 83, 85);
    CHECK_BETWEEN(room_left_of_axis(600e6), 92, 100);
    CHECK_BETWEEN(room_left_of_axis(60e9), 110, 120);
}

TEST(a_long_title_shrinks_and_wraps_and_is_not_cut_off)
{
    for (guint words = 10; words <= 50; words += 20) {
        g_autoptr(GString) title = g_string_new(NULL), script = g_string_new(NULL);
        for (guint i = 0; i < words; i++)
            g_string_append(title, "word ");
        g_autoptr(Chart) chart = chart_new(g_string_append(title, "end")->str, title->str, 1);
        chart_add_panel(chart, title->str, NULL, UNIT_BYTES);
        chart_script(script, chart, IMAGE_PNG);
        CHECK_CONTAINS(script->str, "word end");
        CHECK_LACKS(script->str, "…");
    }
}

static double sixteen_each(unsigned iteration)
{
    return 16.0 * iteration;
}

TEST(a_ticket_has_one_curve_whether_or_not_it_leaks)
{
    for (int rate = 0; rate <= 16; rate += 16) {
        g_autoptr(Run) run = made_simple_run("1", 1, rate);
        made_metric(run->results->pdata[0], "rss", GROWTH_FLAT, 0, 0);
        g_autoptr(Samples) samples = made_samples(sixteen_each, 200);
        g_autoptr(Chart) chart = plot_leaks_chart(run->results->pdata[0], samples);
        CHECK_INT(chart->panels->len, 1);
    }
}
