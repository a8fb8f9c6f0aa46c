/* What a watched process's rows and sites show of its loop, beyond its curves. */
#ifndef COLLECT_WATCH_LOOP_EVIDENCE_H
#define COLLECT_WATCH_LOOP_EVIDENCE_H

#include "collect/watch/process.h"

/* Adds to a result that has its balances and evidence. `growing` are the Site of growing_sites().
 */
void loop_add_evidence(Result *result, const Process *process, CallId marker,
                       const GArray *growing);

#endif
