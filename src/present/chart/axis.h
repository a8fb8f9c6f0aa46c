/* A panel's ranges, and ticks at round amounts of its unit. */
#ifndef PRESENT_CHART_AXIS_H
#define PRESENT_CHART_AXIS_H

#include "present/chart/chart.h"
#include "present/figure.h"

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

#endif
