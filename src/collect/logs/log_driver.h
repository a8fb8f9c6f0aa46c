/* The driver on this machine that a log is judged by. */
#ifndef COLLECT_LOGS_LOG_DRIVER_H
#define COLLECT_LOGS_LOG_DRIVER_H

#include "host/drivers.h"
#include "model/explanation.h"

/* Of `drivers`, which holds FoundDriver, the one that the log is from, or failing that the first.
 * NULL where there is none. Leaves the origins of the log's stacks as found with that driver. */
const Driver *log_driver_choose(LeakLog *log, const GPtrArray *drivers);

/* Measures the scenarios that the records need, into the new directory `output` or with NULL a
 * temporary one. Leaves `run` NULL where there is no driver, or no scenario is needed. */
bool log_driver_measure(const Explanation *explanation, Options *options, const char *output,
                        Run **run, GError **error);

#endif
