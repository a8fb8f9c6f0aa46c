/* Judges a result's sites by their facts and by the fit of their curves. docs/blame.md states the
 * rule. */
#ifndef ANALYSIS_VERDICT_VERDICT_H
#define ANALYSIS_VERDICT_VERDICT_H

#include "analysis/fit/fit.h"
#include "model/result.h"
#include "model/samples.h"

/* What a program gathers and releases as it ends is a leak from this size on. Less is what a batch
 * of inputs or a collector's garbage comes to, and harms nobody. */
enum { LEAST_KEPT_LEAK = 4 << 20 };

/* For a result that has an account, and whose metrics have their fits. Judges and sorts its sites,
 * and replaces what follows from them: its stacks, references, fate and findings. */
void verdict_of_sites(Result *result);

/* After that, for a watched program: marks the metrics that its sites or its holdings explain, and
 * returns the growth of its sites. */
Growth verdict_of_metrics(Result *result, const Samples *samples);

/* IN_DRIVER for a site that has no OpenCL call. */
CallId site_call(const Site *site);

/* holdings.c */

/* From which iteration the program held the same of everything, or INFINITY. */
double holdings_steady_from(const Result *result);
/* `id` is an ObjectType or a HoldingId. The series may be empty where the holding did not change.
 */
Series holding_series(const Evidence *evidence, size_t id);
bool holding_rises(const Evidence *evidence, size_t id);
/* Whether the program held some at each sample of the second half of its loop. */
bool holding_lasts(const Evidence *evidence, size_t id);

/* summary.c */

/* The last step of verdict_of_sites, which derives the rest from the judged sites. */
void sites_summarize(Result *result);

/* The library that keeps a site's memory by itself, or NULL where the user's code does. */
const char *site_leaking_library(const Site *site, const Result *result);

typedef struct {
    const Site *largest; /* NULL where there is none, as in a run that was stored without sites */
    guint count;
    guint64 leaked; /* the references or blocks of all of them */
} FindingSites;

/* The sites that a finding is about. */
FindingSites finding_sites(const Finding *finding, const Result *result);

#endif
