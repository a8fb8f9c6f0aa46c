/* What differs between two runs, and over many. */
#ifndef ANALYSIS_COMPARE_COMPARE_H
#define ANALYSIS_COMPARE_COMPARE_H

#include "model/comparison.h"

/* change.c: what changed from one result to another. docs/nightly.md states the rules. */

/* Also notes whether a one-time cost changed. */
MetricChange change_new(ChangeKind kind, ChangeFinding why, const char *metric, RunResult old,
                        RunResult new);

/* The change of one metric that at least one of two results has, or with NULL of how they ended.
 * False where there is nothing to report: neither failed, or the metric does not count by itself.
 */
bool change_judge(RunResult old, RunResult new, const char *metric, MetricChange *change);

/* Where the metric is the heap and leaks on both sides, a stack of a leak that the old side lacks.
 */
const Stack *change_new_cause(RunResult old, RunResult new, const char *metric);

/* Whether the metric's one-time cost grew by more than so many percent. */
bool change_footprint_grew(RunResult old, RunResult new, const char *metric, double percent);

/* False where the change is one of a leak's rate, and a second measurement has another rate still.
 */
bool change_rates_agree(const MetricChange *change, RunResult second);

/* Whether the metric leaks, and the old side failed before it had an answer. */
bool change_is_first_sight(const MetricChange *change);

/* For a scenario that ran on one side at most, one change stands for the whole result. False
 * where it ran on both, or where a driver now crashes on what it did not support. */
bool change_of_presence(RunResult old, RunResult new, MetricChange *change);

/* Whether the new result is the better one to hold later results against. That never raises the
 * upper bound of a rate, so small increases add up until they are a regression. */
bool change_moves_baseline(const MetricChange *change);

/* comparison.c: what `compare` answers. */

Comparison *compare_selections(RunSelection old, RunSelection new);

/* Each of the run's drivers with the one before it. */
Comparison *compare_drivers(const Run *run);

/* Those ScenarioComparison, in an array that does not own them. */
GPtrArray *scenarios_on_both_sides(const Comparison *comparison);

/* Makes a regression of each one-time cost that grew by more. NAN sets no limit. */
void comparison_limit_footprint(Comparison *comparison, double percent);

/* Makes each new crash or hang inconclusive that came too seldom to rule out chance, and returns
 * whether there was one. Likewise for the fix of one that --repeat has shown to be rare. */
bool comparison_doubt_failures(Comparison *comparison);

/* Once its changes are final: lists the causes that they have brought and ended. */
void comparison_find_turnover(Comparison *comparison);

/* Adds a warning for each way in which the sides differ, other than in the driver. */
void warn_of_differences(Comparison *comparison);

/* Adds a warning, unless the array has it. `name` and `on`, a result on the device that it is
 * about, may be NULL. */
void warnings_add(GArray *warnings, WarningKind kind, const char *name, const Result *on);

/* devices.c: which result continues which, and a run compared with a baseline. */

typedef enum {
    /* What the user put side by side: any two devices of one family pair, and two sides that each
     * hold one driver and device always do. */
    PAIR_FREELY,
    /* One machine over time: a device under another name pairs only where something, such as an
     * upgrade, explains the new name. */
    PAIR_SAME_DEVICE,
} PairRule;

enum { UNPAIRED = -1 };

/* For each RunResult of `new`, the index of its partner in `old`, or UNPAIRED. No partner is used
 * twice. Free it with g_free. */
int *pair_devices(const GArray *old, const GArray *new, PairRule rule);

/* The result in `old` that `new` continues, or NULL. */
const Result *pair_result(RunSelection old, RunResult new);

/* The result's partner in a night's second measurement, which may be NULL. Empty where it did not
 * run again. */
RunResult pair_measured_again(const Run *again, RunResult first);

/* Adds a DeviceComparison for each device of the selection, then for each that only the baseline
 * has. Returns the comparison. */
Comparison *compare_devices(Comparison *comparison, const Baseline *baseline,
                            RunSelection selection, PairRule rule);

/* Takes into the baseline what the new results add, and what they do better. */
void baseline_follow(Baseline *baseline, const Comparison *comparison);

/* The change from the baseline to a result that ran, as change_judge gives it. */
bool baseline_judge(const ScenarioBaseline *baseline, RunResult new, const char *metric,
                    MetricChange *change);

/* Whether a second result, which may be empty, makes the same change to its scenario's baseline. */
bool baseline_confirms(const MetricChange *change, RunResult second);

/* Replaces the metric's change, or adds it. */
void scenario_set_change(ScenarioComparison *scenario, MetricChange change);

/* history.c: follows each scenario through a series of runs. */

/* Runs of different hosts never pair, and nor do those of different jobs, which lets one host keep
 * two drivers of a family apart. */
History *history_of_runs(const RunIndex *index);

/* Takes the run's drivers for successive versions of one. */
History *history_of_drivers(const Run *run);

/* nightly.c: how a night is judged against its baseline, and how the baseline moves. */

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

/* Whether a result fails as that flake, which may be NULL, does. */
bool flake_is_like(const Flake *flake, const Result *result);

/* accept.c: how the user moves the baseline. */

/* Makes results the baseline because the user says so. Nights are offered newest first, and each
 * scenario is taken from the first that has it. Only the newest adds to the baseline, and only
 * without patterns does it retire the devices that it lacks. */
void accept_night(Baseline *baseline, const Run *night, Acceptance *acceptance);

/* Whether an older night could still give something. */
bool accept_wants_more(const Baseline *baseline, const Acceptance *acceptance);

/* The first pattern that matched nothing, or NULL. */
const char *accept_unmatched(const Acceptance *acceptance);

/* Undoes each acceptance whose last day is before `now`, in ISO 8601, and warns of it. */
void accept_expire(Baseline *baseline, const char *now, GArray *warnings);

#endif
