/* Sorts the rows of a log by whose they are: a process's, a GPU's, a worker's. */
#ifndef ANALYSIS_LOGS_GROUPS_H
#define ANALYSIS_LOGS_GROUPS_H

#include "model/log_series.h"

typedef struct {
    GArray *rows;       /* guint, in the log's order */
    guint turn, period; /* it has the turn-th of each `period` rows, from 1; otherwise both are 0 */
    bool may_be_mixed;  /* its rows may be of several things, which nothing tells apart */
} RowGroup;

/* An array of RowGroup. Fills the reading's `split_by`, and takes those columns out of `fitted`. */
GArray *groups_of_table(const LogTable *table, const LogChoice *choice, LogReading *reading);

#endif
