/* Runs a result's scenario or program again, and records its calls. */
#ifndef COLLECT_REDUCE_RECORD_H
#define COLLECT_REDUCE_RECORD_H

#include "base/error.h"
#include "model/selection.h"

/* Says first what it runs. `given` chooses the driver, and `dir` is an empty, temporary directory.
 * Returns the path of the call log in it. */
char *record_calls(RunResult entry, const Options *given, const char *dir, GError **error);

#endif
