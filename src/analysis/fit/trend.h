/* Growth that comes all the time: the slope at which the curve ends. */
#ifndef ANALYSIS_FIT_TREND_H
#define ANALYSIS_FIT_TREND_H

#include "analysis/fit/slope.h"

typedef enum {
    PACE_EVEN,
    PACE_ACCELERATING,
    PACE_SLOWING,  /* towards a slope that the samples do not show */
    PACE_STOPPING, /* towards no slope */
} Pace;

typedef struct {
    bool grows;
    LineFit line; /* the best estimate */
    LineFit late; /* from the second half alone */
    Pace pace;
} Trend;

Trend trend_of(Points points);

#endif
