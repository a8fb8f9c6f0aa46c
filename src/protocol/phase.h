#ifndef PROTOCOL_PHASE_H
#define PROTOCOL_PHASE_H

/* The stages of a measured process, in order. */
typedef enum {
    PHASE_START,
    PHASE_LOAD,
    PHASE_SETUP,
    PHASE_LOOP,
    PHASE_TEARDOWN,
    PHASE_EXIT,
} Phase;

#endif
