/* What later results are compared with. It starts as one run, and each metric then moves on to
 * later runs by itself. It borrows from all of those runs. */
#ifndef MODEL_BASELINE_H
#define MODEL_BASELINE_H

#include "model/selection.h"

typedef struct {
    const char *metric; /* NULL for how the scenario ended */
    RunResult entry;
} MetricBaseline;

/* A failure that comes in some measurements and not in others. */
typedef struct {
    Verdict verdict;
    char *call;     /* where it is known */
    guint failures; /* on so many nights; 0 where there is no flake */
    guint nights;   /* since the first of those */
    bool accepted;
} Flake;

/* One scenario on one device. Only a nightly baseline has more than `metrics`. */
typedef struct {
    GArray *metrics; /* MetricBaseline; the first is the one without a metric */
    GArray *open;    /* MetricBaseline: the start of each regression not yet fixed or accepted */
    char *accepted;  /* when, in ISO 8601; NULL where it never was */
    char *note;
    char *until;    /* the last day of the acceptance, in ISO 8601; NULL where it has no end */
    GArray *before; /* MetricBaseline: what `metrics` become again after that day */
    Flake flake;
} ScenarioBaseline;

/* One device under one driver, through the driver's upgrades. */
typedef struct {
    RunResult latest;     /* a result from when it was last seen, which has its current name */
    GPtrArray *scenarios; /* ScenarioBaseline */
} DeviceBaseline;

typedef struct {
    GPtrArray *devices; /* DeviceBaseline */
} Baseline;

Baseline *baseline_new(void);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

DeviceBaseline *baseline_add_device(Baseline *baseline, RunResult latest);
ScenarioBaseline *baseline_add_scenario(DeviceBaseline *device, RunResult entry);

/* Makes this result the baseline of how the scenario ends, and of every metric. */
void baseline_reset(ScenarioBaseline *scenario, RunResult entry);
RunResult baseline_ending(const ScenarioBaseline *scenario);

/* For an array of MetricBaseline. A metric that it lacks gives an empty result. */
RunResult baselines_get(const GArray *metrics, const char *metric);
void baselines_set(GArray *metrics, const char *metric, RunResult entry);
void baselines_remove(GArray *metrics, const char *metric);

#endif
