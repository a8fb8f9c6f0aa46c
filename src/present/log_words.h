#ifndef PRESENT_LOG_WORDS_H
#define PRESENT_LOG_WORDS_H

#include "model/log_series.h"

/* Which columns were taken for what, in a few clauses. */
char **words_log_reading(const LogTable *table, const LogReading *reading);

#endif
