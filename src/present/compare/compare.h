/* Shows a comparison, a night and a history. */
#ifndef PRESENT_COMPARE_COMPARE_H
#define PRESENT_COMPARE_COMPARE_H

#include "model/comparison.h"
#include "model/samples.h"
#include "present/document/document.h"

/* document.c: what `compare`, `nightly` and `accept` say. */

/* Adds a sentence for each device on both sides: its versions, what got worse and what was fixed.
 */
void compare_add_upgrade(Document *document, const Comparison *comparison);

/* Adds the tally, the warnings and the tables. */
void compare_fill_document(Document *document, const Comparison *comparison);

typedef Samples *(*SamplesLoader)(const Run *run, const Result *result, GError **error);

/* Adds a chart with both curves for each change that the tables show. */
void compare_add_charts(Document *document, const Comparison *comparison, SamplesLoader load);

/* `dir` is the nightly directory. */
Document *night_document(const NightOutcome *night, const char *dir);

Document *acceptance_document(const Acceptance *acceptance);

/* words.c: changes in plain words. Each char * is newly allocated, and still needs escaping. */

/* "pocl-7.1 on cpu-znver3". */
char *words_target(const Result *result);

/* The driver's label, with its version where the label does not hold that. */
char *words_version(const Result *result);

/* "pocl-6.0 on cpu-znver3, against pocl-5.0". */
char *words_device_comparison(const DeviceComparison *device);

/* One side of a change, per iteration: "leak of 856 B", "no leak", "crash", "not run". */
char *words_standing(RunResult entry, const char *name);

/* The metric's name, or for a failure its verdict. */
const char *words_episode_subject(const Episode *episode);

/* "driver", or "driver, now both". NULL where neither side has a problem with a known blame. */
char *words_change_blame(const MetricChange *change);

/* "regressed: heap: no leak before, leak of 856 B now; blame: driver". */
char *words_change(const MetricChange *change);

/* Adds sentences that help to act on the change: why, the failure's cause, where the leak is
 * allocated, since when, and the note that it was accepted with. */
void change_add_notes(Document *notes, const MetricChange *change);

/* "52 MiB to 120 MiB (+131%)". */
char *words_footprint(const MetricChange *change);

/* "1 regressed, 2 fixed, 35 unchanged". */
char *words_changes(const Comparison *comparison);

ComparisonSentences words_comparison(const Comparison *comparison);

/* "2026-01-05 02:00", in UTC. */
char *words_started(const Run *run);

/* history.c: the runs under a directory over time. */

#define HISTORY_PAGE "history.html"

/* With its charts. `dir` is where the index was loaded from. */
Document *history_document(const History *history, const RunIndex *index, const char *dir);

/* Adds a row for each run, with a link to its page. That is too long for a terminal. */
void history_add_runs(Document *document, const RunIndex *index);

#endif
