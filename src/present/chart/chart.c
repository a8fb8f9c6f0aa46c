#include "present/chart/chart.h"

#include <math.h>

/* About one for every two pixels of a panel. */
enum { STRIPS = 240 };

static void line_free(Line *line)
{
    g_free(line->label);
    g_array_unref(line->points);
    g_free(line);
}

static void mark_free(Mark *mark)
{
    g_free(mark->label);
    g_free(mark);
}

static void panel_free(Panel *panel)
{
    g_free(panel->title);
    g_free(panel->x_label);
    g_ptr_array_unref(panel->lines);
    g_ptr_array_unref(panel->marks);
    g_free(panel);
}

Chart *chart_new(const char *title, const char *subtitle, guint columns)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.title = g_strdup(title),
                     .subtitle = g_strdup(subtitle),
                     .columns = columns,
                     .panels = g_ptr_array_new_with_free_func((GDestroyNotify)panel_free)};
    return chart;
}

void chart_free(Chart *chart)
{
    if (!chart)
        return;
    g_free(chart->title);
    g_free(chart->subtitle);
    g_free(chart->footer);
    g_ptr_array_unref(chart->panels);
    g_bytes_unref(chart->svg);
    g_bytes_unref(chart->png);
    g_free(chart);
}

Panel *chart_add_panel(Chart *chart, const char *title, const char *x_label, Unit unit)
{
    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){.title = g_strdup(title),
                     .x_label = g_strdup(x_label),
                     .unit = unit,
                     .lines = g_ptr_array_new_with_free_func((GDestroyNotify)line_free),
                     .marks = g_ptr_array_new_with_free_func((GDestroyNotify)mark_free)};
    g_ptr_array_add(chart->panels, panel);
    return panel;
}

/* The middle of a level stretch adds nothing to a line without dots. */
static void add_point(Line *line, double x, double y)
{
    if (!isfinite(x) || !isfinite(y))
        return;
    const guint count = line->points->len;
    if (line->stroke != STROKE_POINTS && count >= 2 &&
        g_array_index(line->points, Point, count - 1).y == y &&
        g_array_index(line->points, Point, count - 2).y == y)
        g_array_set_size(line->points, count - 1);
    g_array_append_vals(line->points, &(Point){x, y}, 1);
}

static void add_strip(Line *line, Series series, size_t first, size_t last, double origin)
{
    size_t low = first, high = first;
    for (size_t i = first; i <= last; i++) {
        low = series.y[i] < series.y[low] ? i : low;
        high = series.y[i] > series.y[high] ? i : high;
    }
    const size_t kept[] = {first, MIN(low, high), MAX(low, high), last};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (i == 0 || kept[i] != kept[i - 1])
            add_point(line, series.x[kept[i]], series.y[kept[i]] - origin);
}

void panel_add_line(Panel *panel, const char *label, Stroke stroke, guint colour, Series series,
                    double origin)
{
    Line *line = g_new(Line, 1);
    *line = (Line){g_strdup(label), stroke, colour, g_array_new(FALSE, FALSE, sizeof(Point))};
    const double width =
        series.count > 2 * STRIPS ? (series.x[series.count - 1] - series.x[0]) / STRIPS : 0;
    for (size_t first = 0, next = 1; first < series.count; first = next++) {
        while (next < series.count && series.x[next] < series.x[first] + width)
            next++;
        add_strip(line, series, first, next - 1, origin);
    }
    if (line->points->len > 0)
        g_ptr_array_add(panel->lines, line);
    else
        line_free(line);
}

void panel_add_mark(Panel *panel, const char *label, double x)
{
    if (!isfinite(x))
        return;
    Mark *mark = FIND_BY(panel->marks, Mark, label, label);
    if (!mark) {
        mark = g_new(Mark, 1);
        *mark = (Mark){g_strdup(label), x};
        g_ptr_array_add(panel->marks, mark);
    }
    mark->x = fmin(mark->x, x);
}

Series curve_settled(const Curve *curve)
{
    const Series all = curve->series;
    size_t first = 0;
    while (first + 2 < all.count && all.x[first] < curve->fit.settled_at)
        first++;
    return first ? (Series){all.x + first, all.y + first, all.count - first} : all;
}

static double fitted_level(const Curve *curve, double x)
{
    return curve->fit.end_level - curve->fit.rate * (curve->series.x[curve->series.count - 1] - x);
}

double curve_origin(const Curve *curve)
{
    const Series settled = curve_settled(curve);
    if (settled.count == 0)
        return 0;
    const double level = fitted_level(curve, settled.x[0]);
    return isfinite(level) ? level : settled.y[0];
}

void panel_add_fit(Panel *panel, const char *label, guint colour, const Curve *curve, double origin)
{
    const Series settled = curve_settled(curve);
    if (settled.count < 2)
        return;
    const double x[] = {settled.x[0], settled.x[settled.count - 1]};
    const double y[] = {fitted_level(curve, x[0]), fitted_level(curve, x[1])};
    panel_add_line(panel, label, STROKE_FIT, colour, (Series){x, y, 2}, origin);
}
