/* From a log's table to series that can be judged. docs/logs.md states the rules. */
#ifndef ANALYSIS_LOGS_READING_H
#define ANALYSIS_LOGS_READING_H

#include "base/error.h"
#include "model/log_series.h"

LogReading *reading_of_table(LogTable *table, const LogChoice *choice, GError **error);

#endif
