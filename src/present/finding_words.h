/* Whose leak it is and why, in plain words. The text may hold a stranger's. */
#ifndef PRESENT_FINDING_WORDS_H
#define PRESENT_FINDING_WORDS_H

#include "model/result.h"

/* "application", "driver", "both", "layer", "loader" or "unknown"; NULL where there is nothing to
 * blame for. */
const char *words_blame(const Result *result);

/* What the blame rests on, and what else is known of a watched process, as one clause each. */
char **words_findings(const Result *result);

/* One of them. */
char *words_finding(const Finding *finding, const Result *result);

#endif
