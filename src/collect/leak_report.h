/* The driver on this machine that a leak report is judged by. */
#ifndef COLLECT_LEAK_REPORT_H
#define COLLECT_LEAK_REPORT_H

#include "host/drivers.h"
#include "model/leak_report.h"

/* Finds whether each run had loaded this very driver, marks its frames, and finds the sites of
 * the stacks with them. `found` may be NULL. */
void report_try_driver(LeakReport *report, const FoundDriver *found);

/* Tries `drivers`, which holds FoundDriver, and returns the one that the report is from, or failing
 * that the first. NULL where there is none. */
const Driver *report_choose_driver(LeakReport *report, const GPtrArray *drivers);

/* Measures the scenarios that the records need, into the new directory `output` or with NULL a
 * temporary one. Leaves `run` NULL where there is no driver, or no scenario is needed. */
bool report_measure_driver(const Explanation *explanation, Options *options, const char *output,
                           Run **run, GError **error);

#endif
