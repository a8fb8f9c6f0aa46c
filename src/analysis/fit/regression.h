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

/* A line that may jump just before point `cut`; 0 for one that may not. */
LineFit regress(Points points, size_t cut);
/* A line under the worst noise, a random walk. */
LineFit regress_walk(Points points);

/* The cut at which a jump improves a line's fit most, and the size of that jump. */
size_t regress_best_cut(Points points, double *size);

#endif
