/* What `compare` answers. */
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include "model/comparison.h"

Comparison *compare_selections(RunSelection old, RunSelection new);

/* Each of the run's drivers with the one before it. */
Comparison *compare_drivers(const Run *run);

/* Once its changes are final: lists the causes that they have brought and ended. */
void comparison_find_turnover(Comparison *comparison);

#endif
