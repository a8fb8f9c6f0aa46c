/* The slope of one stretch of a curve, apart from the one-time jumps in it. */
#ifndef ANALYSIS_FIT_SLOPE_H
#define ANALYSIS_FIT_SLOPE_H

#include "analysis/fit/regression.h"

/* `part` is a part of `curve`. With fewer than three points, the margin is infinite. */
LineFit slope_of(Points part, Points curve);

#endif
