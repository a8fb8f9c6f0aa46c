/* One distinct leak or failure, and the results that show it. Ownership is as in result.h. */
#ifndef MODEL_CAUSE_H
#define MODEL_CAUSE_H

#include "model/result.h"

typedef struct {
    char *id;        /* always; the same in every run that has this cause */
    char *title;     /* present/ words it, for the JSON */
    Verdict verdict; /* a leak, or a kind of failure */
    char *subject;   /* what leaks: a metric or an object type. Of a failure, its signal or error */
    char *call;      /* the OpenCL call, where it is known */
    Stack *stack;    /* NULL where there is none */
    Blame blame;
    char *known;      /* its note, where a file of known causes lists it */
    char **scenarios; /* each once, in the run's order */
    char **drivers;   /* their labels, likewise */
} Cause;

Cause *cause_new(void);
void cause_free(Cause *cause);

/* NULL where the array of Cause has none with this id. */
Cause *causes_find(const GPtrArray *causes, const char *id);

bool causes_any_known(const GPtrArray *causes);

#endif
