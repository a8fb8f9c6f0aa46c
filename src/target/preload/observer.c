/* What the layer calls, and the program through clleak/marks.h. */
#include "target/preload/checkpoints.h"
#include "target/preload/identity.h"
#include "target/preload/objects.h"
#include "target/preload/recording.h"
#include "target/preload/sampler.h"
#include "target/recorder/counts.h"
#include "target/recorder/threads.h"

#include <stdio.h>

static void begin(const Call *call)
{
    if (recording_of_calls())
        sampler_before(call->id);
}

static void releasing(ObjectType type, const void *object)
{
    if (recording_of_calls())
        objects_release(type, object);
}

static void change(const Call *call, CountChange what, ObjectType type, void *object)
{
    Record *record = recording_of_calls();
    if (!record)
        return;
    record->counts.changes[type][what]++;
    if (what != CHANGE_RELEASED)
        objects_take(call, what, type, object, checkpoints_phase());
    if (what != CHANGE_CREATED || (type != OBJECT_CONTEXT && type != OBJECT_QUEUE))
        return;
    recording_note_context();
    const cl_uint vendor_id = identity_learn(&record->identity, call->beneath, type, object);
    if (vendor_id)
        sampler_open_device(vendor_id);
}

static void end(const Call *call)
{
    Record *record = recording_of_calls();
    if (!record || call->failed)
        return;
    objects_end_call(call);
    if (counts_end_call(&record->counts, call))
        checkpoints_take(CHECKPOINT_DRAINED);
}

static void gap(Gap which, const char *name)
{
    Record *record = recording_of_calls();
    if (record)
        counts_note_gap(&record->counts, which, name);
}

EXPORTED const Observer clleak_observer = {
    recording_attach, thread_place_address, begin, releasing, change, end, gap};

EXPORTED void clleak_iteration(const char *name);
EXPORTED void clleak_phase(const char *name);

void clleak_iteration(const char *name)
{
    Record *record = recording_of_calls();
    if (!record)
        return;
    if (name && record->calls[SERIES_MARKS] == 0)
        snprintf(record->iteration_name, RECORD_TEXT, "%s", name);
    sampler_before(SERIES_MARKS);
}

void clleak_phase(const char *name)
{
    if (recording_of_calls())
        checkpoints_enter_phase(name);
}
