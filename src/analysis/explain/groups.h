/* Records taken together: those under one call, with one reason, allocated by one library. */
#ifndef ANALYSIS_EXPLAIN_GROUPS_H
#define ANALYSIS_EXPLAIN_GROUPS_H

#include "model/explanation.h"

typedef struct {
    const LogRun *run;
    const LossRecord *example; /* one that stands out, with the most blocks */
    double records;
    double blocks;
    double bytes; /* direct ones, and indirect ones that have no record of their own */
} RecordGroup;

/* Definitely lost, or repeated. */
bool record_stands_out(const LossRecord *record);

static inline bool group_is_lost(const RecordGroup *group)
{
    return group->example->kind == KIND_DEFINITE;
}

/* RecordGroup: the definitely lost first, then by call, then leaks first, then the largest first.
 */
GArray *explanation_groups(const Explanation *explanation);

static inline const RecordGroup *group_at(const GArray *groups, guint index)
{
    return &g_array_index(groups, RecordGroup, index);
}

#endif
