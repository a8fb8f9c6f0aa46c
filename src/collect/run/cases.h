/* The named cases of a scenario that guards freed memory: which were safe, and which were not. */
#ifndef COLLECT_RUN_CASES_H
#define COLLECT_RUN_CASES_H

#include "host/session.h"

/* Starts as all zeroes. */
typedef struct {
    char *current;
    GHashTable *unsafe; /* for each name, whether it ever was */
    GPtrArray *names;   /* in the order in which they were first tried */
} Cases;

void cases_begin(Cases *cases, const char *name);

/* `damage` is empty for a safe case. The first unsafe one is the session's failure, a crash. */
void cases_end(Cases *cases, const char *damage, Session *session);

/* Lists the cases in the result, and frees them. One that was under way when the worker crashed or
 * hung is unsafe, and is named in the failure. */
void cases_conclude(Cases *cases, Session *session, Result *result);

#endif
