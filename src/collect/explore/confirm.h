/* Measures sequences as any scenario is measured. */
#ifndef COLLECT_EXPLORE_CONFIRM_H
#define COLLECT_EXPLORE_CONFIRM_H

#include "collect/run/plan.h"

/* The plan gets a scenario for each Sequence. `dir` is made by store_create.
 * `dismissed` is how many of them neither leak nor fail anywhere. */
Run *confirm_sequences(Plan *plan, const GPtrArray *sequences, const char *dir, guint64 *dismissed,
                       GError **error);

/* Gives each result the `calls` and `listing` of the Result that the table has under its name. It
 * is then known to be legal, so its blame is decided anew. */
void confirm_mark_sequences(Run *run, GHashTable *made);

#endif
