/* What every command that makes or reads a run shows of it. */
#ifndef PRESENT_RUN_REPORT_H
#define PRESENT_RUN_REPORT_H

#include "model/run.h"
#include "present/document/document.h"

/* Prints the verdicts: a table for each driver and device, then the tally. */
void report_table(FILE *out, const Run *run);

/* Adds the same for a CI job's summary, which may be cut short: the tally and the worst first. */
void report_add_summary(Document *document, const Run *run);

/* The whole run, for report.html. `charts` has one for each of the run's results, in its order.
 * The document takes the charts, but not the array. */
Document *report_page(const Run *run, const GPtrArray *charts);

#endif
