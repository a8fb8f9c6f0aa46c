/* One night: measure, compare with the baseline, measure what changed again, move the baseline. */
#ifndef COLLECT_NIGHT_H
#define COLLECT_NIGHT_H

#include "model/comparison.h"
#include "store/store.h"

typedef struct {
    NightsLock *lock; /* held until the night is freed */
    Baseline *baseline;
    NightOutcome outcome;
} Night;

typedef struct {
    const char *dir;
    const Options *options;
    double footprint_limit; /* in percent, or NAN */
    double explore_seconds; /* with both 0, there is no search */
    guint64 explore_sequences;
} NightOrder;

/* A night that fails, or does not finish, leaves the baseline as it was. */
Night *night_run(const NightOrder *order, GError **error);
void night_free(Night *night);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Night, night_free)

/* Removes the nights older than `days`, which may be INFINITY, but never this one or one that the
 * baseline points into. Then packs all but this one; a night that cannot be packed stays plain. */
bool night_tidy(const Night *night, double days, GError **error);

#endif
