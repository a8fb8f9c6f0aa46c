/* From a watched program's judged origins to what every result has: holders, stacks and culprit. */
#ifndef ANALYSIS_WATCH_LEAKS_H
#define ANALYSIS_WATCH_LEAKS_H

#include "analysis/watch/heap_origins.h"

/* Sorts the origins, the leaks first and the largest of them foremost. Replaces the result's
 * holders and stacks, and its evidence's growth by call. */
void leaks_from_origins(Result *result);

/* The library that keeps an origin's memory by itself, or NULL where the user's code does. */
const char *origin_leaking_library(const Origin *origin, const Watched *watched);

/* The file name of that library, or else of the user's program or script. May be NULL. */
const char *origin_culprit(const Origin *origin, const Watched *watched);

#endif
