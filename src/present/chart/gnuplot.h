/* Draws charts with the gnuplot program. It reads no start-up file and touches no other file. */
#ifndef PRESENT_CHART_GNUPLOT_H
#define PRESENT_CHART_GNUPLOT_H

#include "base/error.h"
#include "present/chart/chart.h"

/* Fills each Chart's svg, and its png where it wants one. Starting gnuplot costs more than a chart,
 * so draw all at once. Where gnuplot is missing or fails, this says so on stderr and those images
 * stay NULL. A chart without panels is not drawn. */
void gnuplot_draw(const GPtrArray *charts);

bool gnuplot_is_installed(void);

#endif
