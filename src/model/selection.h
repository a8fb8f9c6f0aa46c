/* Parts of a run. They borrow from it. */
#ifndef MODEL_SELECTION_H
#define MODEL_SELECTION_H

#include "model/run.h"

/* A result with the run that holds it. It is empty, with both NULL, where there is none. */
typedef struct {
    const Run *run;
    const Result *result;
} RunResult;

/* A run, or one of its drivers. */
typedef struct {
    const Run *run;
    const char *driver; /* a label, or NULL for all */
} RunSelection;

/* The first RunResult on each device of each driver, in the run's order. */
GArray *selection_devices(RunSelection selection);

/* The same device under the same driver, for two results of one run. */
bool same_device(const Result *a, const Result *b);

/* The same scenario and variant. */
bool same_scenario(const Result *a, const Result *b);

/* NULL where the entry is empty, the name is NULL or the result has no such metric. */
const Metric *metric_of(RunResult entry, const char *name);

/* The metric's one-time cost, which for the heap includes loading and set-up. Never below 0, and
 * NAN where it is unknown. */
double footprint_of(RunResult entry, const char *name);

/* Whether the metric leaks in its own right, or with NULL whether the result is a failure. */
bool leaks_or_fails(RunResult entry, const char *metric);

/* Another version, or another build of the driver's library. */
bool driver_changed(RunResult old, RunResult new);

#endif
