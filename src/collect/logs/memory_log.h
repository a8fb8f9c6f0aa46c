/* Makes results of anybody's memory log. */
#ifndef COLLECT_LOGS_MEMORY_LOG_H
#define COLLECT_LOGS_MEMORY_LOG_H

#include "base/error.h"
#include "model/log_series.h"
#include "model/run.h"

typedef struct {
    LogChoice choice;
    char decimal_mark;   /* 0 for the numbers to show it */
    const GRegex *match; /* for the lines to read, or NULL */
    void (*show_reading)(const char *name, const LogTable *table, const LogReading *reading);
} LogOrder;

/* Adds a judged result for each series. `path` may be "-". Where the run has a directory, each
 * result's samples are stored there. */
bool memory_log_add(Run *run, const char *path, const LogOrder *order, GError **error);

#endif
