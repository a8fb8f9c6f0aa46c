/* The verdict that a curve's trend and its steps come to. */
#ifndef ANALYSIS_FIT_CLASSIFY_H
#define ANALYSIS_FIT_CLASSIFY_H

#include "analysis/fit/points.h"

/* Gives the verdict, the shape and the rates. No leak is GROWTH_ONE_TIME, whatever the level. */
Fit classify(Points points);

Fit inconclusive_fit(Shape shape);
Fit leak_fit(Shape shape, double rate, double low, double high);

#endif
