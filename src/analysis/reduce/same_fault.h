/* Whether a reduced result has the fault that it was reduced from. */
#ifndef ANALYSIS_REDUCE_SAME_FAULT_H
#define ANALYSIS_REDUCE_SAME_FAULT_H

#include "model/cause.h"

/* Whether it leaks or fails in any place where the original does. */
bool reduced_shows_fault(const Result *reduced, const Result *original);

/* Whether it does so in the place of this cause of the original's. */
bool reduced_shows_cause(const Result *reduced, const Cause *cause);

#endif
