/* A ticket on disk: a directory that is also a run of one result, and its archive beside it. */
#ifndef PRESENT_TICKET_BUNDLE_H
#define PRESENT_TICKET_BUNDLE_H

#include "collect/ticket/ticket.h"

char *bundle_archive_path(const char *dir);

/* Whether neither the directory nor the archive is in the way. */
bool bundle_check_place(const char *dir, GError **error);

/* Leaves no file behind where it fails. */
bool bundle_write(const Ticket *ticket, const char *dir, GError **error);

#endif
