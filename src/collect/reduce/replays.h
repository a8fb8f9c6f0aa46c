/* Replays excerpts of a recording, to find those that show its faults. */
#ifndef COLLECT_REDUCE_REPLAYS_H
#define COLLECT_REDUCE_REPLAYS_H

#include "collect/explore/searcher.h"
#include "model/sequence/recording.h"

/* Looks for each Cause in turn, and adds what it finds, shrunk, to the search's finds. */
bool replays_search(Search *search, const Recording *recording, const GPtrArray *causes,
                    GError **error);

#endif
