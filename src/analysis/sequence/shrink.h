/* Makes a sequence as small and as plain as it can be while something still holds of it. */
#ifndef ANALYSIS_SEQUENCE_SHRINK_H
#define ANALYSIS_SEQUENCE_SHRINK_H

#include "model/sequence/sequence.h"

/* It is asked only about valid sequences. To end the shrinking early, it answers false to all. */
typedef bool (*SequencePredicate)(const Sequence *sequence, void *data);

/* `sequence` is valid, and the predicate holds of it. So it is with the one returned. */
Sequence *sequence_shrink(const Sequence *sequence, SequencePredicate holds, void *data);

#endif
