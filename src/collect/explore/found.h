/* The finds that a nightly directory keeps, as scenario files in its folder `found`. */
#ifndef COLLECT_EXPLORE_FOUND_H
#define COLLECT_EXPLORE_FOUND_H

#include "base/error.h"
#include "model/run.h"

char **found_paths(const char *dir);

/* Copies the finds of a run of `explore` there. Returns each Result, borrowed, by its new name. */
GHashTable *found_store(const char *dir, const Run *search, GError **error);

/* Removes those of the new finds that the night's other scenarios explain, from the night and from
 * the folder. Returns the names of the rest. */
char **found_keep_new(const char *dir, Run *night, GHashTable *finds);

#endif
