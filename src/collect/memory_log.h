/* Makes results of anybody's memory log. */
#ifndef COLLECT_MEMORY_LOG_H
#define COLLECT_MEMORY_LOG_H

#include "model/memory_log.h"
#include "model/run.h"

/* Adds a judged result for each series, and returns the log's LogTable. `name` is what the results
 * call the log. Where the run has a directory, each result's samples are stored there.
 * `error` must not be NULL. */
GPtrArray *memory_log_add(Run *run, const char *name, GBytes *text, const LogOptions *options,
                          GError **error);

#endif
