/* The log of a watched process: entries, each a LogHeader and `size` bytes. */
#ifndef COMMON_RECORD_LOG_H
#define COMMON_RECORD_LOG_H

#include "common/account.h"
#include "common/metric.h"

/* Samples form a series for each call, and one for the program's own marks. */
typedef unsigned SeriesId;
enum { SERIES_MARKS = CALL_IDS, SERIES };

enum { HEAP_SITES = 60000, SCRIPT_TEXT = 2048 };

typedef enum {
    LOG_ROW,          /* a WatchRow */
    LOG_OBJECT_STACK, /* a SiteStack, up to the end of its script; likewise the next */
    LOG_HEAP_STACK,
    LOG_CHECKPOINT,
    LOG_OBJECT_LEVELS, /* a SiteLevel for sites that changed since the checkpoint before the last */
    LOG_HEAP_LEVELS,
    LOG_PHASE, /* the name of the next one; the first is number 1 */
} LogKind;

typedef struct {
    LogKind kind;
    uint32_t size;
} LogHeader;

/* Live bytes, by whether they were allocated inside the driver. */
typedef struct {
    int64_t application;
    int64_t driver;
} HeapParts;

/* The state just before a call. */
typedef struct {
    SeriesId series;
    Sample sample; /* its iteration is how often that call has been made before */
    int64_t time_ns;
    int64_t driver_heap;
    int64_t held[OBJECT_TYPES];
    uint64_t new_code;
    bool backlog;
} WatchRow;

typedef struct {
    uint32_t site;
    uintptr_t receiver; /* the frame of the trace that holds the caller's cl_event, or 0 */
    Trace trace;
    /* An interpreter's frames, innermost first: file, function and line, each ended by a newline.
     */
    char script[SCRIPT_TEXT];
} SiteStack;

typedef enum {
    CHECKPOINT_CALL,
    CHECKPOINT_DRAINED, /* a backlog of commands has been waited for */
    CHECKPOINT_CLOCK,   /* the program makes no calls */
    CHECKPOINT_PHASE,   /* it names another */
    CHECKPOINT_EXIT,
} CheckpointCause;

typedef struct {
    CheckpointCause cause;
    uint32_t phase; /* since the checkpoint before; 0 for none */
    int64_t time_ns;
    uint64_t work; /* as in the Record */
    uint64_t calls[SERIES];
} Checkpoint;

typedef struct {
    uint32_t site;
    CallId place;
    uintptr_t caller; /* of malloc */
    uint64_t calls;
    Holding held;
} SiteLevel;

#endif
