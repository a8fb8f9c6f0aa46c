/* Changes in plain words. Each char * is newly allocated, and still needs escaping. */
#ifndef PRESENT_COMPARE_WORDS_H
#define PRESENT_COMPARE_WORDS_H

#include "analysis/compare/history.h"
#include "present/document/document.h"

Tone change_tone(ChangeKind kind);

/* "pocl-7.1 on cpu-znver3". */
char *words_target(const Result *result);

/* The driver's label, with its version where the label does not hold that. */
char *words_version(const Result *result);

/* "pocl-6.0 on cpu-znver3, against pocl-5.0". */
char *words_section(const DeviceComparison *section);

/* One side of a change: "leak 856 B", "flat (at most 12 B)", "crash", "not run". */
char *words_standing(RunResult entry, const char *name);

/* The metric's name, or for a failure its verdict. */
const char *words_episode_subject(const Episode *episode);

/* "regressed: heap was flat, now leak 856 B". */
char *words_change(const MetricChange *change);

/* Sentences that help to act on the change: why, the failure's cause, where the leak is allocated,
 * since when, and the note that it was accepted with. */
GPtrArray *words_change_notes(const ScenarioComparison *pair, const MetricChange *change);

/* "1 regressed, 2 fixed, 35 unchanged". */
char *words_changes(ChangeTally tally);

/* "2026-01-05 02:00", in UTC. */
char *words_started(const Run *run);

#endif
