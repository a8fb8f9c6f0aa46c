/* Keeps a process's CallCounts, from what the layer tells its observer. Thread-safe. */
#ifndef TARGET_RECORDER_COUNTS_H
#define TARGET_RECORDER_COUNTS_H

#include "target/layer/observer.h"

/* Returns whether the call has waited for a backlog of commands. */
bool counts_end_call(CallCounts *counts, const Call *call);

void counts_note_gap(CallCounts *counts, Gap gap, const char *name);

/* What stands for an object in a table. A region of shared virtual memory has the address of its
 * allocation, and so needs another. */
static inline const void *object_key(ObjectType type, const void *object)
{
    return type == OBJECT_REGION ? (const char *)object + 1 : object;
}

#endif
