/* What the layer calls. */
#include "target/preload/heap.h"
#include "target/preload/identity.h"
#include "target/preload/sampler.h"
#include "target/preload/trace.h"

#include <stdio.h>

enum { PRECISE_USES = 1024, TRIES = 32, USE_COUNTERS = 4096 };

static CallId *place(void)
{
    return &thread_place;
}

static void begin(const Call *call)
{
    Session *session = session_get();
    if (session)
        sampler_before(session, call->id);
}

/* A C++ wrapper or a helper is the caller for many lines of a program. So the first references
 * from each caller, which in a short run are all, are told apart by their whole stacks.
 */
static void enter_reference(Session *session, const Call *call, ObjectType type, void *object)
{
    static atomic_ushort uses[USE_COUNTERS];
    Origin origin = {.place = call->id, .type = type, .tries = TRIES};
    origin.key = ledger_hash(call->id, (uintptr_t)call->caller);
    origin.key = ledger_hash(origin.key, (uintptr_t)call & 0xfff);
    Trace trace;
    if (uses[origin.key % USE_COUNTERS] < PRECISE_USES) {
        uses[origin.key % USE_COUNTERS]++;
        trace_take(&trace);
        origin.key = ledger_hash_trace(origin.key, &trace);
        origin.trace = &trace;
        origin.tries = 0;
    }
    ledger_add(&session->references, object, 0, &origin);
}

static void change(const Call *call, Change what, ObjectType type, void *object)
{
    Session *session = session_get();
    if (!session)
        return;
    session->record->changes[type][what]++;
    if (what == CHANGE_RELEASED)
        ledger_remove(&session->references, object);
    else
        enter_reference(session, call, type, object);

    if (what != CHANGE_CREATED || (type != OBJECT_CONTEXT && type != OBJECT_QUEUE))
        return;
    const cl_uint vendor_id =
        identity_learn(&session->record->identity, session_beneath(), type, object);
    if (vendor_id)
        sampler_open_device(session, vendor_id);
}

static void end(const Call *call)
{
    Session *session = session_get();
    if (session)
        sampler_after(session, call);
}

static void gap(Gap which, const char *name)
{
    Session *session = session_get();
    if (!session)
        return;
    session->record->gaps[which] = true;
    if (name)
        snprintf(session->record->uncounted_extension, RECORD_TEXT, "%s", name);
}

EXPORTED const Observer clleak_observer = {session_attach, place, begin, change, end, gap};
