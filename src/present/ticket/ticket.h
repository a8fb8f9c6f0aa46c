/* Writes a ticket's note and its reproducer. */
#ifndef PRESENT_TICKET_TICKET_H
#define PRESENT_TICKET_TICKET_H

#include "model/ticket.h"
#include "present/document/document.h"
#include "util/util.h"

/* claims.c: what a ticket asserts, and no more than its evidence bears. Each char * is plain text.
 */

/* "Portable Computing Language 7.1 leaks 16 B of live heap per build in clBuildProgram". */
char *claims_title(const Result *result);

/* Why it is not ready for the driver's vendor, or NULL where it is. */
const char *claims_warning(const Result *result);

/* "3 of 3 runs of the reproducer showed it.", or why nothing is known. */
char *claims_reproduction(const Ticket *ticket);

/* Of the failure, or else of the largest leak. NULL where there is none. */
const Stack *claims_top_stack(const Result *result);

/* note.c: ticket.md. */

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

/* paste.c: joining C files into one. */

/* The installed templates of these names, which spaces separate, as one text. The system headers
 * that they include come first, once each, and their includes of one another are dropped. */
char *paste_templates(const char *list, GError **error);

/* One line that can neither end a comment, open one, nor splice the next line on. */
char *paste_comment_text(const char *text);

/* Adds the line `#define REPRO_name "text"`, with `comment` after it. */
void paste_define_text(GString *out, const char *name, const char *text, const char *comment);

/* repro.c: the reproducer: the scenario header, the kernels, the scenario and a fixed main, in one
 * file. */

/* Sets the ticket's reproducer from its source. */
bool repro_compose(Ticket *ticket, GError **error);

/* repro_short.c: the reproducer of a sequence that clleak made: plain OpenCL C, with the calls at
 * the top. */

/* Both need the reproducer's settings. */
bool repro_short_fits(const Ticket *ticket);
bool repro_short_compose(Ticket *ticket, GError **error);

#endif
