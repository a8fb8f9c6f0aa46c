/* Whose leak it is. docs/watch.md states the rule. */
#ifndef COLLECT_WATCH_BLAME_H
#define COLLECT_WATCH_BLAME_H

#include "collect/watch/process.h"
#include "model/result.h"

/* For a judged result whose references have been found: sets its blame and its stacks, and adds the
 * findings that they rest on. */
void blame_assign(Result *result, const Process *process, CallId marker);

#endif
