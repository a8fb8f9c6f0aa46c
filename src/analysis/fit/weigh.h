/* The verdict that a curve's trend and its rises come to. */
#ifndef ANALYSIS_FIT_WEIGH_H
#define ANALYSIS_FIT_WEIGH_H

#include "analysis/fit/points.h"

/* Gives the verdict, the shape and the rates. No leak is GROWTH_ONE_TIME, whatever the level, and
 * `needs` counts from the first sample. */
Fit weigh(Points points);

Fit weigh_undecided(Shape shape, double needs);
Fit weigh_leak(Shape shape, double rate, double low, double high);

#endif
