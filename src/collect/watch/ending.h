/* How a watched process ended. */
#ifndef COLLECT_WATCH_ENDING_H
#define COLLECT_WATCH_ENDING_H

#include "collect/watch/child.h"
#include "collect/account/account.h"

/* Notes what the process itself recorded: its exit status, or a crash. */
void ending_from_record(Result *result, const Process *process);

/* Adds what only a parent learns, once the command has ended. `is_last`
 * is whether no process of the command's ended later. */
void ending_from_command(Result *result, const Child *child, bool is_last);

/* "exited with status 3", "was ended by SIGTERM". */
char *ending_describe(int wait_status);

#endif
