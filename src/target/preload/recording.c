#include "target/preload/recording.h"

#include "common/unrecorded.h"
#include "target/preload/blocks.h"
#include "target/preload/checkpoints.h"
#include "target/preload/devices.h"
#include "target/preload/files.h"
#include "target/preload/heap_sites.h"
#include "target/preload/identity.h"
#include "target/preload/objects.h"
#include "target/preload/python.h"
#include "target/preload/sampler.h"
#include "target/probe/probe.h"
#include "target/recorder/threads.h"
#include "target/recorder/trace.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The tags count the heap, so the thread cache can stay. Freed pages go back at each sample, and
 * otherwise soon. jemalloc reads the second after MALLOC_CONF, which may have been meant for
 * another copy of it. */
#define WATCH_MALLOC_CONF "dirty_decay_ms:1000,muzzy_decay_ms:0,narenas:2"
const char *malloc_conf = WATCH_MALLOC_CONF;
const char *malloc_conf_2_conf_harder = WATCH_MALLOC_CONF;

enum { LARGE_HEAP = 4 << 20 };

static _Atomic enum { UNWATCHED, NOT_BEGUN, FOLLOWS_HEAP, FOLLOWS_CALLS } state;
static pthread_mutex_t beginning = PTHREAD_MUTEX_INITIALIZER;
static Record *record;
static int64_t inherited_heap;
static atomic_bool attached;
static CallId per;
static bool no_stacks;
static char *layers;
static size_t layers_length;

/* A loader's layer comes before the front that stands before that loader, and filters for both. */
void recording_attach(cl_icd_dispatch *calls_beneath)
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

static void on_fault(int number)
{
    if (state == FOLLOWS_CALLS && !record->ending.signal) {
        record->ending.signal = number;
        record->ending.place = thread_place;
        files_save_maps();
        trace_take(&record->ending.trace);
    }
    signal(number, SIG_DFL);
    raise(number);
}

/* Only a process's parent learns how it died, and that may be a wrapper script. */
static void catch_unhandled_faults(void)
{
    static const int faults[] = {FAULT_SIGNALS};
    const struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        struct sigaction present;
        if (sigaction(faults[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(faults[i], &action, NULL);
    }
}

static bool follow_heap(void)
{
    record = files_create_record();
    if (!record)
        return false;
    record->no_stacks = no_stacks;
    record->device = record->ending.heap = NOT_SAMPLED;
    heap_sites_open(!no_stacks);
    checkpoints_open(record);
    state = FOLLOWS_HEAP;
    return true;
}

static void follow_calls(void)
{
    if ((state == NOT_BEGUN && !follow_heap()) || !objects_open(record)) {
        unrecorded_report(errno);
        state = UNWATCHED;
        return;
    }
    mend_layers_variable();
    catch_unhandled_faults();
    identity_open(&record->identity);
    sampler_open(record, per);
    record->uses_opencl = true;
    state = FOLLOWS_CALLS;
}

void recording_note_context(void)
{
    mend_layers_variable();
    thread_places_are_known = true;
}

Record *recording_of_calls(void)
{
    if (state == NOT_BEGUN || state == FOLLOWS_HEAP) {
        const int saved_errno = errno;
        python_open();
        pthread_mutex_lock(&beginning);
        if (state == NOT_BEGUN || state == FOLLOWS_HEAP)
            follow_calls();
        pthread_mutex_unlock(&beginning);
        errno = saved_errno;
    }
    return state == FOLLOWS_CALLS ? record : NULL;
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

/* It does its work once for each tick of the coarse clock, a few milliseconds. */
static void poll_from_malloc(void)
{
    static _Atomic long latest_tick;
    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &tick);
    if (tick.tv_nsec == latest_tick)
        return;
    latest_tick = tick.tv_nsec;
    if (state == NOT_BEGUN)
        begin_if_heap_is_large();
    if (state != FOLLOWS_HEAP && state != FOLLOWS_CALLS)
        return;
    record->heap = heap_sites_total();
    if (thread_place == IN_APPLICATION)
        checkpoints_by_clock(probe_now_ns());
}

/* The child gets a record of its own. */
static void forget_parent(void)
{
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

/* Registered first, so it runs after the application's own handlers and destructors. */
static void on_ending(int status, __attribute__((unused)) void *data)
{
    if (!attached)
        dl_iterate_phdr(note_if_loader, NULL);
    if (state != FOLLOWS_HEAP && state != FOLLOWS_CALLS)
        return;
    checkpoints_take(CHECKPOINT_EXIT);
    record->ending.heap = record->heap_problem[0] ? NOT_SAMPLED : whole_heap();
    record->ending.status = status & 0xff;
    record->ending.exited = true;
}

__attribute__((constructor)) static void prepare(void)
{
    if (!files_find_dir())
        return;
    const char *named = getenv(PER_VARIABLE);
    per = named ? call_by_name(named) : IN_APPLICATION;
    no_stacks = getenv(NO_STACKS_VARIABLE) != NULL;
    layers = getenv("OPENCL_LAYERS");
    layers_length = layers ? strlen(layers) : 0;
    python_open();
    pthread_atfork(NULL, NULL, forget_parent);
    on_exit(on_ending, NULL);
    state = NOT_BEGUN;
    blocks_poll = poll_from_malloc;
}
