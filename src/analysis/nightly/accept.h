/* Makes the latest results the baseline, because the user says so. No I/O. */
#ifndef ANALYSIS_NIGHTLY_ACCEPT_H
#define ANALYSIS_NIGHTLY_ACCEPT_H

#include "model/nightly.h"

/* Nights are offered newest first, and each scenario is taken from the first that has it. Only the
 * newest adds to the baseline, and only without patterns does it retire the devices that it lacks.
 */
void accept_night(Baseline *baseline, const Run *night, Acceptance *acceptance);

/* Whether an older night could still give something. */
bool accept_wants_more(const Baseline *baseline, const Acceptance *acceptance);

/* The first pattern that matched nothing, or NULL. */
const char *accept_unmatched(const Acceptance *acceptance);

/* Undoes each acceptance whose last day is before `now`, in ISO 8601, and adds a ComparisonWarning.
 */
void accept_expire(Baseline *baseline, const char *now, GArray *warnings);

#endif
