/* How a night is judged against its baseline, and how the baseline moves. docs/nightly.md states
 * the rules. */
#ifndef ANALYSIS_NIGHTLY_H
#define ANALYSIS_NIGHTLY_H

#include "model/comparison.h"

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

/* Makes results the baseline because the user says so. Nights are offered newest first, and each
 * scenario is taken from the first that has it. Only the newest adds to the baseline, and only
 * without patterns does it retire the devices that it lacks. */
void accept_night(Baseline *baseline, const Run *night, Acceptance *acceptance);

/* Whether an older night could still give something. */
bool accept_wants_more(const Baseline *baseline, const Acceptance *acceptance);

/* The first pattern that matched nothing, or NULL. */
const char *accept_unmatched(const Acceptance *acceptance);

#endif
