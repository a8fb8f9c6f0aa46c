/* Records taken together: those under one call, with one ground, allocated by one library. */
#ifndef ANALYSIS_EXPLAIN_GROUPS_H
#define ANALYSIS_EXPLAIN_GROUPS_H

#include "analysis/explain/explanation.h"

typedef struct {
    const RunFindings *run;
    const ExplainedRecord *example; /* one that stands out, with the most blocks */
    double records;
    double blocks;
    double bytes; /* direct ones, and indirect ones that have no record of their own */
} Group;

/* Definitely lost, or repeated. */
bool finding_stands_out(const ExplainedRecord *finding);

/* Group, ordered by call, then leaks first, then the largest first. */
GArray *explanation_groups(const Explanation *explanation);

static inline const Group *group_at(const GArray *groups, guint index)
{
    return &g_array_index(groups, Group, index);
}

#endif
