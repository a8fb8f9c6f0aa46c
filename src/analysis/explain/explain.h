/* What the records of a leak report are, and whose. */
#ifndef ANALYSIS_EXPLAIN_EXPLAIN_H
#define ANALYSIS_EXPLAIN_EXPLAIN_H

#include "model/explanation.h"
#include "model/leak_log.h"

#include <glib.h>
#include <stdbool.h>

/* api.c: the OpenCL calls that frames stand for, and the scenario that repeats each. */

/* The call that a function implements: "clFinish", "clFinish@@OPENCL_1.0", PoCL's "POclFinish".
 * NULL for any other function, and for NULL. Calls are static strings. */
const char *api_call_named(const char *function);

/* The call that a method of the C++ bindings makes, as in "cl::Program::build(char const*)". */
const char *api_call_wrapped(const char *function);

/* Of the scenarios that declare this very call, the one after the first `skip`; or NULL. */
const char *api_scenario_declaring(const GPtrArray *catalogue, const char *call, guint skip);

/* The first scenario that declares the call, or else one much like it; or NULL. */
const char *api_scenario(const GPtrArray *catalogue, const char *call);

/* Whether the call can hand the application something that it has to release. */
bool api_creates(const char *call);

/* Whether it only finds platforms and devices, so that nothing under it is the application's. */
bool api_discovers(const char *call);

/* groups.c: records taken together: those under one call, with one reason, allocated by one
 * library. */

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

/* match.c: compares a loss record's stack with one that was measured to grow. */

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

/* origin.c: works out from a log whose code each frame is in, and so where each stack comes from.
 */

/* Sets each stack's `origin`, and each run's `vendor` and `same_driver`, by the run's `load`. */
void origins_find(LeakLog *log);

/* reasons.c: gives each record its verdict. */

/* The scenarios that the records need, each once. The origins must have been found. */
char **explanation_scenarios(const Explanation *explanation);

/* Sets each record's findings. */
void explanation_judge(const Explanation *explanation);

/* Whether the scenario ran to its end, on every device, without a heap leak. */
bool scenario_is_clean(const Run *measured, const char *scenario);

#endif
