/* Shrinks a result to the calls that cause it: all of `clleak reduce` but for its output. */
#ifndef COLLECT_REDUCE_REDUCE_H
#define COLLECT_REDUCE_REDUCE_H

#include "base/error.h"
#include "model/selection.h"

/* Returns a run with a result for each cause. Where there is none, it fails and says why. `output`
 * is as store_create takes it. */
Run *reduce(RunResult entry, const char *output, GError **error);

#endif
