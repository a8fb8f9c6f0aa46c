#include "target/preload/recording.h"

#include "target/preload/devices.h"
#include "target/preload/files.h"
#include "target/preload/identity.h"
#include "target/preload/sampler.h"
#include "target/probe/probe.h"
#include "target/recorder/heap.h"
#include "target/recorder/trace.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

/* jemalloc reads the second after MALLOC_CONF, which may have been meant for another copy of it. */
const char *malloc_conf = PROBE_MALLOC_CONF;
const char *malloc_conf_2_conf_harder = PROBE_MALLOC_CONF;

static const LedgerPlan LEDGER_PLAN = {.sites = SITES, .buckets = 16384};

static Recording recording;
static _Atomic enum { NOT_BEGUN, BEGUN, UNWATCHED } state = UNWATCHED;
static pthread_mutex_t beginning = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(const cl_icd_dispatch *) beneath;
static const char *loader;
static bool no_stacks;
static char *layers;
static size_t layers_length;

void recording_attach(cl_icd_dispatch *calls_beneath)
{
    loader = trace_loader();
    devices_filter(calls_beneath);
    beneath = calls_beneath;
    thread_places_are_known = true;
}

const cl_icd_dispatch *recording_beneath(void)
{
    return beneath;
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
    if (state == BEGUN && !recording.record->ending.signal) {
        ProcessEnd *ending = &recording.record->ending;
        ending->signal = number;
        ending->place = thread_place;
        files_save_maps();
        trace_take(&ending->trace);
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

static bool begin(void)
{
    recording.record = files_create_record();
    Recorder *recorder = &recording.recorder;
    if (!recording.record ||
        !ledger_open(&recorder->references, LEDGER_PLAN, recording.record->references) ||
        !ledger_open(&recorder->blocks, LEDGER_PLAN, recording.record->blocks))
        return false;
    recorder->counts = &recording.record->counts;
    recording.record->no_stacks = no_stacks;
    mend_layers_variable();
    catch_unhandled_faults();
    identity_open(&recording.record->identity, loader);
    sampler_open(&recording);
    heap_keep_ledger(no_stacks ? NULL : &recorder->blocks);
    return true;
}

Recording *recording_get(void)
{
    if (state == NOT_BEGUN) {
        pthread_mutex_lock(&beginning);
        if (state == NOT_BEGUN)
            state = begin() ? BEGUN : UNWATCHED;
        pthread_mutex_unlock(&beginning);
    }
    return state == BEGUN ? &recording : NULL;
}

/* The child gets a record of its own if it calls OpenCL. */
static void forget_parent(void)
{
    heap_keep_ledger(NULL);
    pthread_mutex_init(&beginning, NULL);
    state = NOT_BEGUN;
}

static int note_if_loader(struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                          __attribute__((unused)) void *data)
{
    if (is_loader(module->dlpi_name))
        files_note_idle_loader(module->dlpi_name);
    return 0;
}

/* Registered first, so it runs after the application's own handlers and destructors. */
static void on_ending(int status, __attribute__((unused)) void *data)
{
    if (!beneath)
        dl_iterate_phdr(note_if_loader, NULL);
    if (state != BEGUN)
        return;
    sampler_close(&recording);
    recording.record->ending.status = status & 0xff;
    recording.record->ending.exited = true;
}

__attribute__((constructor)) static void prepare(void)
{
    if (!files_find_dir())
        return;
    const char *per = getenv(PER_VARIABLE);
    recording.per = per ? call_by_name(per) : IN_APPLICATION;
    no_stacks = getenv(NO_STACKS_VARIABLE) != NULL;
    layers = getenv("OPENCL_LAYERS");
    layers_length = layers ? strlen(layers) : 0;
    pthread_atfork(NULL, NULL, forget_parent);
    on_exit(on_ending, NULL);
    state = NOT_BEGUN;
}
