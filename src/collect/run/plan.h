/* What a run will measure. */
#ifndef COLLECT_RUN_PLAN_H
#define COLLECT_RUN_PLAN_H

#include "collect/run/measure.h"
#include "collect/run/scenarios.h"
#include "host/drivers.h"

struct Plan {
    Options options;      /* with the default limits filled in */
    bool shares_gpus;     /* -j was given, so several workers may use one GPU */
    GPtrArray *scenarios; /* Scenario */
    GPtrArray *sources;   /* Source, as it was when compiled, or NULL, for each scenario */
    GPtrArray *drivers;   /* FoundDriver */
    char *modules;        /* the temporary directory of the user's own scenarios, or NULL */
    bool replays;         /* it holds a SEQUENCE_MODULE for each of them, so nothing is compiled */
};

/* The two halves of plan_new, for scenarios that are only known later. */
Plan *plan_without_scenarios(const Options *options, GError **error);
bool plan_set_scenarios(Plan *plan, char *const *arguments, GError **error);

#endif
