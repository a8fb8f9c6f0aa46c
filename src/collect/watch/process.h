/* What one watched process has left behind. */
#ifndef COLLECT_WATCH_PROCESS_H
#define COLLECT_WATCH_PROCESS_H

#include "collect/account/account.h"
#include "common/record.h"

typedef struct {
    Record *record;         /* its texts end, and its ending has a place */
    GArray *rows[CALL_IDS]; /* WatchRow, by the call that it came before, in order; never NULL */
    Account *account;       /* its iterations are left to whoever chooses the loop */
    char **arguments;       /* at least one */
} Process;

void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* Reads and removes the files of the oldest process in `dir` that has ended. NULL without one. */
Process *process_take_ended(const char *dir);

/* Whether `dir` has the record of a process that has not been taken. */
bool process_any_left(const char *dir);

#endif
