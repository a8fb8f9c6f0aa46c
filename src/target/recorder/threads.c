#include "target/recorder/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdlib.h>

typedef void *(*Routine)(void *);
typedef int (*Create)(pthread_t *, const pthread_attr_t *, Routine, void *);

typedef struct {
    Routine routine;
    void *argument;
    CallId place;
    bool has_signal_stack;
} Start;

/* A handler needs the first, which a thread can spare where its stack is as large as the second. */
enum { SIGNAL_STACK = 64 << 10, ROOMY_STACK = 16 * SIGNAL_STACK };

THREAD_LOCAL CallId thread_place;
THREAD_LOCAL uintptr_t thread_call_frame;
atomic_bool thread_places_are_known;
bool threads_get_signal_stacks;
atomic_uint application_threads;

CallId *thread_place_address(void)
{
    return &thread_place;
}

/* It is part of the thread's own stack, so no metric shows it. */
__attribute__((noinline)) static void *run_with_signal_stack(Start start)
{
    alignas(max_align_t) char room[SIGNAL_STACK];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    void *result = start.routine(start.argument);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    return result;
}

static bool has_roomy_stack(const pthread_attr_t *attributes)
{
    size_t size = ROOMY_STACK;
    return !attributes ||
           (pthread_attr_getstacksize(attributes, &size) == 0 && size >= ROOMY_STACK);
}

static void end_thread(void *start)
{
    application_threads -= ((const Start *)start)->place == IN_APPLICATION;
}

static void *run_in_place(void *data)
{
    Start start = *(Start *)data;
    thread_place = start.place;
    free(data);
    void *volatile result;
    pthread_cleanup_push(end_thread, &start);
    result = start.has_signal_stack ? run_with_signal_stack(start) : start.routine(start.argument);
    pthread_cleanup_pop(true);
    return result;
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
    const CallId place = is_in_driver() ? IN_DRIVER : IN_APPLICATION;
    if (place == IN_APPLICATION && !threads_get_signal_stacks)
        return create(thread, attributes, routine, argument);

    Start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start =
        (Start){routine, argument, place, threads_get_signal_stacks && has_roomy_stack(attributes)};
    application_threads += place == IN_APPLICATION;
    const int failure = create(thread, attributes, run_in_place, start);
    if (failure) {
        end_thread(start);
        free(start);
    }
    return failure;
}
