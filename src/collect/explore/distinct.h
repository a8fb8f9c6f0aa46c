/* Of the results that sequences gave, one for each cause. */
#ifndef COLLECT_EXPLORE_DISTINCT_H
#define COLLECT_EXPLORE_DISTINCT_H

#include "model/run.h"

/* Whether this scenario leaks, crashes or hangs on any device. */
bool shows_fault(const Run *run, const char *scenario);

/* With its files. */
void remove_result(Run *run, guint index);

/* Removes each result that has `calls` and shows no cause beyond those of the
 * results without them, and of plainer ones. */
void keep_distinct(Run *run);

#endif
