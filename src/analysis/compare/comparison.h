/* What `compare` answers. */
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include "model/comparison.h"

Comparison *compare_selections(RunSelection old, RunSelection new);

/* Each of the run's drivers with the one before it. */
Comparison *compare_drivers(const Run *run);

/* Makes each new crash or hang inconclusive that came too seldom to rule out chance, and returns
 * whether there was one. Likewise for the fix of one that --repeat has shown to be rare. */
bool comparison_doubt_failures(Comparison *comparison);

/* Once its changes are final: lists the causes that they have brought and ended. */
void comparison_find_turnover(Comparison *comparison);

#endif
