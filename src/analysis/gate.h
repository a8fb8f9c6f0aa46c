/* Which results fail a job: the rule of --fail-on and --tolerate. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "model/run.h"
#include "util/util.h"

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

#endif
