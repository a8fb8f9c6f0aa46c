/* The terms in which a measured process, be it a worker or a watched program, is accounted for. */
#ifndef PROTOCOL_ACCOUNT_H
#define PROTOCOL_ACCOUNT_H

#include "protocol/calls.h"

#include <stdint.h>

#define FRONT_LIBRARY "lib/clleak/libclleak-front.so"

typedef enum { CHANGE_CREATED, CHANGE_RETAINED, CHANGE_RELEASED } CountChange;
enum { CHANGES = CHANGE_RELEASED + 1 };

typedef enum { MISUSE_RELEASED_TWICE, MISUSE_USED_AFTER_RELEASE } MisuseKind;

/* What an account lacks. It is complete where it has no gap. */
typedef enum {
    GAP_EXTENSION,   /* references that an extension's function may hand out */
    GAP_LOADER,      /* calls through a second loader */
    GAP_TRAMPOLINES, /* whether some function is the application's or the driver's */
    GAP_REFERENCES,  /* those for which its table had no room */
} Gap;
enum { GAPS = GAP_REFERENCES + 1 };

enum { TRACE_DEPTH = 64, DEEPEST_BACKTRACE = 128 };

typedef struct {
    uint32_t depth;
    uintptr_t address[TRACE_DEPTH]; /* return addresses, innermost first */
} Trace;

/* Of blocks or references. */
typedef struct {
    int64_t count;
    int64_t bytes;
} Amount;

/* All that a program can hold, and that can pin the driver's memory. The first are the objects of
 * each ObjectType, however many references it has to one. */
typedef enum {
    HOLDING_BYTES = OBJECT_TYPES, /* of its buffers, images, shared memory and sources */
    HOLDING_USED,        /* each object for each call that has used it, and may have filled it */
    HOLDING_BUILT,       /* programs that were built or compiled */
    HOLDING_COMMANDS,    /* that it has recorded, or enqueued and not seen end */
    HOLDING_USER_EVENTS, /* that commands wait for, and that it has not set */
    HOLDING_CALLBACKS,   /* on the objects that it holds */
} HoldingId;
enum { HOLDINGS = HOLDING_CALLBACKS + 1 };

#endif
