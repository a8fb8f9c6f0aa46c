/* Measures scenarios on drivers: the whole of `clleak run` but for its output. */
#ifndef COLLECT_RUN_MEASURE_H
#define COLLECT_RUN_MEASURE_H

#include "base/error.h"
#include "model/run.h"

typedef struct Plan Plan;

/* Resolves the scenarios, compiles the user's own and finds the drivers. Writes no run. */
Plan *plan_new(const Options *options, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Runs the plan into `dir`, made by store_create, with progress on stderr. run.json is saved after
 * each result. Ctrl-C gives a run that is not complete; NULL means that writing failed,
 * or that the machine made a worker fail. */
Run *measure(const Plan *plan, const char *dir, GError **error);

/* Fails for a run that was interrupted, or in which no scenario could start. */
bool measure_check(const Run *run, GError **error);

#endif
