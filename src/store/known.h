/* Reads a file of known causes, and adds to one. */
#ifndef STORE_KNOWN_H
#define STORE_KNOWN_H

#include "base/error.h"
#include "model/known.h"

/* A malformed line is bad input, and is named by its number. */
Known *store_load_known(const char *path, GError **error);

/* Appends a line for each KnownCause, and leaves the others as they are. It creates the file. */
bool store_add_known(const char *path, const GPtrArray *causes, GError **error);

#endif
