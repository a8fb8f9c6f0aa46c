/* A chart as gnuplot commands. */
#ifndef PRESENT_CHART_SCRIPT_H
#define PRESENT_CHART_SCRIPT_H

#include "present/chart/chart.h"

typedef enum { IMAGE_SVG, IMAGE_PNG } ImageFormat;

/* Appends the commands, and the data, that write the chart to gnuplot's standard output. */
void chart_script(GString *script, const Chart *chart, ImageFormat format);

#endif
