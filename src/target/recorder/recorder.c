#include "target/recorder/recorder.h"

#include "target/recorder/heap.h"
#include "target/recorder/trace.h"

#include <stdio.h>

enum { PRECISE_USES = 1024, TRIES = 32, USE_COUNTERS = 4096 };

CallId *recorder_place(void)
{
    return &thread_place;
}

/* A C++ wrapper or a helper is the caller for many lines of a program. So the first references
 * from each caller, which in a short run are all, are told apart by their whole stacks.
 */
static void enter_reference(Ledger *ledger, const Call *call, ObjectType type, void *object)
{
    static atomic_ushort uses[USE_COUNTERS];
    SiteKey origin = {.place = call->id, .type = type, .tries = TRIES};
    origin.key = ledger_hash(call->id, (uintptr_t)call->caller);
    origin.key = ledger_hash(origin.key, (uintptr_t)call & 0xfff);
    Trace trace;
    if (ledger->plan.exact || uses[origin.key % USE_COUNTERS] < PRECISE_USES) {
        uses[origin.key % USE_COUNTERS]++;
        trace_take(&trace);
        origin.key = ledger_hash_trace(origin.key, &trace);
        origin.trace = &trace;
        origin.tries = 0;
    }
    ledger_add(ledger, object, 0, &origin);
}

void recorder_change(Recorder *recorder, const Call *call, CountChange change, ObjectType type,
                     void *object)
{
    recorder->counts->changes[type][change]++;
    /* A region of shared virtual memory has the address of its allocation. */
    void *handle = type == OBJECT_REGION ? (char *)object + 1 : object;
    if (change == CHANGE_RELEASED)
        ledger_remove(&recorder->references, handle);
    else
        enter_reference(&recorder->references, call, type, handle);
}

bool recorder_end(Recorder *recorder, const Call *call)
{
    CallCounts *counts = recorder->counts;
    if (call->enqueued) {
        counts->commands++;
        counts->unwaited++;
    }
    if (!call->blocks && call->id != CALL_clFinish && call->id != CALL_clWaitForEvents)
        return false;
    const bool drained = counts_have_backlog(counts);
    if (drained)
        ledger_note_drained(&recorder->blocks);
    counts->unwaited = 0;
    return drained;
}

void recorder_gap(Recorder *recorder, Gap gap, const char *name)
{
    recorder->counts->gaps[gap] = true;
    if (name)
        snprintf(recorder->counts->uncounted_extension, RECORD_TEXT, "%s", name);
}

void recorder_checkpoint(Recorder *recorder)
{
    ledger_checkpoint(&recorder->references);
    ledger_checkpoint(&recorder->blocks);
}
