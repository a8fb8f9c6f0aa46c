/* A filter selects some of a curve's samples, to leave out one kind of disturbance. The median of
 * each block hides spikes and dips, the lowest sample hides pools and late releases, the highest
 * hides long dips, and the troughs hide a slow sawtooth. */
#ifndef ANALYSIS_FIT_FILTER_H
#define ANALYSIS_FIT_FILTER_H

#include "analysis/fit/points.h"

/* Room for three filters at each number of blocks, the troughs and the curve itself. */
enum { MAX_FILTERED = 32 };

/* From the finest, which is the curve itself, to the coarsest. */
typedef struct {
    Points curves[MAX_FILTERED];
    size_t count;
} FilteredCurves;

/* "Lowest" and the like are measured from a line of this slope. */
FilteredCurves filter_all(Points points, double slope);
void filtered_clear(FilteredCurves *filtered);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FilteredCurves, filtered_clear)

/* The finest curve, unless a coarser one has much less noise. It owns nothing. */
Points filtered_least_noisy(const FilteredCurves *filtered, double (*noise_of)(Points curve));

/* The samples on one exact line to which the curve keeps coming back throughout its second half.
 * Empty where there is none. */
Points filter_on_line(Points points);

#endif
