/* Everything that goes into a ticket. Once gathered, it holds no user name, host name or home. */
#ifndef COLLECT_TICKET_TICKET_H
#define COLLECT_TICKET_TICKET_H

#include "analysis/compare/pairing.h"
#include "collect/ticket/choose.h"
#include "collect/ticket/verify.h"

typedef struct {
    const char *run;
    Choice choice;
    const char *baseline; /* RUN or RUN:DRIVER; optional */
    bool verify;
} TicketRequest;

typedef struct {
    Run *run;
    const Result *result;
    Run *baseline;        /* NULL without --baseline */
    const Result *before; /* the baseline's partner of the result, or NULL */

    /* Each is NULL where the result has none. */
    char *samples; /* the stored table, as it is */
    char *log;
    Source *source;
    Repro *repro;
    Verification *verification;
} Ticket;

/* Reads, and with `verify` runs, what the request names. Writes nothing. */
Ticket *ticket_gather(const TicketRequest *request, GError **error);
void ticket_free(Ticket *ticket);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ticket, ticket_free)

#endif
