#ifndef ANALYSIS_TICKET_LAST_GOOD_H
#define ANALYSIS_TICKET_LAST_GOOD_H

#include "analysis/compare/pairing.h"

/* Whether `old` is an older version of the same driver that is shown to be free of the fault. */
bool is_last_good(RunResult old, RunResult new);

#endif
