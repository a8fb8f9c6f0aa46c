/* Searches for leaks and crashes, and confirms them: all of `clleak explore` but for its output. */
#ifndef COLLECT_EXPLORE_EXPLORE_H
#define COLLECT_EXPLORE_EXPLORE_H

#include "collect/explore/search.h"

typedef struct {
    const Options *options; /* its time and its scenarios play no part */
    Budget budget;
    guint32 seed;
    const char *output; /* as store_create takes it */
    guint64 iterations; /* for which each suspect is measured; 0 for as many as it takes */
} ExploreOrder;

/* Ctrl-C ends the search, and a second one the confirming. Either leaves the run not complete. */
Run *explore(const ExploreOrder *order, GError **error);

#endif
