#include "target/recorder/threads.h"

#include "target/recorder/trace.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

typedef void *(*Routine)(void *);
typedef int (*Create)(pthread_t *, const pthread_attr_t *, Routine, void *);

typedef struct {
    Routine routine;
    void *argument;
} Start;

THREAD_LOCAL CallId thread_place;
atomic_bool thread_places_are_known;

CallId *thread_place_address(void)
{
    return &thread_place;
}

static void *run_in_driver(void *data)
{
    const Start start = *(Start *)data;
    thread_place = IN_DRIVER;
    free(data);
    return start.routine(start.argument);
}

/* A loader starts its drivers before its layers, so until then only the stack can tell. */
static bool is_in_driver(void)
{
    return thread_place != IN_APPLICATION || (!thread_places_are_known && trace_loader());
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, Routine routine,
                            void *argument)
{
    static _Atomic(Create) next;
    if (!next)
        next = (Create)dlsym(RTLD_NEXT, "pthread_create");
    const Create create = next;
    if (!is_in_driver())
        return create(thread, attributes, routine, argument);

    Start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (Start){routine, argument};
    const int failure = create(thread, attributes, run_in_driver, start);
    if (failure)
        free(start);
    return failure;
}
