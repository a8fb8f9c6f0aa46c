/* A watched process's samples, as a table and as a file. */
#ifndef COLLECT_WATCH_CURVES_H
#define COLLECT_WATCH_CURVES_H

#include "base/error.h"
#include "collect/account/account.h"
#include "model/run.h"
#include "model/samples.h"

#define NO_LOOP IN_APPLICATION

/* Row N is the state before the call that follows N calls of `marker`. Without a loop, the
 * whole process is one iteration. References count from 0 in row 0, so that set-up shows as
 * one-time. */
Samples *curves_of_loop(const Process *process, SeriesId marker);

/* The OutsideRow from that time on, by the seconds since. */
Samples *curves_of_timeline(const GArray *timeline, int64_t from_ns);

/* Replaces the result's file at once, since `report` may be reading it. */
bool curves_write(const Samples *samples, const Run *run, const Result *result, GError **error);

#endif
