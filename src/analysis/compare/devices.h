/* A run compared with a baseline, device by device and scenario by scenario. */
#ifndef ANALYSIS_COMPARE_DEVICES_H
#define ANALYSIS_COMPARE_DEVICES_H

#include "analysis/compare/change.h"
#include "analysis/compare/pairing.h"

/* A DeviceComparison for each device of the selection, then for each that only the baseline has. */
GPtrArray *compare_devices(const Baseline *baseline, RunSelection selection, PairRule rule);

/* Takes into the baseline what the device's new results add, and what they do better. */
void baseline_follow(Baseline *baseline, DeviceComparison *device);

/* The change from the baseline to a result that ran, as change_judge gives it. */
bool baseline_judge(const ScenarioBaseline *baseline, RunResult new, const char *metric,
                    MetricChange *change);

/* Whether a second result, which may be empty, makes the same change. */
bool baseline_confirms(const ScenarioBaseline *baseline, const MetricChange *change,
                       RunResult second);

/* Replaces the metric's change, or adds it. */
void scenario_set_change(ScenarioComparison *scenario, MetricChange change);

/* Makes a regression of each one-time cost that grew by more. NAN sets no limit. */
void comparison_limit_footprint(Comparison *comparison, double percent);

#endif
