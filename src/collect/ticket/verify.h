/* --verify: the one place where a stored run's code is compiled, and its driver loaded. */
#ifndef COLLECT_TICKET_VERIFY_H
#define COLLECT_TICKET_VERIFY_H

#include "collect/ticket/gather.h"

/* Sets the ticket's verification. `stored` is its result with the real paths still in it. Says on
 * stderr what it is about to run, and fails where the driver or the compiler is missing. */
bool ticket_verify(Ticket *ticket, RunResult stored, const Privacy *privacy, GError **error);

#endif
