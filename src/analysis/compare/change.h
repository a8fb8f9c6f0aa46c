/* What changed from one result to another. docs/nightly.md states the rules. */
#ifndef ANALYSIS_COMPARE_CHANGE_H
#define ANALYSIS_COMPARE_CHANGE_H

#include "analysis/compare/pairing.h"

/* From the most pressing to the least. */
typedef enum {
    CHANGE_REGRESSED,
    CHANGE_REMOVED,
    CHANGE_FIXED,
    CHANGE_IMPROVED,
    CHANGE_INCONCLUSIVE,
    CHANGE_ADDED,
    CHANGE_UNCHANGED,
} ChangeKind;

enum { CHANGE_KINDS = CHANGE_UNCHANGED + 1 };

extern const char *const change_names[CHANGE_KINDS];

/* Everything is borrowed from the two runs. */
typedef struct {
    ChangeKind kind;
    const char *metric; /* NULL where it is about a crash, hang or error, or nothing was measured */
    RunResult old;
    RunResult new;
    const char *why; /* what the figures alone do not say, or NULL */
} MetricChange;

/* The change of one metric that at least one of two results has, or with NULL of how they ended.
 * False where there is nothing to report: neither failed, or the metric has no say of its own. */
bool change_judge(RunResult old, RunResult new, const char *metric, MetricChange *change);

/* For a scenario that ran on one side at most, one change stands for the whole result. False
 * where it ran on both, or where a driver now crashes on what it did not support. */
bool change_of_presence(RunResult old, RunResult new, MetricChange *change);

/* Whether the new result is the better one to hold later results against. That never raises the
 * upper bound of a rate, so small increases add up until they are a regression. */
bool change_raises_the_bar(const MetricChange *change);

/* Whether the one-time cost in the loop, or the cost of loading and set-up, changed a lot. */
bool change_moves_one_time(const MetricChange *change);
bool change_moves_setup(const MetricChange *change);

/* The heap that loading the driver and setting the scenario up took. */
double setup_cost(const Result *result);

#endif
