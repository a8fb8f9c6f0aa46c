/* Writes a ticket's note and its reproducer. */
#ifndef PRESENT_TICKET_TICKET_H
#define PRESENT_TICKET_TICKET_H

#include "model/ticket.h"
#include "present/document/document.h"
#include "util/util.h"

/* claims.c: a ticket claims no more than its evidence bears. Each char * is plain text. */

/* That of the failure, or else of the largest leak. NULL where there is none. */
const Stack *claims_top_stack(const Result *result);

/* "Portable Computing Language 7.1 leaks 16 B of live heap per build in clBuildProgram". */
char *claims_title(const Result *result);

/* Why it is not ready for the driver's vendor, or NULL where it is. */
const char *claims_warning(const Result *result);

/* "3 of 3 runs of the reproducer showed it.", or why nothing is known. */
char *claims_reproduction(const Ticket *ticket);

/* note.c: ticket.md, for a ticket whose files are stored. */
Document *note_document(const Ticket *ticket, bool has_plot);

/* repro.c: sets the ticket's reproducer from its source. */
bool repro_compose(Ticket *ticket, GError **error);

#endif
