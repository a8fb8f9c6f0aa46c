/* Joining C files into one. */
#ifndef PRESENT_TICKET_PASTE_H
#define PRESENT_TICKET_PASTE_H

#include "base/error.h"

/* The installed templates of these names, which spaces separate, as one text. The system headers
 * that they include come first, once each, and their includes of one another are dropped. */
char *paste_templates(const char *list, GError **error);

#endif
