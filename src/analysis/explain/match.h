/* Compares a loss record's stack with one that was measured to grow. */
#ifndef ANALYSIS_EXPLAIN_MATCH_H
#define ANALYSIS_EXPLAIN_MATCH_H

#include "model/leak_log.h"

typedef enum {
    MATCH_NONE,
    MATCH_SITE,   /* allocated by the same instruction, but reached another way or barely seen */
    MATCH_PREFIX, /* the same for many frames, and then the record is cut off */
    MATCH_FULL,   /* the same from the allocation to where the driver was entered */
} StackMatch;

/* The load address must be proven. */
StackMatch match_stack(const GArray *frames, const Stack *stack, const DriverLoad *load);

/* Whether enough of the stack was recorded for a record to be recognised by it. */
bool match_is_possible(const Stack *stack, const DriverLoad *load);

#endif
