/* Random sequences, each valid by construction. The same arguments give the same sequence. */
#ifndef ANALYSIS_GENERATE_GENERATE_H
#define ANALYSIS_GENERATE_GENERATE_H

#include "model/sequence/sequence.h"

/* They differ in cost by a factor of a thousand, so each kind is numbered by itself. */
typedef enum {
    SEQUENCE_PLAIN,         /* in one long-lived context, with kernels that are built already */
    SEQUENCE_FRESH_CONTEXT, /* each iteration has a context of its own */
    SEQUENCE_PROGRAMS,      /* builds, compiles or links */
    SEQUENCE_MISTAKE,       /* makes the next of all the mistakes in all the calls */
    SEQUENCE_CHAIN,         /* enqueues one command thousands of times */
} SequenceKind;

enum { SEQUENCE_KINDS = SEQUENCE_CHAIN + 1 };

Sequence *generate_sequence(const Capabilities *device, guint32 seed, SequenceKind kind,
                            guint64 number);

/* How many pairs of a call and a mistake the device offers. SEQUENCE_MISTAKE takes them in turn. */
guint generate_mistake_count(const Capabilities *device);

/* A legal use of one call, after what it needs; NULL where there is none that builds nothing. */
Sequence *generate_single_call(const Capabilities *device, CallId call, guint64 number);

#endif
