/* Least squares for noise that is correlated from one sample to the next. */
#ifndef ANALYSIS_FIT_REGRESS_H
#define ANALYSIS_FIT_REGRESS_H

#include "analysis/fit/points.h"

typedef struct {
    double slope;
    double error;  /* standard */
    double margin; /* noise alone moves the slope further about 3 times in 100,000 */
} Line;

/* A line that may jump just before point `cut`; 0 for one that may not. */
Line regress(Points points, size_t cut);
/* A line under the worst noise, a random walk. */
Line regress_walk(Points points);

/* The cut at which a jump helps a line most, and the size of that jump. */
size_t regress_best_cut(Points points, double *size);

#endif
