/* Takes user names, host names and home directories out of what a ticket shows. */
#ifndef COLLECT_TICKET_PRIVACY_H
#define COLLECT_TICKET_PRIVACY_H

#include "base/error.h"
#include "model/run.h"

typedef struct Privacy Privacy;

/* Hides this process's user, host and home, the run's --label, and the owners of the home
 * directories that the run names. */
Privacy *privacy_new(const Run *run);
void privacy_free(Privacy *privacy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Privacy, privacy_free)

/* The text with "~", "USER" and "HOST" in their place. */
char *privacy_text(const Privacy *privacy, const char *text);

/* A copy with the same results in the same order, and no directory. */
Run *privacy_run(const Privacy *privacy, const Run *run, GError **error);

#endif
