/* Where in a recording to look for the leak of a call. */
#ifndef ANALYSIS_REDUCE_USES_H
#define ANALYSIS_REDUCE_USES_H

#include "model/sequence/recording.h"

/* A program may use one call in several ways, of which one leaks. Returns the index (guint) of a
 * late use of each way, the most frequent first, since a late one is likelier to lie in a loop. For
 * a call that it never makes, that of a late step. */
GArray *recording_late_uses(const Recording *recording, CallId call);

#endif
