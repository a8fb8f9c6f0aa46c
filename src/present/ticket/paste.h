/* Joining C files into one. */
#ifndef PRESENT_TICKET_PASTE_H
#define PRESENT_TICKET_PASTE_H

#include "base/error.h"

/* The installed templates of these names, a NULL-ended list, as one text. The system headers that
 * they include come first, once each, and their includes of one another are dropped. */
char *paste_templates(char *const *names, GError **error);

/* `code` less each `static inline` function that neither `user` nor the rest of it names. */
char *paste_without_unused(const char *code, const char *user);

#endif
