/* A result's plot: for each metric the whole curve, and the growth after warm-up with its fit. */
#ifndef PRESENT_RUN_PLOT_H
#define PRESENT_RUN_PLOT_H

#include "model/run.h"
#include "model/samples.h"
#include "present/chart/chart.h"

/* It has no panels where there are too few samples to draw. */
Chart *plot_chart(const Result *result, const Samples *samples);

/* One wide panel for each metric that leaks in its own right. Without one, as plot_chart. */
Chart *plot_leaks_chart(const Result *result, const Samples *samples);

#endif
