/* Measures sequences as any scenario is measured. */
#ifndef COLLECT_EXPLORE_CONFIRM_H
#define COLLECT_EXPLORE_CONFIRM_H

#include "collect/run/plan.h"

/* The plan gets a scenario for each Sequence. `dir` is made by store_create.
 * `explored` may be NULL. It gets the count of those that neither leak nor fail anywhere, and a
 * file in the run for each that was not measured to the end. */
Run *confirm_sequences(Plan *plan, const GPtrArray *sequences, const char *dir, Explored *explored,
                       GError **error);

/* Gives each result the `calls` and `listing` of the Result that the table has under its name. It
 * is then known to be legal, so its blame is decided anew. */
void confirm_mark_sequences(Run *run, GHashTable *made);

#endif
