/* A run held against a reference, device by device and scenario by scenario. */
#ifndef ANALYSIS_COMPARE_SECTION_H
#define ANALYSIS_COMPARE_SECTION_H

#include "analysis/compare/reference.h"

/* One scenario. */
typedef struct {
    ScenarioBaseline *track; /* NULL where the reference lacks it */
    RunResult new;           /* empty where the run lacks it */
    GArray *changes;         /* MetricChange */
} ScenarioComparison;

/* One device under one driver. */
typedef struct {
    DeviceBaseline *lane; /* NULL where the reference lacks it */
    RunResult old;        /* a result that names the old side; empty without a lane */
    RunResult new;        /* the same for the new side; empty where the run lacks it */
    GPtrArray *pairs;     /* ScenarioComparison */
} DeviceComparison;

void section_free(DeviceComparison *section);

/* A DeviceComparison for each target of the side, then one for each lane that it lacks. */
GPtrArray *sections_compare(const Baseline *reference, RunSelection side, PairRule rule);

/* A reference that is this side and nothing else. */
Baseline *reference_from(RunSelection side);

/* Takes into the reference what the section adds, and what it does better. */
void reference_follow(Baseline *reference, DeviceComparison *section);

/* Either side's result, for its names. */
const Result *pair_identity(const ScenarioComparison *pair);
/* The most pressing kind among its changes. */
ChangeKind pair_kind(const ScenarioComparison *pair);
/* NULL where the metric has none. */
MetricChange *pair_change(const ScenarioComparison *pair, const char *metric);

/* Replaces the metric's change, or adds it. */
void pair_set_change(ScenarioComparison *pair, MetricChange change);

/* The pairs of all sections in one array, which does not own them. */
GPtrArray *sections_pairs(const GPtrArray *sections);

/* How many scenarios there are of each pair_kind. */
typedef struct {
    guint of[CHANGE_KINDS];
} ChangeTally;

ChangeTally sections_tally(const GPtrArray *sections);

#endif
