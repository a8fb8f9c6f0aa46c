/* What the layer calls. */
#include "target/preload/identity.h"
#include "target/preload/sampler.h"
#include "target/probe/probe.h"
#include "target/recorder/heap.h"

static void begin(const Call *call)
{
    Recording *recording = recording_get();
    if (recording)
        sampler_before(recording, call->id);
}

static void change(const Call *call, CountChange what, ObjectType type, void *object)
{
    Recording *recording = recording_get();
    if (!recording)
        return;
    recorder_change(&recording->recorder, call, what, type, object);
    if (what != CHANGE_CREATED || (type != OBJECT_CONTEXT && type != OBJECT_QUEUE))
        return;
    const cl_uint vendor_id =
        identity_learn(&recording->record->identity, recording_beneath(), type, object);
    if (vendor_id)
        sampler_open_device(recording, vendor_id);
}

static void end(const Call *call)
{
    Recording *recording = recording_get();
    if (recording && recorder_end(&recording->recorder, call))
        recording->record->drained_ns = probe_now_ns();
}

static void gap(Gap which, const char *name)
{
    Recording *recording = recording_get();
    if (recording)
        recorder_gap(&recording->recorder, which, name);
}

EXPORTED const Observer clleak_observer = {
    recording_attach, recorder_place, begin, change, end, gap};
