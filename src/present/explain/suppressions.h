/* Suppressions, in the form of the log's tool, for the records that were shown to be one-time. */
#ifndef PRESENT_EXPLAIN_SUPPRESSIONS_H
#define PRESENT_EXPLAIN_SUPPRESSIONS_H

#include "model/explanation.h"

typedef struct {
    const char *path;
    char *text; /* the file; NULL where the log is not from the measured driver */
    guint entries;
    guint left_out; /* one-time records whose suppression would have hidden more than them */
} SuppressionFile;

SuppressionFile explanation_suppressions(const Explanation *explanation, const char *path);

#endif
