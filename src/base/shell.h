/* Commands as a reader would type them. */
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include <glib.h>

/* Adds a word, quoted where the shell would otherwise act on it. A leading "~/" stays unquoted. */
void shell_add(GString *command, const char *word);

/* `words` may be NULL. */
void shell_add_all(GString *command, char *const *words);

#endif
