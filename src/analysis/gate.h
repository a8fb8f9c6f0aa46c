/* Which results fail a job: the rules of --fail-on, --tolerate and --known. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "model/comparison.h"

typedef struct {
    bool verdicts[VERDICT_CRASH + 1];
    bool application; /* a leak that is not the driver's alone; likewise the next */
    bool driver;
    bool unreleased;
    bool misuse;      /* `application` covers it too */
    bool status;      /* a watched command failed */
    guint64 tolerate; /* bytes */
} Gate;

/* What a result's leak added up to in its run, or how much an inconclusive one grew, in bytes.
 * INFINITY where that has no size, as for descriptors and threads, or none was measured. */
double gate_leak_size(const Result *result);

/* Whether it leaks, but less than the gate tolerates. */
bool gate_tolerates(const Gate *gate, const Result *result);

/* Whether it leaks, but that is tolerated or known. */
bool gate_excuses(const Gate *gate, const Result *result);

bool gate_is_on_leaks(const Gate *gate);

/* STATUS_UNABLE where a gate on leaks cannot tell: the result is inconclusive and grew by more than
 * is tolerated, or its process was not measured whole. Likewise where a gate on handles saw no
 * calls. */
Status gate_status(const Gate *gate, const Result *result);

/* known.c: which leaks and failures a file of known causes covers. Each `known` is the KnownCause
 * of one file. */

/* The line that holds for this cause on the result's driver today, or NULL. */
const KnownCause *known_find(const GPtrArray *known, const char *id, const Result *result);

/* The names of the metrics that leak in the result, and that none of its causes stands for. */
char **known_uncaused_metrics(RunResult entry);

/* Sets what is known of each result and each cause. The run's causes must have been assigned. */
void known_mark_run(const GPtrArray *known, Run *run);

/* Makes each regression whose causes are all known a CHANGE_KNOWN, unless its leak only grew. */
void known_mark_comparison(const GPtrArray *known, Comparison *comparison);

/* Whether the line is for one of the run's drivers, and no result on those shows its cause. */
bool known_is_gone(const KnownCause *cause, const Run *run);

#endif
