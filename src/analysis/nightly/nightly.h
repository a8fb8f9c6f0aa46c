/* How a night is judged against its baseline. */
#ifndef ANALYSIS_NIGHTLY_NIGHTLY_H
#define ANALYSIS_NIGHTLY_NIGHTLY_H

#include "model/comparison.h"

/* accept.c: makes the latest results the baseline, because the user says so. No I/O. */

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

/* flakes.c: failures that come and go. docs/nightly.md states the rules. */

/* Counts the night towards the scenario's flake, which it may be the first to show, and gives the
 * scenario the change that follows. `second` is empty where it was measured once. */
void flake_follow(ScenarioComparison *scenario, RunResult second);

bool flake_is_like(const Flake *flake, const Result *result);

/* rules.c: what a night's results mean against the baseline, and how the baseline moves. No I/O. */

/* The night against the baseline, before anything is believed. Scenarios that the night was not
 * asked to run are left out, and acceptances that have expired are undone. */
Comparison *night_compare(Baseline *baseline, const Run *night);

/* The names, borrowed from the night, of the scenarios whose news needs a second measurement: new
 * regressions, and fixes, since a false fix would make tomorrow a false regression. */
GHashTable *night_doubts(const Comparison *comparison);

/* Keeps the news that `again` confirms, keeps open regressions red, and moves the baseline.
 * `again` may be NULL where there were no doubts, and is not borrowed. */
void night_settle(Baseline *baseline, Comparison *comparison, const Run *again);

/* After that: gives this kind to the changes that added the named finds of tonight's search. */
void night_mark_finds(Comparison *comparison, char *const *names, ChangeKind kind);

#endif
