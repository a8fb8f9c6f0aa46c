/* Searches each of a plan's devices in turn, on all cores. */
#ifndef COLLECT_EXPLORE_SEARCH_H
#define COLLECT_EXPLORE_SEARCH_H

#include "collect/run/plan.h"
#include "model/sequence/sequence.h"

/* Returns a shrunk Sequence for each suspect, and fills in the rest of `explored`, which has its
 * seed. The devices share the seconds. Ctrl-C ends it early. */
GPtrArray *search_devices(const Plan *plan, double seconds, Explored *explored, GError **error);

#endif
