/* What a result has in addition when it comes from watching an application. */
#ifndef MODEL_WATCHED_H
#define MODEL_WATCHED_H

#include "model/stack.h"

/* The references that one line of the application took and did not give back. */
typedef struct {
    char *type;        /* always; "cl_event" */
    char *call;        /* always; "clEnqueueNDRangeKernel" */
    double rate;       /* per iteration; 0 unless they are a leak */
    guint64 held;      /* when the process ended */
    GPtrArray *frames; /* Frame, from the application's own outwards */
} Holder;

typedef struct {
    char **command;
    char **findings; /* whose leak it is, in plain sentences, for the table, page and ticket */

    char **process; /* the arguments of the process that called OpenCL */
    guint64 pid;
    double exit_status;    /* that process's; NAN where it has none or none is known */
    char *signal;          /* the one that ended it */
    double command_status; /* the command's, as a shell gives it */

    GPtrArray *holders; /* Holder; leaks first */
} Watched;

Watched *watched_new(void);
void watched_free(Watched *watched);

/* Takes the sentence. */
void watched_add_finding(Watched *watched, char *sentence);

Holder *holder_new(void);
void holder_free(Holder *holder);

#endif
