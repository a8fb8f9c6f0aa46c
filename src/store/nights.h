/* A nightly directory: its lock, and which of the runs in it are nights. */
#ifndef STORE_NIGHTS_H
#define STORE_NIGHTS_H

#include "base/error.h"

#include <stdio.h>

/* The run, inside a night, of the scenarios that were measured again. */
#define NIGHT_AGAIN "again.run"
/* Inside a night: its search. */
#define NIGHT_SEARCH "explore.run"
/* Beside the nights: the scenarios that their searches have found. */
#define NIGHTS_FOUND "found"

/* Held until it is closed, or until the process dies. */
typedef FILE NightsLock;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NightsLock, fclose)

/* Waits, and says so, while another process holds it, until `gives_up`. The directory must exist.
 */
NightsLock *nights_lock(const char *dir, bool (*gives_up)(void), GError **error);

/* Creates an empty run directory in `dir` that is marked as a night, and returns its path. */
char *nights_begin(const char *dir, GError **error);

/* Keeps the night's outcome, as `nightly --json` prints it. */
bool nights_finish(const char *night, const char *outcome, GError **error);

bool nights_is_night(const char *path);

/* The status that the night ended with. STATUS_DONE where that is unknown. */
Status nights_status(const char *night);

/* The names of the nights in `dir`, oldest first. A link is not a night. */
GPtrArray *nights_list(const char *dir);

/* Removes the nights that started more than `days` ago, but for the names in the set `kept`.
 * Returns the names of those removed. */
GPtrArray *nights_prune(const char *dir, double days, GHashTable *kept, GError **error);

#endif
