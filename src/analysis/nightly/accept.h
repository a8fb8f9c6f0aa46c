/* Makes the latest results the baseline, because the user says so. No I/O. */
#ifndef ANALYSIS_NIGHTLY_ACCEPT_H
#define ANALYSIS_NIGHTLY_ACCEPT_H

#include "analysis/compare/section.h"

typedef struct {
    char *const *patterns; /* scenario names or globs; NULL for everything */
    const char *note;      /* may be NULL */
    const char *time;
    GPtrArray *taken; /* filled with each ScenarioBaseline that was accepted; does not own them */
    GArray *retired;  /* filled with an RunResult for each device that left the baseline */
    bool past_the_latest; /* set by the first accept_night */
} Acceptance;

/* Nights are offered newest first, and each scenario is taken from the first that has it. Only the
 * newest adds to the baseline, and only without patterns does it retire the devices that it lacks.
 */
void accept_night(Baseline *baseline, const Run *night, Acceptance *acceptance);

/* Whether an older night could still give something. */
bool accept_wants_more(const Baseline *baseline, const Acceptance *acceptance);

/* The first pattern that matched nothing, or NULL. */
const char *accept_unmatched(const Acceptance *acceptance);

#endif
