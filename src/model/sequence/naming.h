/* What a scenario that is made from a sequence is called. */
#ifndef MODEL_SEQUENCE_NAMING_H
#define MODEL_SEQUENCE_NAMING_H

#include "model/sequence/sequence.h"

/* From its most telling calls: "sub-buffer-copy-buffer-rect". */
char *sequence_name(const Sequence *sequence);

/* Where `call` is one that nearly every sequence has, the first of `calls` that is not. Else NULL.
 */
const char *more_telling_call(char *const *calls, const char *call);

/* Those of one iteration that are no clean-up: "clCreateBuffer, clCreateSubBuffer". */
char *sequence_summary(const Sequence *sequence);

/* What is wrong with the call, and what it has to return. NULL for a step without a mistake. */
char *step_mistake_sentence(const CallStep *step);

/* What a reader has to know before trusting a finding of these calls, or NULL. */
char *sequence_premise(const Sequence *sequence);

#endif
