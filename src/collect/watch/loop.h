/* Which call marks a program's loop. docs/watch.md states the rule. */
#ifndef COLLECT_WATCH_LOOP_H
#define COLLECT_WATCH_LOOP_H

#include "collect/watch/process.h"

#define NO_LOOP IN_APPLICATION

CallId loop_choose(const Process *process);

/* The call that most often repeats before or after the marked loop, where it does so often enough
 * to be a loop of its own. Otherwise NO_LOOP. */
CallId loop_elsewhere(const Process *process, SeriesId marker);

/* For a call that has been sampled at. */
const WatchRow *loop_first_row(const Process *process, SeriesId call);
const WatchRow *loop_last_row(const Process *process, SeriesId call);

#endif
