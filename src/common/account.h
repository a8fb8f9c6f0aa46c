/* What is recorded inside a measured process, be it a worker or a watched program: counts of its
 * OpenCL calls, and the sites in its code that hold blocks and references. */
#ifndef COMMON_ACCOUNT_H
#define COMMON_ACCOUNT_H

#include "common/calls.h"

#include <stdatomic.h>
#include <stdint.h>

#define FRONT_LIBRARY "lib/clleak/libclleak-front.so"

typedef enum { CHANGE_CREATED, CHANGE_RETAINED, CHANGE_RELEASED } CountChange;
enum { CHANGES = CHANGE_RELEASED + 1 };

/* What the layer cannot see. */
typedef enum {
    GAP_EXTENSION,   /* references that an extension's function may hand out */
    GAP_LOADER,      /* calls through a second loader */
    GAP_TRAMPOLINES, /* whether some function is the application's or the driver's */
} Gap;
enum { GAPS = GAP_TRAMPOLINES + 1 };

enum { RECORD_TEXT = 256, SHORTEST_BACKLOG = 16 };

/* Of the application's successful calls. A driver's calls to itself are left out. */
typedef struct {
    _Atomic uint64_t changes[OBJECT_TYPES][CHANGES];
    _Atomic uint64_t commands;
    _Atomic uint64_t unwaited; /* commands since the application last waited for one */
    bool gaps[GAPS];
    char uncounted_extension[RECORD_TEXT];
} CallCounts;

static inline int64_t counts_held(const CallCounts *counts, ObjectType type)
{
    const uint64_t released = counts->changes[type][CHANGE_RELEASED];
    const uint64_t retained = counts->changes[type][CHANGE_RETAINED];
    return (int64_t)(counts->changes[type][CHANGE_CREATED] + retained - released);
}

/* Whether much of all that was enqueued has not been waited for. */
static inline bool counts_have_backlog(const CallCounts *counts)
{
    const uint64_t unwaited = counts->unwaited;
    return unwaited >= SHORTEST_BACKLOG && unwaited >= counts->commands / 4;
}

enum { TRACE_DEPTH = 64, CHECKPOINTS = 4, LAST_CHECKPOINT = CHECKPOINTS - 1 };

typedef struct {
    uint32_t depth;
    uintptr_t address[TRACE_DEPTH]; /* return addresses, innermost first */
} Trace;

typedef struct {
    int64_t count;
    int64_t bytes;
} Holding;

/* A place in a worker's code that allocates blocks or takes references, and what it still holds. */
typedef struct {
    Holding now;
    CallId place;
    ObjectType type;         /* of a reference */
    Holding at[CHECKPOINTS]; /* the oldest first */
    Holding lost;            /* of blocks that nothing pointed to, just before teardown */
    Trace trace;
} Site;

/* Whether it holds something, or did at one of the checkpoints. */
static inline bool site_has_held(const Site *site)
{
    bool held = site->now.count > 0;
    for (size_t i = 0; i < CHECKPOINTS; i++)
        held = held || site->at[i].count > 0;
    return held;
}

#endif
