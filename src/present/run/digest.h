/* What the table and the page both pick out of a run. Text still needs escaping. */
#ifndef PRESENT_RUN_DIGEST_H
#define PRESENT_RUN_DIGEST_H

#include "model/run.h"
#include "present/document/grid.h"

/* For each driver and device, in order of appearance, an array of its results. */
GPtrArray *digest_groups(const Run *run);

/* Growth per iteration in a few characters: "+16 B", "< 0.5 B", or "?". */
char *digest_rate(const Metric *metric);

/* The same for the result, naming a leak that is not the heap's: "+1 thread". "" without samples.
 */
char *digest_growth(const Result *result);

/* "leak", "follows live heap", "grows, for information". */
char *digest_standing(const Metric *metric);

/* What was allocated once, in one unit. A part that is not known is NAN. */
typedef struct {
    Unit unit;
    double load;
    double setup;
    double loop;
    double total;
    bool partial; /* the loop ran, but the fit could not tell its part */
} OneTime;

/* Of the heap, or where there is none, of the headline metric. */
OneTime digest_one_time(const Result *result);

typedef struct {
    Tone tone;
    char *text;
} Note;

/* What there is to say beyond the verdict and its figures, as an array of Note: each leak with its
 * forecast, the culprit, blame, cases. It leaves out failures, which words_failure has. */
GPtrArray *digest_notes(const Result *result);

/* NULL for a run that finished, or that was not measured at all. */
const char *digest_unfinished(const Run *run);

#endif
