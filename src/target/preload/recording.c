/* The watch of one process. It begins at the first OpenCL call or mark; or once the heap is large,
 * since the process may be the parent of those that call OpenCL. */
#include "protocol/unrecorded.h"
#include "target/preload/preload.h"
#include "target/probe/probe.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LARGE_HEAP = 4 << 20,
    /* Blocks of these sizes are told apart by their whole stacks. A compiler has many. */
    APPLICATIONS_LARGE_BLOCK = 4096,
    DRIVERS_LARGE_BLOCK = 64 << 10,
};

static _Atomic enum { UNWATCHED, NOT_BEGUN, FOLLOWS_HEAP, FOLLOWS_CALLS } state;
static pthread_mutex_t beginning = PTHREAD_MUTEX_INITIALIZER;
static int64_t inherited_heap;
static atomic_bool attached;
static CallId per;
static bool no_stacks;
static char *layers;
static size_t layers_length;

/* A loader's layer comes before the front that stands before that loader, and filters for both. */
static void attach(cl_icd_dispatch *calls_beneath)
{
    if (atomic_exchange(&attached, true))
        return;
    identity_find_loader(calls_beneath);
    devices_filter(calls_beneath);
}

/* ocl-icd cuts the list up where it lies, which would leave children only its first layer. */
static void mend_layers_variable(void)
{
    if (getenv("OPENCL_LAYERS") != layers)
        return;
    for (size_t i = 0; i < layers_length; i++)
        if (layers[i] == '\0')
            layers[i] = ':';
}

static void note_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables && !*record->rank; i++) {
        const char *rank = getenv(variables[i]);
        snprintf(record->rank, sizeof record->rank, "%s", rank ? rank : "");
    }
}

static bool follow_heap(void)
{
    if (!files_create_record())
        return false;
    allocator_describe();
    note_rank();
    record->device = record->ending.heap = NOT_SAMPLED;
    if (!no_stacks)
        heap_sites_take_stacks(APPLICATIONS_LARGE_BLOCK, DRIVERS_LARGE_BLOCK);
    checkpoints_open();
    state = FOLLOWS_HEAP;
    return true;
}

static void follow_calls(void)
{
    if ((state == NOT_BEGUN && !follow_heap()) || !objects_open()) {
        unrecorded_report(errno);
        state = UNWATCHED;
        return;
    }
    mend_layers_variable();
    faults_catch();
    identity_open();
    sampler_open(per);
    record->uses_opencl = true;
    state = FOLLOWS_CALLS;
}

/* Begins to follow calls where that has not begun. False in a process that cannot be watched. */
static bool follows_calls(void)
{
    if (state == NOT_BEGUN || state == FOLLOWS_HEAP) {
        KEEP_THREAD_STATE;
        python_open();
        pthread_mutex_lock(&beginning);
        if (state == NOT_BEGUN || state == FOLLOWS_HEAP)
            follow_calls();
        pthread_mutex_unlock(&beginning);
    }
    return state == FOLLOWS_CALLS;
}

static int64_t whole_heap(void)
{
    const HeapParts parts = heap_sites_total();
    return parts.application + parts.driver;
}

static void begin_if_heap_is_large(void)
{
    if (whole_heap() - inherited_heap < LARGE_HEAP || pthread_mutex_trylock(&beginning) != 0)
        return;
    if (state == NOT_BEGUN && !follow_heap())
        inherited_heap = INT64_MAX / 2; /* so as not to try again */
    pthread_mutex_unlock(&beginning);
}

/* This does its work once for each tick of the coarse clock, a few milliseconds. */
static void poll_from_malloc(void)
{
    static _Atomic long latest_tick;
    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &tick);
    if (tick.tv_nsec == latest_tick)
        return;
    latest_tick = tick.tv_nsec;
    KEEP_THREAD_STATE;
    if (state == NOT_BEGUN)
        begin_if_heap_is_large();
    if (state != FOLLOWS_HEAP && state != FOLLOWS_CALLS)
        return;
    record->heap = heap_sites_total();
    if (thread_place == IN_APPLICATION)
        checkpoints_by_clock(probe_now_ns());
}

/* Another library's handler may call malloc in the child, where the record is not mapped. */
static void before_fork(void)
{
    blocks_poll_is_barred = true;
}

static void after_fork(void)
{
    blocks_poll_is_barred = false;
}

