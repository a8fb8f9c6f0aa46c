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

THREAD_LOCAL CallId thread_place;
THREAD_LOCAL uintptr_t thread_call_frame;
atomic_bool thread_places_are_known;
bool threads_get_signal_stacks;
atomic_uint application_threads;

CallId *thread_place_address(void)
{
    return &thread_place;
}

/* The signal stack is part of the thread's own stack, so no metric shows it. */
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
    result = start.has_signal_stack ? run_with_signal_stack(start) : start.routine(start.argument);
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
