#include "target/layer/tally.h"

#include "common/record.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const Observer *observer;

/* In any other model, each thread's first use would allocate. */
static _Thread_local CallId own_place __attribute__((tls_model("initial-exec")));

static void say_unobserved(void)
{
    const char *dir = secure_getenv(WATCH_DIR_VARIABLE);
    char path[PATH_MAX];
    if (!dir || snprintf(path, sizeof path, "%s/" UNOBSERVED_FILE, dir) >= (int)sizeof path)
        return;
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0)
        close(fd);
}

void tally_start(cl_icd_dispatch *beneath)
{
    observer = dlsym(RTLD_DEFAULT, OBSERVER_SYMBOL);
    if (!observer)
        say_unobserved();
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

Call tally_begin(CallId id, const void *caller)
{
    const Call call = {.id = id, .caller = caller, .outer = tally_move(id)};
    if (observed(&call) && observer->begin)
        observer->begin(&call);
    return call;
}

void tally_change(const Call *call, CountChange change, ObjectType type, void *object)
{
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
