/* What a ticket asserts, and no more than its evidence bears. Each char * is plain text. */
#ifndef PRESENT_TICKET_CLAIMS_H
#define PRESENT_TICKET_CLAIMS_H

#include "model/ticket.h"

/* "Portable Computing Language 7.1 leaks 16 B of live heap per build in clBuildProgram". */
char *claims_title(const Result *result);

/* Why it is not ready for the driver's vendor, or NULL where it is. */
const char *claims_warning(const Result *result);

/* "3 of 3 runs of the reproducer showed it.", or why nothing is known. */
char *claims_reproduction(const Ticket *ticket);

/* Of the failure, or else of the largest leak. NULL where there is none. */
const Stack *claims_top_stack(const Result *result);

#endif
