/* What changed from one result to another. docs/nightly.md states the rules. */
#ifndef ANALYSIS_COMPARE_CHANGE_H
#define ANALYSIS_COMPARE_CHANGE_H

#include "model/comparison.h"

/* Also notes whether a one-time cost changed. */
MetricChange change_new(ChangeKind kind, ChangeReason why, const char *metric, RunResult old,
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

#endif
