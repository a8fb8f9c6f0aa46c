/* Amends fits by what is known of a watched process beyond its curves, and sums the result up
 * again.
 */
#ifndef COLLECT_WATCH_AMEND_H
#define COLLECT_WATCH_AMEND_H

#include "collect/watch/process.h"
#include "model/result.h"
#include "model/samples.h"

void amend_with_loop(Result *result, const Samples *samples, const Process *process, CallId marker);
void amend_without_loop(Result *result, const Process *process);

#endif
