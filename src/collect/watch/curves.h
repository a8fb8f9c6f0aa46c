/* A watched process's samples, as a table and as a file. */
#ifndef COLLECT_WATCH_CURVES_H
#define COLLECT_WATCH_CURVES_H

#include "base/error.h"
#include "collect/watch/process.h"
#include "model/samples.h"

/* WatchRow N is the state before the call that follows N calls of `marker`. Without a loop, the
 * whole process is one iteration. References count from 0 in row 0, so that set-up shows as
 * one-time. */
Samples *curves_write(const Process *process, CallId marker, const char *path, GError **error);

#endif
