/* Runs made up in memory, for testing what compares them. */
#ifndef SUPPORT_RUNS_H
#define SUPPORT_RUNS_H

#include "model/run.h"

/* A complete run without results, started on that day of January 2026. */
Run *made_run(const char *host, unsigned day);

/* Adds a driver with one GPU. The results that follow are on it. */
Driver *made_driver(Run *run, const char *label, const char *family, const char *version,
                    const char *device);

/* Adds 200 iterations with a heap that leaks exactly `rate` bytes in each, or with 0 is flat. */
Result *made_result(Run *run, const char *scenario, double rate);

/* Sets or adds a metric. A leak's rate is the middle of its bounds. */
Metric *made_metric(Result *result, const char *name, Growth verdict, double low, double high);

/* Before the loop, a failure also takes the metrics away. */
void made_failure(Result *result, Verdict verdict, Phase phase);
void made_unsupported(Result *result);

/* A run of the scenario "buffer" on one version of the driver "acme". */
Run *made_simple_run(const char *version, unsigned day, double rate);

RunResult entry_at(const Run *run, guint index);

#endif
