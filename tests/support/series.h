/* What `analyze` makes of a log, as text. */
#ifndef SUPPORT_SERIES_H
#define SUPPORT_SERIES_H

#include "model/memory_log.h"

/* "at 0 1; heap/bytes 5 6", or the error's message. Several series are joined by " | ", each after
 * its label in brackets. The string lives until the test ends. */
const char *series_of(const char *log, const LogOptions *options);
#define SERIES_OF(log) series_of(log, &(LogOptions){0})

#endif
