/* A curve as a list of steps: one wherever it gets above the last by more than its noise. */
#ifndef ANALYSIS_FIT_STEPS_H
#define ANALYSIS_FIT_STEPS_H

#include "analysis/fit/points.h"

typedef struct {
    double before; /* it happened after this iteration */
    double at;     /* and by this one */
    double size;
} Step;

typedef struct {
    Step *items;
    size_t count;
    double span;    /* of the whole run */
    double noise;   /* what a step has to exceed */
    double spacing; /* the mean iterations between the late samples that the steps were found in */
} StepList;

StepList steps_of(Points points);
/* A copy with the steps whose size lies between the two. */
StepList steps_of_size(StepList steps, double least, double most);
void steps_clear(StepList *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepList, steps_clear)

/* The steps after a share of the run. The part owns nothing. */
StepList steps_after(StepList steps, double share);

double steps_total(StepList steps);
/* The size that this share of the steps does not exceed. */
double steps_size_quantile(StepList steps, double share);
/* How many steps of equal size would carry as much evidence. */
double steps_effective_count(StepList steps);
/* Where the growth has its centre between iteration `from` and the end: 0.5 if it is even. */
double steps_centre(StepList steps, double from);
/* The mean number of iterations from one step to the next. */
double steps_mean_gap(StepList steps);
/* The variance of the gaps over their squared mean: 0 for even times, 1 for random ones. */
double steps_gap_variance(StepList steps);
/* Whether all gaps are the same, as far as the samples show. */
bool steps_are_regular(StepList steps);

#endif