/* The child gets a record of its own. */
static void forget_parent(void)
{
    after_fork();
    objects_close();
    files_forget();
    pthread_mutex_init(&beginning, NULL);
    inherited_heap = whole_heap();
    state = NOT_BEGUN;
}

static int note_if_loader(struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                          __attribute__((unused)) void *data)
{
    if (path_is_loader(module->dlpi_name))
        files_note_idle_loader();
    return 0;
}

/* The search runs before the driver's own destructors where it can, since they drop or free what
 * the driver has kept. */
static void search_at_exit(__attribute__((unused)) int status, __attribute__((unused)) void *data)
{
    if ((state != FOLLOWS_HEAP && state != FOLLOWS_CALLS) || record->searched)
        return;
    checkpoints_take(true);
    record->searched = !record->heap_problem[0] && lost_blocks_log(NULL);
}

static void search_at_quick_exit(void)
{
    search_at_exit(0, NULL);
}

/* exit() runs the destructors of its thread's variables before any handler. */
static void note_exiting(__attribute__((unused)) void *data)
{
    if (state == FOLLOWS_HEAP || state == FOLLOWS_CALLS)
        record->ending.is_exiting = true;
}

/* glibc declares it in no header. */
/* NOLINTNEXTLINE(*-reserved-identifier, cert-dcl*) */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *data, void *in_library);

/* This is registered first, so it runs after the application's own handlers and destructors. */
static void on_ending(int status, void *data)
{
    if (!attached)
        dl_iterate_phdr(note_if_loader, NULL);
    if (state != FOLLOWS_HEAP && state != FOLLOWS_CALLS)
        return;
    search_at_exit(status, data);
    checkpoints_take(true);
    record->ending.heap = record->sees_heap ? whole_heap() : NOT_SAMPLED;
    record->ending.status = status & 0xff;
    record->ending.exited = true;
}

__attribute__((constructor)) static void prepare(__attribute__((unused)) int count,
                                                 char **arguments)
{
    if (!files_set_dir(secure_getenv(WATCH_DIR_VARIABLE)))
        return;
    const char *named = getenv(PER_VARIABLE);
    per = named ? call_by_name(named) : IN_APPLICATION;
    no_stacks = getenv(NO_STACKS_VARIABLE) != NULL;
    layers = getenv("OPENCL_LAYERS");
    layers_length = layers ? strlen(layers) : 0;
    python_open();
    last_work_open(arguments);
    pthread_atfork(before_fork, after_fork, forget_parent);
    __cxa_thread_atexit_impl(note_exiting, NULL, &per);
    on_exit(on_ending, NULL);
    at_quick_exit(search_at_quick_exit);
    state = NOT_BEGUN;
    blocks_poll = poll_from_malloc;
}

static void begin_call(const Call *call)
{
    if (follows_calls())
        sampler_before(call->id);
    objects_begin_call(call);
}

/* Once there is a context, the loader has started its drivers and read its settings. */
static void note_change(const Call *call, CountChange change, ObjectType type, void *object)
{
    objects_change(call, change, type, object);
    if (state != FOLLOWS_CALLS || change != CHANGE_CREATED ||
        (type != OBJECT_CONTEXT && type != OBJECT_QUEUE))
        return;
    mend_layers_variable();
    if (!atomic_exchange(&thread_places_are_known, true))
        on_exit(search_at_exit, NULL);
    identity_learn(call->beneath, type, object);
}

static void note_gap(Gap gap, const char *name)
{
    if (follows_calls())
        objects_note_gap(gap, name);
}

EXPORTED const Observer clleak_observer = {.attach = attach,
                                           .place = thread_place_address,
                                           .callback = stack_callback_address,
                                           .begin = begin_call,
                                           .releasing = objects_begin_release,
                                           .released = objects_end_release,
                                           .change = note_change,
                                           .end = objects_end_call,
                                           .gap = note_gap};

/* A program calls these through clleak/marks.h. */
EXPORTED void clleak_iteration(const char *name);
EXPORTED void clleak_phase(const char *name);

void clleak_iteration(const char *name)
{
    if (!follows_calls())
        return;
    if (name && record->calls[SERIES_MARKS].count == 0)
        snprintf(record->iteration_name, RECORD_TEXT, "%s", name);
    sampler_before(SERIES_MARKS);
    last_work_note();
}

void clleak_phase(const char *name)
{
    if (follows_calls())
        checkpoints_enter_phase(name);
}
