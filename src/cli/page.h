/* The page of `compare` and `history`. */
#ifndef CLI_PAGE_H
#define CLI_PAGE_H

#include "present/document/document.h"

/* -o PATH. */
GOptionEntry page_option(char **output, const char *help);

/* Writes to `output`, a file that ends in .html or else a directory to hold `name`. Without one
 * it writes `name` in `dir`, and only says so where it cannot: the runs may be read-only. */
bool page_write(const Document *document, const char *output, const char *dir, const char *name,
                GError **error);

#endif
