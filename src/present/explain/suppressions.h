/* Valgrind suppressions for the records that were shown to be one-time. */
#ifndef PRESENT_EXPLAIN_SUPPRESSIONS_H
#define PRESENT_EXPLAIN_SUPPRESSIONS_H

#include "analysis/explain/explanation.h"

typedef struct {
    char *text; /* the file; NULL where the log is not from the measured driver */
    guint entries;
    guint left_out; /* one-time records whose suppression would have hidden more than them */
} Suppressions;

Suppressions explanation_suppressions(const Explanation *explanation);

#endif
