/* Groups results by where they leak or fail. docs/causes.md states the rule. */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "model/run.h"

/* The Cause of one result with its blame assigned: its failure, then its leaks, the largest first.
 * They have no title, scenarios or drivers. Empty for a clean or inconclusive result. */
GPtrArray *causes_of_result(const Run *run, const Result *result);

/* Replaces the causes of the run and of each result. */
void causes_assign(Run *run);

/* Of two results that leak heap, a stack of the new one's that the old one would have shown if it
 * had that leak. NULL where there is none. */
const Stack *causes_find_new(RunResult old, RunResult new);

#endif
