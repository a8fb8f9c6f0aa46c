/* The parts of report.html. Each appends to the page's body. */
#ifndef PRESENT_RUN_PAGE_H
#define PRESENT_RUN_PAGE_H

#include "model/run.h"

/* Scenarios down, drivers across. `results` is in the page's order, worst first, and each cell
 * links to "#result-N", for the result's index there. */
void page_matrix(GString *body, const Run *run, const GPtrArray *results);

/* One result's card, with the id "result-N". `svg` may be NULL. */
void page_result(GString *body, const Run *run, const Result *result, guint index, GBytes *svg);

/* The drivers, with the id "driver-N" for their index in the run; the machine; the options. */
void page_provenance(GString *body, const Run *run);

#endif
