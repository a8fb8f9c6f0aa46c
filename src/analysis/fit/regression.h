/* Least squares for noise that is correlated from one sample to the next. */
#ifndef ANALYSIS_FIT_REGRESSION_H
#define ANALYSIS_FIT_REGRESSION_H

#include "analysis/fit/points.h"

#include <math.h>

typedef struct {
    double slope;
    double error;  /* the standard error of the slope */
    double margin; /* how far noise may have moved it, at MARGIN_SIGMAS */
} LineFit;

/* What too few points give. */
#define UNKNOWN_LINE ((LineFit){0, INFINITY, INFINITY})

/* A line under noise whose correlation is estimated from the points. */
LineFit regress(Points points);
/* A line under the worst noise, a random walk. */
LineFit regress_walk(Points points);

#endif
