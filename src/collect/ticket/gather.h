/* Reads what a ticket needs from stored runs, and takes the names out of it. */
#ifndef COLLECT_TICKET_GATHER_H
#define COLLECT_TICKET_GATHER_H

#include "analysis/compare/pairing.h"
#include "analysis/ticket/privacy.h"
#include "base/error.h"
#include "model/ticket.h"

/* Hides this process's user, host and home, the run's --label, and the owners of the home
 * directories that the run names, since somebody else may have made it. */
Privacy *ticket_privacy(Run *run);

/* All but the reproducer and its verification. `baseline` is RUN or RUN:DRIVER, or NULL. */
Ticket *ticket_gather(RunResult entry, const char *baseline, const Privacy *privacy,
                      GError **error);

#endif
