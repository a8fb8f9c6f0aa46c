/* What each column of a log is, where its heading leaves that to its values or to the user. */
#ifndef ANALYSIS_LOGS_ROLES_H
#define ANALYSIS_LOGS_ROLES_H

#include "model/log_series.h"

/* By its heading, its metric's name or its number from 1. NULL where there is none. */
LogColumn *roles_find_column(const LogTable *table, const char *name);

/* Of the roles in the table that show a leak, the surest. COLUMN_UNKNOWN where it has none. */
ColumnRole roles_surest(const LogTable *table);

/* Whether it has numbers under no known heading that are no count of its rows. */
bool roles_may_measure(const LogTable *table);

/* Settles the roles, and fills the reading's `fitted`. */
void roles_assign(LogTable *table, const LogChoice *choice, LogReading *reading);

#endif
