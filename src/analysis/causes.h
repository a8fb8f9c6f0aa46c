/* Groups results by where they leak or fail. docs/causes.md states the rule. */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "model/run.h"
#include "protocol/calls.h"

/* The one rule for "the same fault": two stacks of a driver's leak, crash or hang are one cause
 * where this text is the same. `library` is the driver's path, or NULL. The text is
 * a line break alone for a stack that tells nothing. */
char *stack_place(const Stack *stack, Verdict verdict, const char *library);

/* Calls that do much the same stand for each other: all commands do, and all ways to make an image.
 */
CallId call_family(CallId call);

/* What one call leaks may hold a reference to the objects that it takes, whose blocks and callbacks
 * then stay too. Builds are left out: nearly every one leaks, and would hide the programs' leaks.
 */
bool leak_may_keep_alive(CallId leaking, CallId other);

/* The Cause of one result with its blame assigned: its failure, then its leaks, the largest first.
 * They have no title, scenarios or drivers. Empty for a clean or inconclusive result. */
GPtrArray *causes_of_result(const Run *run, const Result *result);

/* Its id, and those that its slower stacks would give it. Another result may name the same lost
 * object by one of those. A build has no such parts, since a compiler leaks in many ways at once.
 */
char **cause_part_ids(const Run *run, const Result *result, const Cause *cause);

/* Replaces the causes of the run and of each result. */
void causes_assign(Run *run);

/* Of two results that leak heap, a stack of the new one's that the old one would have shown if it
 * had that leak. NULL where there is none. */
const Stack *causes_find_new(RunResult old, RunResult new);

#endif
