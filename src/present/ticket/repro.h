/* The reproducer: the scenario header, the kernels, the scenario and a fixed main, in one file. */
#ifndef PRESENT_TICKET_REPRO_H
#define PRESENT_TICKET_REPRO_H

#include "base/error.h"
#include "model/ticket.h"

/* Sets the ticket's reproducer from its source. */
bool repro_compose(Ticket *ticket, GError **error);

#endif
