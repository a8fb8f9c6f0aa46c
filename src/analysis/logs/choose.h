/* Which of a log's tables are judged, where its lines have several shapes. */
#ifndef ANALYSIS_LOGS_CHOOSE_H
#define ANALYSIS_LOGS_CHOOSE_H

#include "base/error.h"
#include "model/log_series.h"

/* Removes the LogTable that can hold no memory, or hold none of the chosen columns. Those that only
 * might are marked as aside, and come last. A chosen column that none has is bad input. */
bool log_choose_tables(GPtrArray *tables, const LogChoice *choice, GError **error);

/* Fails with the cause and the table's headings. */
bool log_fail_naming_columns(const LogTable *table, const char *cause, GError **error);

#endif
