/* A curve as a ladder: a rung wherever it gets higher than the last by more than it ever falls. */
#ifndef ANALYSIS_FIT_LADDER_H
#define ANALYSIS_FIT_LADDER_H

#include "analysis/fit/points.h"

typedef struct {
    double before; /* it happened after this iteration */
    double at;     /* and by this one */
    double size;
} Rung;

typedef struct {
    Rung *rungs;
    size_t count;
    double span;
    double noise;   /* what a rung has to exceed */
    double spacing; /* the usual iterations between the samples that were looked at */
} Ladder;

Ladder ladder_of(Points points);
/* A copy with the rungs whose size lies between the two. */
Ladder ladder_sized(Ladder ladder, double least, double most);
void ladder_clear(Ladder *ladder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ladder, ladder_clear)

/* The rungs after a fraction of the run. The part owns nothing. */
Ladder ladder_after(Ladder ladder, double fraction);

double ladder_height(Ladder ladder);
/* The size that this share of the rungs does not exceed. */
double ladder_size(Ladder ladder, double share);
/* How many rungs of one size would carry as much evidence. */
double ladder_weight(Ladder ladder);
/* Where the growth has its centre between iteration `from` and the end: 0.5 if it is even. */
double ladder_centre(Ladder ladder, double from);
/* The mean number of iterations from one rung to the next. */
double ladder_gap(Ladder ladder);
/* The variance of the gaps over their squared mean: 1 for random times, which few gaps tend to. */
double ladder_scatter(Ladder ladder);
/* Whether all gaps are the same, as far as the samples show. */
bool ladder_is_regular(Ladder ladder);

#endif
