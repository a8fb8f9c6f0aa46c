/* From a log's tables to series that can be judged. docs/logs.md states the rules. */
#ifndef ANALYSIS_LOGS_READING_H
#define ANALYSIS_LOGS_READING_H

#include "base/error.h"
#include "model/log_series.h"

/* Removes the LogTable that hold no memory, or none of the chosen columns. Having none left, or a
 * chosen column that none has, is bad input. */
bool reading_choose_tables(GPtrArray *tables, const LogChoice *choice, GError **error);

LogReading *reading_of_table(LogTable *table, const LogChoice *choice, GError **error);

#endif
