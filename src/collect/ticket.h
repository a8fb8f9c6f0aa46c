/* Gathers a ticket's facts, and checks its reproducer. */
#ifndef COLLECT_TICKET_H
#define COLLECT_TICKET_H

#include "analysis/ticket/ticket.h"

/* Hides this process's user, host and home, the run's --label, and the owners of the home
 * directories that the run names, since somebody else may have made it. Also hides the values of
 * the settings that are withheld. */
Privacy *ticket_privacy(Run *run);

/* All but the reproducer and its verification. `baseline` is RUN or RUN:DRIVER. With NULL, the
 * last good version is looked for in the run and in the nights beside it. */
Ticket *ticket_gather(RunResult entry, const char *baseline, const Privacy *privacy,
                      GError **error);

/* For --verify: compiles the stored code, loads its driver, and sets the ticket's verification.
 * `stored` is its result with the real paths still in it. Says on
 * stderr what it is about to run, and fails where the driver or the compiler is missing. */
bool ticket_verify(Ticket *ticket, RunResult stored, const Privacy *privacy, GError **error);

#endif
