/* One night: measure, compare with the baseline, measure the news again, move the baseline. */
#ifndef COLLECT_NIGHT_H
#define COLLECT_NIGHT_H

#include "analysis/compare/comparison.h"
#include "store/baseline.h"
#include "store/nights.h"

typedef struct {
    NightsLock *lock; /* held until the night is freed */
    StoredBaseline *baseline;
    bool first;
    Run *run;
    Comparison *comparison;
} Night;

/* A night that fails, or does not finish, leaves the baseline as it was. */
Night *night_run(const char *dir, const Options *options, GError **error);
void night_free(Night *night);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Night, night_free)

Status night_status(const Night *night);

/* Removes older nights, but never this one or one that the baseline rests on. Returns their names.
 */
GPtrArray *night_prune(const Night *night, double days, GError **error);

#endif
