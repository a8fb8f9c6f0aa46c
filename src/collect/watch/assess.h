/* From what a process left to its result. */
#ifndef COLLECT_WATCH_ASSESS_H
#define COLLECT_WATCH_ASSESS_H

#include "collect/account/account.h"
#include "model/run.h"
#include "model/samples.h"

/* Each fills and judges a result that has its names and its Watched, and returns its samples. */

/* `per` is the call that the user named, or NO_LOOP. */
Samples *assess_calls(Result *result, const Process *process, CallId per);

/* For a process that never called OpenCL. */
Samples *assess_parent(Result *result, const Process *process);

/* What /proc showed after the last call, apart from the heap. NULL where that time was short. */
Samples *assess_idle_time(Result *result, const Process *process);

#endif
