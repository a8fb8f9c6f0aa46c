/* Sorts the rows of a log by whose they are: a process's, a GPU's, a worker's. */
#ifndef ANALYSIS_LOGS_GROUPS_H
#define ANALYSIS_LOGS_GROUPS_H

#include "model/log_series.h"

/* A GArray of guint for each group: its rows, in the log's order. Fills the reading's `split_by`
 * and `period`, and takes those columns out of `fitted`. */
GPtrArray *groups_of_table(const LogTable *table, LogReading *reading);

#endif
