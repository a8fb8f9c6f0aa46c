/* Joining C files into one. */
#ifndef PRESENT_TICKET_PASTE_H
#define PRESENT_TICKET_PASTE_H

#include "base/error.h"

/* The installed templates of these names, which spaces separate, as one text. The system headers
 * that they include come first, once each, and their includes of one another are dropped. */
char *paste_templates(const char *list, GError **error);

/* One line that can neither end a comment, open one, nor splice the next line on. */
char *paste_comment_text(const char *text);

/* Adds the line `#define REPRO_name "text"`, with `comment` after it. */
void paste_define_text(GString *out, const char *name, const char *text, const char *comment);

#endif
