#include "target/recorder/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stddef.h>

typedef void *(*Routine)(void *);
typedef int (*Create)(pthread_t *, const pthread_attr_t *, Routine, void *);

typedef struct {
    Routine routine;
    void *argument;
    CallId place;
    bool has_signal_stack;
    HeapSiteId site;
} Start;

/* This passes a Start to a new thread. Freeing a block instead would give an arena to a thread that
 * never allocates. */
typedef struct {
    atomic_flag is_taken;
    Start start;
} Handover;

enum { HANDOVERS = 1024 };
static Handover handovers[HANDOVERS];

/* A handler needs the first, which a thread can spare where its stack is as large as the second. */
enum { SIGNAL_STACK = 64 << 10, ROOMY_STACK = 16 * SIGNAL_STACK };
enum { SAMPLING_STACK = 32 << 10 };

THREAD_LOCAL CallId thread_place;
THREAD_LOCAL uintptr_t thread_call_frame;
atomic_bool thread_places_are_known;
bool threads_get_signal_stacks;
atomic_uint application_threads;

CallId *thread_place_address(void)
{
    return &thread_place;
}

/* The routine keeps a frame in stacks, even where it ends in a tail call. */
__attribute__((noinline)) static void *run_routine(Start start)
{
    Callback *const callback = stack_callback_address();
    if (start.place == IN_APPLICATION)
        *callback =
            (Callback){.function = (uintptr_t)start.routine, .caller = (uintptr_t)run_routine};
    void *result = start.routine(start.argument);
    *callback = (Callback){0};
    return result;
}

/* The signal stack is part of the thread's own stack, so no metric shows it. */
__attribute__((noinline)) static void *run_with_signal_stack(Start start)
{
    alignas(max_align_t) char room[SIGNAL_STACK];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    void *result = run_routine(start);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    return result;
}

static bool has_roomy_stack(const pthread_attr_t *attributes)
{
    size_t size = ROOMY_STACK;
    return !attributes ||
           (pthread_attr_getstacksize(attributes, &size) == 0 && size >= ROOMY_STACK);
}

/* A thread that asks for a small stack gets more, since samples are taken on it. A stack that the
 * program gives has an end, which glibc leaves at 0 otherwise. */
static const pthread_attr_t *with_room_to_sample(const pthread_attr_t *attributes,
                                                 pthread_attr_t *copy)
{
    void *start;
    size_t size;
    if (has_roomy_stack(attributes) || pthread_attr_getstack(attributes, &start, &size) != 0 ||
        size == 0 || (uintptr_t)start + size != 0)
        return attributes;
    *copy = *attributes;
    pthread_attr_setstacksize(copy, size + SAMPLING_STACK);
    return copy;
}

static Handover *hand_over(Start start)
{
    size_t at = 0;
    while (atomic_flag_test_and_set(&handovers[at].is_taken))
        if ((at = (at + 1) % HANDOVERS) == 0)
            sched_yield();
    handovers[at].start = start;
    application_threads += start.place == IN_APPLICATION;
    if (start.site)
        heap_site_add((Block){.size = 1, .site = start.site});
    return &handovers[at];
}

static void count_end(const Start *start)
{
    application_threads -= start->place == IN_APPLICATION;
    if (start->site)
        heap_site_remove((Block){.size = 1, .site = start->site});
}

static void end_thread(void *start)
{
    count_end(start);
    heap_sites_end_thread();
    last_work_end_thread();
}

static void *run_in_place(void *data)
{
    Handover *handover = data;
    Start start = handover->start;
    atomic_flag_clear(&handover->is_taken);
    thread_place = start.place;
    void *result;
    pthread_cleanup_push(end_thread, &start);
    result = start.has_signal_stack ? run_with_signal_stack(start) : run_routine(start);
    pthread_cleanup_pop(true);
    return result;
}

/* A loader starts its drivers before its layers, so until then only the stack can tell. */
static bool is_in_driver(void)
{
    return thread_place != IN_APPLICATION || (!thread_places_are_known && stack_loader());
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
    Start start = {routine, argument, place,
                   threads_get_signal_stacks && has_roomy_stack(attributes),
                   heap_site_find_resource(THREAD_MAKER, __builtin_return_address(0))};
    pthread_attr_t larger;
    attributes = with_room_to_sample(attributes, &larger);
    if (place == IN_APPLICATION && !threads_get_signal_stacks && !start.site)
        return create(thread, attributes, routine, argument);

    Handover *handover = hand_over(start);
    const int failure = create(thread, attributes, run_in_place, handover);
    if (failure) {
        count_end(&start);
        atomic_flag_clear(&handover->is_taken);
    }
    return failure;
}
