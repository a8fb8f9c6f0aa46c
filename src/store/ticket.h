/* A ticket on disk: a directory that is also a run of one result, and its archive beside it. */
#ifndef STORE_TICKET_H
#define STORE_TICKET_H

#include "base/error.h"
#include "model/ticket.h"

char *store_ticket_archive_path(const char *dir);

/* Whether neither the directory nor the archive is in the way. */
bool store_ticket_check_place(const char *dir, GError **error);

/* Writes all but the plot and the note. The ticket's run and result then name the new files. */
bool store_ticket_files(Ticket *ticket, const char *dir, GError **error);

/* Then writes the note, and packs the directory. */
bool store_ticket_finish(const Ticket *ticket, const char *note, GError **error);

/* The document that --json prints of a finished ticket. */
char *store_ticket_json(const Ticket *ticket, const char *title);

#endif
