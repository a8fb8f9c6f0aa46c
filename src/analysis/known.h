/* Which leaks and failures a file of known causes covers. docs/nightly.md states the rule. */
#ifndef ANALYSIS_KNOWN_H
#define ANALYSIS_KNOWN_H

#include "model/comparison.h"
#include "model/known.h"

/* Each `known` is the KnownCause of one file. */

/* The line that holds for this cause on the result's driver today, or NULL. */
const KnownCause *known_find(const GPtrArray *known, const char *id, const Result *result);

/* The names of the metrics that leak in the result, and that none of its causes stands for. */
char **known_uncaused_metrics(RunResult entry);

/* Sets what is known of each result and each cause. The run's causes must have been assigned. */
void known_mark_run(const GPtrArray *known, Run *run);

/* Makes each regression whose causes are all known a CHANGE_KNOWN, unless its leak only grew. */
void known_mark_comparison(const GPtrArray *known, Comparison *comparison);

/* Whether the line is for one of the run's drivers, and no result on those shows its cause. */
bool known_is_gone(const KnownCause *cause, const Run *run);

#endif
