/* A layer for tests that makes one chosen call fail. Releases never do, since a scenario could do
 * nothing about that. */
#ifndef SCENARIOS_FAULTS_H
#define SCENARIOS_FAULTS_H

#include "protocol/calls.h"

#define FAULTS_SYMBOL "clleak_faults"

typedef struct {
    unsigned calls;   /* so far, of those that can fail */
    unsigned failing; /* the call that brings `calls` to this fails; 0 for none */
    CallId failed;    /* which one that was */
    bool made[CALL_IDS];
} Faults;

#endif
