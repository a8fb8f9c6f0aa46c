/* From the tables of a memory log to the series that are judged.  */
#ifndef ANALYSIS_MEMORY_LOG_SERIES_H
#define ANALYSIS_MEMORY_LOG_SERIES_H

#include "model/memory_log.h"
#include "util/util.h"

/* Settles the role and the use of each column, and sorts last the LogTable that are aside. */
bool log_choose_columns(GPtrArray *tables, const LogOptions *options, GError **error);

/* Adds a series for each life of each process or GPU. */
bool log_find_series(LogTable *table, const LogOptions *options, GError **error);

#endif
