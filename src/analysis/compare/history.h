/* Follows each scenario through a series of runs. */
#ifndef ANALYSIS_COMPARE_HISTORY_H
#define ANALYSIS_COMPARE_HISTORY_H

#include "model/history.h"

/* Runs of different hosts never pair, and nor do those of different jobs, which lets one host keep
 * two drivers of a family apart. */
History *history_of_runs(const RunIndex *index);

/* Takes the run's drivers for successive versions of one. */
History *history_of_drivers(const Run *run);

#endif
