/* The parts that a run's table, its page and its JUnit export have in common. */
#ifndef PRESENT_RUN_SUMMARY_H
#define PRESENT_RUN_SUMMARY_H

#include "model/run.h"
#include "present/document/document.h"

/* That of its verdict, unless that would be an all-clear which the result does not give. */
Tone summary_tone(const Result *result);

/* For each driver and device, in order of appearance, an array that borrows its results. */
GPtrArray *summary_by_device(const GPtrArray *results);

/* Growth per iteration, for a cell: "+16 B", "no leak above 0.5 B", "+3 B so far" or "?". */
char *summary_rate(const Metric *metric);

/* The same for the result, naming a leak that is not the heap's: "+1 cl_mem every 4". It is empty
 * without samples. */
char *summary_growth(const Result *result);

/* Adds the cell of the one-time cost: the heap's, or without a heap the headline metric's. With
 * `parts`, three more follow, for loading the driver, setup and the loop. */
void summary_add_cost_cells(Document *document, const Result *result, bool parts);

/* Adds the item "blame: driver (culprit: libpocl.so.2)". `culprit` may be NULL. */
void summary_add_blame(Document *document, const char *blame, const char *culprit);

/* Adds an item for all that words_sentence leaves out: each leak with its forecast, the blame, the
 * top stack, the cases. */
void summary_add_notes(Document *document, const Result *result);

/* Adds what a search has not looked at, and returns whether there is any. It may be NULL. */
bool summary_add_search_gaps(Document *document, const Explored *explored);

/* Adds how far a search got. */
void summary_add_search(Document *document, const Explored *explored);

/* The same for a run of `explore`, and a warning for a run that did not finish. */
void summary_add_extent(Document *document, const Run *run);

#endif
