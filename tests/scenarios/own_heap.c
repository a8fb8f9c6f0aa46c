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

static void attach(cl_icd_dispatch *beneath)
{
    (void)beneath;
}

static void ignore_call(const Call *call)
{
    (void)call;
}

static void ignore_change(const Call *call, Change change, ObjectType type, void *object)
{
    (void)call, (void)change, (void)type, (void)object;
}

static void ignore_gap(Gap gap, const char *name)
{
    (void)gap, (void)name;
}

const Observer clleak_observer = {
    .attach = attach,
    .place = place,
    .begin = ignore_call,
    .change = ignore_change,
    .end = ignore_call,
    .gap = ignore_gap,
};
