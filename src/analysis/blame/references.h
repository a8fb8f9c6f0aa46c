/* What the counts of references say. */
#ifndef ANALYSIS_BLAME_REFERENCES_H
#define ANALYSIS_BLAME_REFERENCES_H

#include "model/result.h"

/* How many more the application holds with each iteration; 0 unless that is a leak. */
double references_kept(const Result *result, const Balance *balance);

/* Whether some are left over, though too few to tell a leak. */
bool references_unsettled(const Result *result, const Balance *balance);

/* Retaining the same few objects again and again keeps no memory. */
bool references_are_to_few_objects(const Balance *balance);

#endif
