#include "target/layer/tally.h"

#include "common/unrecorded.h"
#include "target/layer/call_log.h"

#include <dlfcn.h>

static const Observer *observer;
static const cl_icd_dispatch *calls_beneath;

/* In any other model, each thread's first use would allocate. */
static _Thread_local CallId own_place __attribute__((tls_model("initial-exec")));

void tally_start(cl_icd_dispatch *beneath)
{
    calls_beneath = beneath;
    call_log_start();
    observer = dlsym(RTLD_DEFAULT, OBSERVER_SYMBOL);
    if (!observer)
        unrecorded_report(0);
    else if (observer->attach)
        observer->attach(beneath);
}

CallId tally_move(CallId place)
{
    CallId *current = observer ? observer->place() : &own_place;
    const CallId before = *current;
    *current = place;
    return before;
}

static bool observed(const Call *call)
{
    return observer && call->outer == IN_APPLICATION;
}

void tally_begin(Call *call, CallId id, const void *caller)
{
    *call = (Call){.id = id, .caller = caller, .outer = tally_move(id), .beneath = calls_beneath};
    if (observed(call) && observer->begin)
        observer->begin(call);
}

void tally_releasing(const Call *call, ObjectType type, const void *object)
{
    if (object && observed(call) && observer->releasing)
        observer->releasing(type, object);
}

void tally_change(Call *call, CountChange change, ObjectType type, void *object)
{
    call->created = call->created || (object && change == CHANGE_CREATED);
    if (object && observed(call))
        observer->change(call, change, type, object);
}

void tally_end(const Call *call)
{
    if (observed(call))
        observer->end(call);
    tally_move(call->outer);
}

void tally_gap(Gap gap, const char *name)
{
    if (observer)
        observer->gap(gap, name);
}
