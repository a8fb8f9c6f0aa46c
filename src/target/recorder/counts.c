#include "target/recorder/counts.h"

#include <stdio.h>

bool counts_end_call(CallCounts *counts, const Call *call)
{
    const int blocking = parameter_index(call->id, PARAM_BLOCKING);
    const bool blocks = blocking >= 0 && call->arguments[blocking];
    if (!call->failed && parameter_index(call->id, PARAM_NEW_EVENT) >= 0) {
        counts->commands++;
        counts->unwaited++;
    }
    if (!blocks && call->id != CALL_clFinish && call->id != CALL_clWaitForEvents)
        return false;
    const bool drained = counts_have_backlog(counts);
    counts->unwaited = 0;
    return drained;
}

void counts_note_gap(CallCounts *counts, Gap gap, const char *name)
{
    counts->gaps[gap] = true;
    if (name)
        snprintf(counts->uncounted_extension, RECORD_TEXT, "%s", name);
}
