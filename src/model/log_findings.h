/* What `clleak explain` finds out about the stacks and records of a log. */
#ifndef MODEL_LOG_FINDINGS_H
#define MODEL_LOG_FINDINGS_H

#include "model/result.h"

typedef struct LogFrame LogFrame;

typedef enum {
    ALLOCATED_BY_UNKNOWN,     /* the stack does not show it */
    ALLOCATED_BY_APPLICATION, /* or by any other code that is not known to be OpenCL's */
    ALLOCATED_BY_OPENCL,      /* the driver's own code or the loader's, which makes objects */
    ALLOCATED_BY_HELPER,      /* a library that the driver uses: a compiler, the dynamic linker */
} AllocatedBy;

/* Where a stack comes from: which OpenCL call, and whose code. */
typedef struct {
    AllocatedBy allocated_by;
    const char *call;       /* NULL where the stack shows none */
    const char *module;     /* that allocated it; NULL where the log does not name it */
    const char *library;    /* the same, or failing that the source line */
    const char *vendor;     /* "PoCL", where a frame is in a driver that is known by name */
    bool other_driver;      /* that driver is not the measured one */
    bool only_application;  /* it is whole, starts in the application's code and has no OpenCL */
    bool cut_off;           /* it ends before it reaches the application or a thread's start */
    guint site;             /* the first frame outside the C and C++ runtime */
    guint inside;           /* how many frames lie within OpenCL: the next is the caller's */
    guint initialiser;      /* how many frames reach one that runs only once; 0 without one */
    const LogFrame *caller; /* the application's frame, or NULL */
} StackOrigin;

/* Why a record has its verdict. docs/explain.md states the rule. */
typedef enum {
    /* leak */
    REASON_MATCHES_LEAK,
    /* unknown */
    REASON_MAY_BE_OBJECT,
    REASON_MANY_BLOCKS,
    REASON_RESEMBLES_LEAK,
    REASON_HELD_BY_OBJECT,
    REASON_LOG_INCOMPLETE,
    REASON_INCONCLUSIVE,
    REASON_NO_SCENARIO,
    REASON_OTHER_DRIVER,
    REASON_CUT_OFF,
    REASON_NOT_OPENCL,
    /* one-time */
    REASON_NOT_GROWING,
    REASON_INITIALISER,
} Reason;

static inline Verdict reason_verdict(Reason reason)
{
    if (reason == REASON_MATCHES_LEAK)
        return VERDICT_LEAK;
    return reason >= REASON_NOT_GROWING ? VERDICT_ONE_TIME : VERDICT_INCONCLUSIVE;
}

/* "leak", "unknown" or "one-time". */
static inline const char *reason_verdict_name(Reason reason)
{
    const Verdict verdict = reason_verdict(reason);
    return verdict == VERDICT_INCONCLUSIVE ? "unknown" : verdict_names[verdict];
}

#endif
