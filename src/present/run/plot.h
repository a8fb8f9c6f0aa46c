/* A result's plot: for each metric the whole curve, and the growth after warm-up with its fit. */
#ifndef PRESENT_RUN_PLOT_H
#define PRESENT_RUN_PLOT_H

#include "base/error.h"
#include "model/run.h"
#include "model/samples.h"
#include "present/chart/chart.h"

/* It has no panels where there are too few samples to draw. */
Chart *plot_chart(const Result *result, const Samples *samples);

/* The same from the run's stored samples. NULL where they cannot be read. */
Chart *plot_stored_chart(const Run *run, const Result *result, GError **error);

/* Writes a chart's svg or png, unless that is NULL. */
bool plot_write_image(const char *path, GBytes *image, GError **error);

/* Draws the result from its stored samples into `path`. Without gnuplot, or with nothing to draw,
 * it writes no file and succeeds. */
bool plot_write_png(const Run *run, const Result *result, const char *path, GError **error);

#endif
