/* Which sequences of calls are legal, and how one is repaired and shrunk. */
#ifndef ANALYSIS_SEQUENCE_SEQUENCE_H
#define ANALYSIS_SEQUENCE_SEQUENCE_H

#include "analysis/sequence/state.h"
#include "model/sequence/sequence.h"

/* legality.c: what the OpenCL specification says of a step, given those before it. */

/* The worse compares higher. */
typedef enum {
    STEP_LEGAL,
    STEP_WRONG,     /* the specification names an error code for it */
    STEP_FORBIDDEN, /* undefined, a race, a deadlock or our own leak; or the model cannot tell */
} Legality;

Legality step_legality(const SequenceState *state, const CallStep *step);

/* Legal, or wrong and marked as one that may fail. */
bool step_is_allowed(const SequenceState *state, const CallStep *step);

/* Where such a call failed, there would be no telling what is left to clean up. */
bool call_must_succeed(CallId call);

/* The parts of step_legality. */
Legality lifetime_legality(const SequenceState *state, const CallStep *step);
Legality order_legality(const SequenceState *state, const CallStep *step);
Legality memory_legality(const SequenceState *state, const CallStep *step);
Legality program_legality(const SequenceState *state, const CallStep *step);
Legality extension_legality(const SequenceState *state, const CallStep *step);
Legality recorded_legality(const SequenceState *state, const CallStep *step);

/* Whether the call goes past the end of this argument, where no driver can notice. */
bool memory_overruns(const SequenceState *state, const CallStep *step, size_t index);

/* How far into this memory argument the call reaches, in bytes. Not for an image. */
uint64_t memory_reach(const SequenceState *state, const CallStep *step, size_t index);

static inline bool step_takes_unified(const CallStep *step)
{
    return signatures[step_function(step)].extension == EXTENSION_UNIFIED_MEMORY;
}

static inline Legality legality_worse(Legality one, Legality other)
{
    return one > other ? one : other;
}

static inline Legality wrong_if(bool condition)
{
    return condition ? STEP_WRONG : STEP_LEGAL;
}

static inline Legality forbidden_if(bool condition)
{
    return condition ? STEP_FORBIDDEN : STEP_LEGAL;
}

/* parameters.c: takes parameters away from kernels that have an empty body, and so use none. */

/* The most that any such kernel in the source has. */
size_t most_unused_parameters(const char *source);

/* Leaves each such kernel only its parameter at `kept`, if it has one, and removes the steps that
 * set any other. */
void sequence_keep_parameter(Sequence *sequence, size_t kept);

/* repair.c: makes any list of steps a sequence that is safe to repeat. */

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

/* shrink.c: makes a sequence as small and as plain as it can be while something still holds of it.
 */

/* It is asked only about valid sequences. To end the shrinking early, it answers false to all. */
typedef bool (*SequencePredicate)(const Sequence *sequence, void *data);

/* `sequence` is valid, and the predicate holds of it. So it is with the one returned. */
Sequence *sequence_shrink(const Sequence *sequence, SequencePredicate holds, void *data);

/* simplify.c: the plainer forms of one step. */

/* Copies of the sequence, each with one change to that step, the boldest first. They have not been
 * repaired. No run of such changes leads back to where it began. */
GPtrArray *simpler_versions(const Sequence *sequence, size_t step);

#endif
