/* Takes parameters away from kernels that have an empty body, and so use none. */
#ifndef ANALYSIS_SEQUENCE_PARAMETERS_H
#define ANALYSIS_SEQUENCE_PARAMETERS_H

#include "model/sequence/sequence.h"

/* The most that any such kernel in the source has. */
size_t most_unused_parameters(const char *source);

/* Leaves each such kernel only its parameter at `kept`, if it has one, and removes the steps that
 * set any other. */
void sequence_keep_parameter(Sequence *sequence, size_t kept);

#endif
