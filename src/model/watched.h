/* What a result has in addition when it comes from watching an application. */
#ifndef MODEL_WATCHED_H
#define MODEL_WATCHED_H

#include "model/schema.h"
#include "protocol/calls.h"

/* The iteration of a process that is sampled by the clock. */
#define PER_SECOND "second"
/* The variant for what a process does after its last OpenCL call. */
#define VARIANT_IDLE "idle"

/* A call that may mark a loop. */
typedef struct {
    char *call; /* always */
    guint64 count;
    guint64 first, last; /* when it was made, in the count of all calls that may */
} RepeatedCall;
DECLARE_SCHEMA(RepeatedCall, repeated_call)

typedef struct {
    char **command;
    char **sentences; /* the result's findings in words, for those who read the JSON */

    char **process; /* the arguments of the process that called OpenCL */
    guint64 pid;
    guint64 parent;
    char *rank;            /* the number that an MPI launcher gave it, or NULL */
    guint64 workers;       /* the identical processes that it stands for; 0 for itself alone */
    double exit_status;    /* that process's; NAN where it has none or none is known */
    char *signal;          /* the one that ended it */
    double command_status; /* the command's, as a shell gives it */
    char *command_signal;
    bool reached_exit; /* the process ran its exit handlers */

    char *missing_call; /* the one that --per names, where the program never makes it */
    char *other_loop;   /* a call that repeats outside the loop that was measured */
    double stood_still; /* seconds from its last iteration until it was stopped, if many; or NAN */
    bool other_devices; /* it used more than the result's */
    bool marked;        /* the program marks its own iterations */
    bool no_kernel;     /* it launched none */

    bool running;      /* as it was stored */
    bool is_parent;    /* it calls no OpenCL, and started a process that does */
    bool from_outside; /* it was read through /proc alone */
    double last_call;  /* seconds from its record's beginning; likewise the next */
    double lifetime;
    guint64 allocator_keeps; /* resident bytes that were free in glibc's heap as the loop ended */
    char *problem;           /* why its result cannot be a clean one */

    char **phases;    /* the names that it gave them */
    GPtrArray *loops; /* RepeatedCall: those from which the iteration was chosen */
} Watched;
DECLARE_SCHEMA(Watched, watched)

/* The running processes of a watch, summed up. */
typedef struct {
    double seconds;
    guint processes;
    guint64 launches;
    double resident;
    double device;
    double held[OBJECT_TYPES];
    double most_growth; /* of one process's resident or device memory */
    bool analysing;     /* the command has ended */
} WatchStatus;

#endif
