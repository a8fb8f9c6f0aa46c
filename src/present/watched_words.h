/* What is known of a watched process beside its verdict: its loop, its phases, how it ended. */
#ifndef PRESENT_WATCHED_WORDS_H
#define PRESENT_WATCHED_WORDS_H

#include "model/result.h"

/* Adds a newly allocated clause for each. */
void words_add_watched(GPtrArray *lines, const Result *result);

/* One line for a terminal, while the watch goes on. */
char *words_watch_status(const WatchStatus *status);

#endif
