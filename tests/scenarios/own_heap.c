#include "scenarios/own_heap.h"

#include "target/layer/observer.h"

#include <jemalloc/jemalloc.h>

static _Thread_local CallId place_now = IN_APPLICATION;
static _Thread_local int64_t own, net_before;

static int64_t counter(const char *name)
{
    uint64_t bytes = 0;
    size_t size = sizeof bytes;
    mallctl(name, &bytes, &size, NULL, 0);
    return (int64_t)bytes;
}

int64_t own_heap(void)
{
    const int64_t net = counter("thread.allocated") - counter("thread.deallocated");
    if (place_now == IN_APPLICATION)
        own += net - net_before;
    net_before = net;
    return own;
}

/* The layer asks before each move, which is the moment to settle up for the place being left. */
static CallId *place(void)
{
    own_heap();
    return &place_now;
}

static void ignore_call(const Call *call)
{
    (void)call;
}

_Atomic int64_t own_references[OBJECT_TYPES];

static void count(const Call *call, CountChange change, ObjectType type, void *object)
{
    (void)call, (void)object;
    own_references[type] += change == CHANGE_RELEASED ? -1 : 1;
}

static void ignore_gap(Gap gap, const char *name)
{
    (void)gap, (void)name;
}

const Observer clleak_observer = {
    .place = place,
    .change = count,
    .end = ignore_call,
    .gap = ignore_gap,
};
