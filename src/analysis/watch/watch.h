/* What is decided about watched processes apart from their growth: which are one result, and which
 * call marks an iteration. */
#ifndef ANALYSIS_WATCH_WATCH_H
#define ANALYSIS_WATCH_WATCH_H

#include "model/result.h"

/* Among the watched results from `first` on, keeps the longest of each such group, and gives it the
 * number of workers. Returns the others, which it has taken out. */
GPtrArray *workers_merge(GPtrArray *results, guint first);

/* Of the RepeatedCall in `loops`, the one that marks the program's loop, or NULL. */
const RepeatedCall *loop_choose(const GPtrArray *loops);

/* The one that most often repeats before or after that loop, where it does so often enough to be a
 * loop of its own. Otherwise NULL. */
const RepeatedCall *loop_elsewhere(const GPtrArray *loops, const RepeatedCall *marker);

#endif
