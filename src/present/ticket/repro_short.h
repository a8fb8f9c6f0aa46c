/* The reproducer of a sequence that clleak made: plain OpenCL C, with the calls at the top. */
#ifndef PRESENT_TICKET_REPRO_SHORT_H
#define PRESENT_TICKET_REPRO_SHORT_H

#include "base/error.h"
#include "model/ticket.h"

/* Both need the reproducer's settings. */
bool repro_short_fits(const Ticket *ticket);
bool repro_short_compose(Ticket *ticket, GError **error);

#endif
