/* Samples the running processes of a watch by the clock, from outside. Thread-safe. */
#ifndef COLLECT_WATCH_MONITOR_H
#define COLLECT_WATCH_MONITOR_H

#include "model/watched.h"

typedef struct Monitor Monitor;

Monitor *monitor_new(const char *records);
void monitor_free(Monitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

/* Reads each process, and sums them up. One thread at a time. */
WatchStatus monitor_sample(Monitor *monitor);

/* The OutsideRow of a process. */
GArray *monitor_copy_timeline(Monitor *monitor, const char *stem);
void monitor_forget(Monitor *monitor, const char *stem);

#endif
