/* ticket.md. */
#ifndef PRESENT_TICKET_NOTE_H
#define PRESENT_TICKET_NOTE_H

#include "model/ticket.h"
#include "present/document/document.h"

/* For a ticket whose files are stored. */
Document *note_document(const Ticket *ticket, bool has_plot);

/* Its sections. Each adds nothing where it has nothing to say. */
void note_steps(Document *note, const Ticket *ticket);
void note_stacks(Document *note, const Result *result);
void note_evidence(Document *note, const Ticket *ticket);
void note_environment(Document *note, const Ticket *ticket);
void note_repeat(Document *note, const Ticket *ticket);

/* The last lines of a program's output, as a code block. */
void note_output(Document *note, const char *output);

#endif
