#ifndef PRESENT_LOG_WORDS_H
#define PRESENT_LOG_WORDS_H

#include "model/log_series.h"
#include "model/result.h"

/* Which columns were taken for what, in a few clauses. */
char **words_log_reading(const LogTable *table, const LogReading *reading);

/* Why a log whose rows may be mixed, or that has a rising uncounted column, is not clean. */
char *words_log_doubt(const Result *result);

#endif
