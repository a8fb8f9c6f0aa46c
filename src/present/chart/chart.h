/* A picture to draw: a titled grid of panels, each with lines. gnuplot.c draws it.
 * All text is copied, may be a stranger's, and may be NULL. */
#ifndef PRESENT_CHART_CHART_H
#define PRESENT_CHART_CHART_H

#include "model/fit.h"
#include "present/figure.h"
#include "protocol/metric.h"
#include "util/util.h"

typedef enum {
    STROKE_CURVE,  /* a solid line */
    STROKE_FIT,    /* a dashed line */
    STROKE_POINTS, /* a line with a dot at each point */
} Stroke;

typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    char *label; /* in the panel's key */
    Stroke stroke;
    guint colour;   /* 0 is blue, 1 vermilion; the palette repeats */
    GArray *points; /* Point */
} Line;

/* A labelled vertical line, such as a change of driver. */
typedef struct {
    char *label;
    double x;
} Mark;

/* The y axis always includes 0, and is labelled in the unit's own sizes. */
typedef struct {
    char *title;
    char *x_label;
    Unit unit;
    bool dates;   /* x is seconds since 1970, shown in UTC */
    double y_low; /* where y_low < y_high the axis covers these, and lines beyond it are cut off */
    double y_high;
    GPtrArray *lines; /* Line */
    GPtrArray *marks; /* Mark */
} Panel;

typedef struct {
    char *title;
    char *subtitle;
    char *footer;
    guint columns;
    GPtrArray *panels; /* Panel, row by row */
    bool wants_png;
    GBytes *svg; /* NULL until drawn */
    GBytes *png;
} Chart;

Chart *chart_new(const char *title, const char *subtitle, guint columns);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* The panel belongs to the chart. */
Panel *chart_add_panel(Chart *chart, const char *title, const char *x_label, Unit unit);

/* Copies the series, less `origin` from each y. A long one is thinned to the first, lowest, highest
 * and last point of each narrow strip, so that no step or spike is lost. Points that are not
 * finite are left out. */
void panel_add_line(Panel *panel, const char *label, Stroke stroke, guint colour, Series series,
                    double origin);

/* The fit's line for these samples, from where they settled, less `origin`. Adds nothing where the
 * fit has no line. */
void panel_add_fit(Panel *panel, const char *label, guint colour, const Curve *curve,
                   double origin);

/* Of the marks with one label, only the earliest is kept. */
void panel_add_mark(Panel *panel, const char *label, double x);

/* The samples from where the curve settled: all of them where it never did. */
Series curve_settled(const Curve *curve);

/* The level from which to show the growth after warm-up: the fit's where the curve settled, or
 * without a fit the sample's. */
double curve_origin(const Curve *curve);

/* axis.c: a panel's ranges, and ticks at round amounts of its unit. */

enum { MOST_TICKS = 12 };

typedef struct {
    double at;
    Figure label;
} Tick;

/* Finite, with low < high, whatever the panel holds. */
typedef struct {
    double low;
    double high;
    Tick ticks[MOST_TICKS];
    guint tick_count;
} Axis;

Axis axis_x(const Panel *panel);
Axis axis_y(const Panel *panel);

/* gnuplot.c: draws charts with the gnuplot program. It reads no start-up file and touches no other
 * file. */

/* Fills each Chart's svg, and its png where it wants one. Starting gnuplot costs more than a chart,
 * so draw all at once. Where gnuplot is missing or fails, this says so on stderr and those images
 * stay NULL. A chart without panels is not drawn. */
void gnuplot_draw(const GPtrArray *charts);

bool gnuplot_is_installed(void);

typedef enum { IMAGE_SVG, IMAGE_PNG } ImageFormat;

/* Appends the commands, and the data, that write the chart to gnuplot's standard output. */
void chart_script(GString *script, const Chart *chart, ImageFormat format);

#endif
