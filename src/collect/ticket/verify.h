/* --verify: the one place where a stored run's code is compiled, and its driver loaded. */
#ifndef COLLECT_TICKET_VERIFY_H
#define COLLECT_TICKET_VERIFY_H

#include "present/ticket/repro.h"

enum { VERIFY_RUNS = 3 };

typedef struct {
    bool built;
    int statuses[VERIFY_RUNS];
    char *output;     /* of the first run that exited 1, or else the last; or the compiler's */
    bool other_build; /* the driver's library is not the one that was measured */
} Verification;

/* Says on stderr what it is about to run. Fails where the driver or the compiler is missing. */
Verification *verify(const Repro *repro, const Run *run, const Result *result, GError **error);
void verification_free(Verification *verification);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verification, verification_free)

/* How many of the runs ended with this status. */
guint verification_count(const Verification *verification, int status);

/* The NAME=VALUE that the measurement ran with, less those that place a driver or a cache. */
char **recorded_settings(const Run *run);

#endif
