/* Reads the log of a watched process. */
#ifndef COLLECT_WATCH_PROCESS_LOG_H
#define COLLECT_WATCH_PROCESS_LOG_H

#include "collect/watch/process.h"

/* Adds its entries to the process, up to the first that is cut off or damaged. */
void process_log_parse(Process *process, const char *log, size_t size);

#endif
