/* The fitted columns of one life, as metrics that rise where memory leaks. */
#ifndef ANALYSIS_LOGS_METRICS_H
#define ANALYSIS_LOGS_METRICS_H

#include "analysis/logs/lives.h"

/* `samples` already has its iterations. Adds to the reading's `falling`. */
void life_add_metrics(const LogTable *table, LogReading *reading, Life life, Samples *samples);

#endif
