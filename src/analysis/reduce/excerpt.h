/* Makes a part of a recording a sequence that can be repeated. */
#ifndef ANALYSIS_REDUCE_EXCERPT_H
#define ANALYSIS_REDUCE_EXCERPT_H

#include "model/sequence/recording.h"

/* The steps from `first` up to `end` become the iteration, and what they need of earlier ones the
 * set-up. It need not be a whole round of the program's loop: what it leaves is released. */
Sequence *recording_excerpt(const Recording *recording, size_t first, size_t end);

#endif
