/* What following a process's OpenCL calls has shown, and the findings that are drawn from it. */
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "model/stack.h"

/* The references of one type that the application took and gave back. */
typedef struct {
    char *type; /* always; "cl_event" */
    guint64 created;
    guint64 retained;
    guint64 released;
    /* For a scenario: how fast those held grew, or 0 unless they did so in every window of its
     * loop. NAN where it did not run that long, and for a watched program, whose counts are
     * metrics. */
    double rate;
    bool rose_late; /* more were held at the end of the loop than in its early part */
} Balance;

/* The references that one line of the application took and did not give back. */
typedef struct {
    char *type;        /* always; "cl_event" */
    char *call;        /* always; "clEnqueueNDRangeKernel" */
    double rate;       /* per iteration; 0 unless they are a leak */
    guint64 held;      /* when the process ended */
    GPtrArray *frames; /* Frame, from the application's own outwards */
    char *through;     /* the library that it called, if any */
    bool by_library;   /* which keeps them for itself */
} Holder;

/* The heap that keeps growing inside one OpenCL call, over all of its stacks. */
typedef struct {
    char *call; /* always */
    double rate;
} CallGrowth;

typedef struct {
    GPtrArray *grows_in; /* CallGrowth */
    char **layers;       /* the file names of the OpenCL layers in the process, other than ours */
    bool backlog;        /* at the end of the loop, many commands had not been waited for */

    /* What could not be followed. */
    bool second_loader;
    bool too_many_functions; /* callbacks and extensions' functions */
    char *uncounted_extension;

    /* Of a watched program. */
    GArray *new_code;   /* double: the iterations that began at a stack not seen until then */
    bool freed_by_wait; /* what the driver gathered behind a backlog was freed after the loop */
} Evidence;

typedef enum {
    /* Whose leak it is. Most have a rate. */
    FINDING_KEPT_REFERENCES, /* the subject is their type */
    FINDING_OWN_HEAP,
    FINDING_LIBRARY_HEAP, /* the subject is the library */
    FINDING_DRIVER_HEAP,
    FINDING_PINNED_HEAP,
    FINDING_UNPINNED_BUILDS,
    FINDING_LAYER_HEAP, /* the subject is the library, as for the next */
    FINDING_LOADER_HEAP,
    FINDING_DRIVER_RESOURCE, /* the subject is the metric, as for the next */
    FINDING_UNEXPLAINED,
    FINDING_NOT_COUNTED,
    /* Where it grows, followed by one of the doubts below. */
    FINDING_OUTSIDE_CALLS,
    FINDING_INSIDE_DRIVER,
    FINDING_SECOND_LOADER,
    FINDING_TOO_MANY_FUNCTIONS,
    FINDING_UNSETTLED_COUNT,     /* the subject is the type */
    FINDING_UNCOUNTED_EXTENSION, /* the subject is the function */
    FINDING_BACKLOG,
    FINDING_CALLBACKS,
    FINDING_THROUGH_LAYER, /* the subject is the library */
    /* Why growth in a watched program is not called a leak. */
    FINDING_NEW_CODE,
    FINDING_DRAINED,
    FINDING_BOUNDED_OBJECTS,
    FINDING_RUNTIME_HEAP,
    FINDING_FILLS_ALLOCATED,
} FindingKind;

/* The public words, ended by NULL. */
extern const char *const finding_kind_names[];

typedef struct {
    FindingKind kind;
    char *subject;
    double rate; /* per iteration, or NAN */
} Finding;

Balance *balance_new(void);
void balance_free(Balance *balance);
/* Taken and not given back. */
double balance_outstanding(const Balance *balance);

Holder *holder_new(void);
void holder_free(Holder *holder);

CallGrowth *call_growth_new(void);
Evidence *evidence_new(void);
void evidence_free(Evidence *evidence);

Finding *finding_new(void);
void finding_free(Finding *finding);

#endif
