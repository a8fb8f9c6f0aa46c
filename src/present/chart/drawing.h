/* Draws charts with gnuplot. */
#ifndef PRESENT_CHART_DRAWING_H
#define PRESENT_CHART_DRAWING_H

#include "present/chart/chart.h"
#include "present/figure.h"
#include "util/util.h"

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

/* script.c: a chart as gnuplot commands. */

typedef enum { IMAGE_SVG, IMAGE_PNG } ImageFormat;

/* Appends the commands, and the data, that write the chart to gnuplot's standard output. */
void chart_script(GString *script, const Chart *chart, ImageFormat format);

#endif
