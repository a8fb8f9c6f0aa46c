/* ticket.md. */
#ifndef PRESENT_TICKET_NOTE_H
#define PRESENT_TICKET_NOTE_H

#include "collect/ticket/ticket.h"
#include "present/ticket/markdown.h"

/* What is known of a bundle only once it is written. */
typedef struct {
    const char *source; /* the scenario's path in it, or NULL */
    bool has_plot;
} Attachments;

char *note_markdown(const Ticket *ticket, const Attachments *files);

/* Its sections. Each adds nothing where it has nothing to say. */
void note_steps(Markdown *md, const Ticket *ticket);
void note_stacks(Markdown *md, const Result *result);
void note_growth(Markdown *md, const Result *result);
void note_balance(Markdown *md, const Result *result);
void note_other_results(Markdown *md, const Ticket *ticket);
void note_environment(Markdown *md, const Ticket *ticket);
void note_repeat(Markdown *md, const Ticket *ticket, const Attachments *files);

/* The last lines of a program's output, as a code block. */
void note_output(Markdown *md, const char *output);

#endif
