/* One night: measure, compare with the baseline, measure what changed again, move the baseline. */
#ifndef COLLECT_NIGHT_H
#define COLLECT_NIGHT_H

#include "model/comparison.h"
#include "store/store.h"

typedef struct {
    NightsLock *lock; /* held until the night is freed */
    StoredBaseline *stored;
    NightOutcome outcome;
} Night;

typedef struct {
    const char *dir;
    const Options *options;
    double footprint_limit; /* in percent, or NAN */
    double explore_seconds; /* 0 for no search */
} NightOrder;

/* A night that fails, or does not finish, leaves the baseline as it was. */
Night *night_run(const NightOrder *order, GError **error);
void night_free(Night *night);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Night, night_free)

/* Removes older nights, but never this one or one that the baseline points into. Returns the names
 * of those removed. */
GPtrArray *night_prune(const Night *night, double days, GError **error);

#endif
