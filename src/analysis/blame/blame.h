/* Whose leak or failure it is. docs/blame.md states the rule. */
#ifndef ANALYSIS_BLAME_BLAME_H
#define ANALYSIS_BLAME_BLAME_H

#include "model/run.h"

/* Sets a judged result's blame and culprit, and adds the findings that they rest on. */
void blame_assign(Result *result, const Run *run);

/* The same for each result that has none, as in a run that an older clleak stored. */
void blame_assign_missing(Run *run);

#endif
