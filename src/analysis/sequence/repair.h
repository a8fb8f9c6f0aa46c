/* Makes any list of steps a sequence that is safe to repeat. */
#ifndef ANALYSIS_SEQUENCE_REPAIR_H
#define ANALYSIS_SEQUENCE_REPAIR_H

#include "analysis/sequence/state.h"

/* Drops the steps that are not allowed, and the shared ones that nothing needs. Then ends each
 * stage anew, with closing steps that wait for its commands and release its objects. */
void sequence_repair(Sequence *sequence);

/* Whether each step is allowed, nothing is under way at the end of a stage, and all that was made
 * is released. */
bool sequence_is_valid(const Sequence *sequence);

/* Appends the steps after which nothing is mapped or under way. `state` is of `sequence`. */
void sequence_settle(Sequence *sequence, SequenceState *state);

/* Appends only those that let the commands finish, and wait for them. */
void sequence_drain(Sequence *sequence, SequenceState *state);

#endif
