#ifndef ANALYSIS_TICKET_LAST_GOOD_H
#define ANALYSIS_TICKET_LAST_GOOD_H

#include "analysis/compare/pairing.h"

/* Whether `old` is an older version of the same driver that is shown to be free of the fault. */
bool is_last_good(RunResult old, RunResult new);

/* The result of the newest such version in this run, or NULL. */
const Result *last_good_in(const Run *run, RunResult bad);

/* The result of the oldest later version in this run that is free of the fault, or NULL. */
const Result *first_fixed(const Run *run, RunResult bad);

#endif
