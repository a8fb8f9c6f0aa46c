/* A view is a selection of a curve's samples that leaves out one kind of disturbance: the middle
 * sample of each block hides spikes and dips, the lowest hides pools and late releases, the highest
 * hides long dips, and the troughs hide a slow sawtooth. */
#ifndef ANALYSIS_FIT_VIEW_H
#define ANALYSIS_FIT_VIEW_H

#include "analysis/fit/points.h"

enum { MOST_VIEWS = 32, FEWEST_TO_SHOW_NOISE = 18 };

/* From the finest, which is the curve itself, to the coarsest. */
typedef struct {
    Points view[MOST_VIEWS];
    size_t count;
} Views;

/* "Lowest" and the like are measured from a line of this slope. */
Views views_of(Points points, double slope);
void views_clear(Views *views);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Views, views_clear)

/* The samples on one exact line to which the curve keeps coming back throughout its second half.
 * Empty where there is none. */
Points view_of_line(Points points);

/* The finest view that no coarser one is much calmer than. */
Points views_calmest(const Views *views, double (*unrest)(Points view));

#endif
