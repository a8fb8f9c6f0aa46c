/* What later results are held against. It starts as one run, and each metric then moves on to
 * later runs by itself. It borrows from all of those runs. */
#ifndef ANALYSIS_COMPARE_REFERENCE_H
#define ANALYSIS_COMPARE_REFERENCE_H

#include "analysis/compare/change.h"

/* The result that speaks for a metric, or with NULL for how the scenario ended. */
typedef struct {
    const char *metric;
    RunResult entry;
} MetricBaseline;

/* One scenario on one device. */
typedef struct {
    GArray *anchors; /* MetricBaseline; the first is the one without a metric */
    /* A nightly baseline also has these. */
    GArray
        *open; /* MetricBaseline: where each regression that is neither fixed nor accepted began */
    char *accepted; /* when, in ISO 8601; NULL where it never was */
    char *note;
} ScenarioBaseline;

/* One device under one driver, through the driver's upgrades. */
typedef struct {
    RunResult latest;  /* a result from when it was last seen, which tells what it is called now */
    GPtrArray *tracks; /* ScenarioBaseline */
} DeviceBaseline;

typedef struct {
    GPtrArray *lanes; /* DeviceBaseline */
} Baseline;

Baseline *reference_new(void);
void reference_free(Baseline *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, reference_free)

DeviceBaseline *reference_add_lane(Baseline *reference, RunResult latest);
ScenarioBaseline *lane_add_track(DeviceBaseline *lane, RunResult entry);

/* Makes this result the one that speaks for the ending and for every metric. */
void track_reset(ScenarioBaseline *track, RunResult entry);
RunResult track_ending(const ScenarioBaseline *track);

/* The change from the track to a result that ran, as change_judge gives it. */
bool track_judge(const ScenarioBaseline *track, RunResult new, const char *metric,
                 MetricChange *change);

/* The entry is empty where the metric has no anchor. */
RunResult anchors_get(const GArray *anchors, const char *metric);
void anchors_set(GArray *anchors, const char *metric, RunResult entry);
void anchors_remove(GArray *anchors, const char *metric);

#endif
