/* The plainer forms of one step. */
#ifndef ANALYSIS_SEQUENCE_SIMPLIFY_H
#define ANALYSIS_SEQUENCE_SIMPLIFY_H

#include "model/sequence/sequence.h"

/* Copies of the sequence, each with one change to that step, the boldest first. They have not been
 * repaired. No run of such changes leads back to where it began. */
GPtrArray *simpler_versions(const Sequence *sequence, size_t step);

#endif
