/* Shrinks a result to the calls that cause it. */
#ifndef COLLECT_REDUCE_REDUCE_H
#define COLLECT_REDUCE_REDUCE_H

#include "collect/explore/explore.h"
#include "model/run.h"
#include "model/sequence/sequence.h"
#include "util/util.h"

/* reduce.c: shrinks a result to the calls that cause it: all of `clleak reduce` but for its output.
 */

/* Returns a run with a result for each cause. Where there is none, it fails and says why. `output`
 * is as store_create takes it. */
Run *reduce(RunResult entry, const char *output, GError **error);

/* record.c: runs a result's scenario or program again, and records its calls. */

/* Says first what it runs. `given` chooses the driver, and `dir` is an empty, temporary directory.
 * Returns the path of the call log in it. */
char *record_calls(RunResult entry, const Options *given, const char *dir, GError **error);

/* replays.c: replays excerpts of a recording, to find those that show its faults. */

/* Looks for each Cause in turn, and adds what it finds, shrunk, to the search's finds. */
bool replays_search(Search *search, const Recording *recording, const GPtrArray *causes,
                    GError **error);

#endif
