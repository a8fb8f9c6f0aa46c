/* Reads what a ticket needs from stored runs, and nothing else. */
#ifndef COLLECT_TICKET_GATHER_H
#define COLLECT_TICKET_GATHER_H

#include "analysis/compare/pairing.h"
#include "analysis/ticket/privacy.h"
#include "base/error.h"
#include "model/ticket.h"

/* Hides this process's user, host and home, the run's --label, and the owners of the home
 * directories that the run names, since somebody else may have made it. Also hides the values of
 * the settings that are withheld. */
Privacy *ticket_privacy(Run *run);

/* All but the reproducer and its verification. `baseline` is RUN or RUN:DRIVER. With NULL, the
 * last good version is looked for in the run and in the nights beside it. */
Ticket *ticket_gather(RunResult entry, const char *baseline, const Privacy *privacy,
                      GError **error);

#endif
