/* Which result of a run a ticket is about. */
#ifndef ANALYSIS_TICKET_CHOOSE_H
#define ANALYSIS_TICKET_CHOOSE_H

#include "model/run.h"

/* What a user chooses a result by, in the order in which they narrow the choice. */
typedef enum {
    KEY_SCENARIO, /* its name, or the path of a user's file */
    KEY_DRIVER,   /* a label */
    KEY_DEVICE,   /* an index, or part of a name */
    KEY_VARIANT,  /* "none" for the plain scenario; by default the one that fared worst */
    RESULT_KEYS,
} ResultKey;

typedef struct {
    const Result *result; /* NULL where `key` left no result or several, and the rest says why */
    ResultKey key;
    bool ambiguous;
    char **values; /* what there is to choose from; free with g_strfreev */
} ResultChoice;

/* `given` is indexed by ResultKey. All but the scenario may be NULL. */
ResultChoice choose_result(const Run *run, char *const given[RESULT_KEYS]);

#endif
