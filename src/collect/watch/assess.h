/* From what a process left to its result. */
#ifndef COLLECT_WATCH_ASSESS_H
#define COLLECT_WATCH_ASSESS_H

#include "base/error.h"
#include "collect/watch/process.h"
#include "model/run.h"

/* Fills a result that has its names and its samples' path, but for how the process ended, and
 * writes the samples. `per` is the call that the user named, or NO_LOOP. */
bool assess(Result *result, const Process *process, CallId per, const Run *run, GError **error);

#endif
