/* What the OpenCL specification says of a step, given those before it. */
#ifndef ANALYSIS_SEQUENCE_LEGALITY_H
#define ANALYSIS_SEQUENCE_LEGALITY_H

#include "analysis/sequence/state.h"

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
Legality recorded_legality(const SequenceState *state, const CallStep *step);

/* Whether the call goes past the end of this argument, where no driver can notice. */
bool memory_overruns(const SequenceState *state, const CallStep *step, size_t index);

/* How far into this memory argument the call reaches, in bytes. Not for an image. */
uint64_t memory_reach(const SequenceState *state, const CallStep *step, size_t index);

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

#endif
