/* Keeps the account of one process, from what the layer tells its observer. Thread-safe. */
#ifndef TARGET_RECORDER_RECORDER_H
#define TARGET_RECORDER_RECORDER_H

#include "target/layer/observer.h"
#include "target/recorder/ledger.h"

typedef struct {
    CallCounts *counts;
    Ledger references;
    Ledger blocks;
} Recorder;

CallId *recorder_place(void);
void recorder_change(Recorder *recorder, const Call *call, CountChange change, ObjectType type,
                     void *object);
/* Returns whether the call has waited for a backlog of commands. */
bool recorder_end(Recorder *recorder, const Call *call);
void recorder_gap(Recorder *recorder, Gap gap, const char *name);

void recorder_checkpoint(Recorder *recorder);

#endif
