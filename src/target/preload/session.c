#include "target/preload/session.h"

#include "target/preload/devices.h"
#include "target/preload/files.h"
#include "target/preload/heap.h"
#include "target/preload/identity.h"
#include "target/preload/sampler.h"
#include "target/preload/trace.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

static Session session;
static _Atomic enum { NOT_BEGUN, BEGUN, UNWATCHED } state = UNWATCHED;
static pthread_mutex_t beginning = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(const cl_icd_dispatch *) beneath;
static const char *loader;
static bool no_stacks;
static char *layers;
static size_t layers_length;

void session_attach(cl_icd_dispatch *calls_beneath)
{
    loader = trace_loader();
    devices_filter(calls_beneath);
    beneath = calls_beneath;
}

const cl_icd_dispatch *session_beneath(void)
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
    if (state == BEGUN && !session.record->ending.signal) {
        Ending *ending = &session.record->ending;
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
    session.record = files_create_record();
    if (!session.record)
        return false;
    session.record->no_stacks = no_stacks;
    mend_layers_variable();
    catch_unhandled_faults();
    identity_open(&session.record->identity, loader);
    ledger_open(&session.references, session.record->references);
    ledger_open(&session.blocks, session.record->blocks);
    sampler_open(&session);
    heap_keep_ledger(no_stacks ? NULL : &session.blocks);
    return true;
}

Session *session_get(void)
{
    if (state == NOT_BEGUN) {
        pthread_mutex_lock(&beginning);
        if (state == NOT_BEGUN)
            state = begin() ? BEGUN : UNWATCHED;
        pthread_mutex_unlock(&beginning);
    }
    return state == BEGUN ? &session : NULL;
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
    sampler_close(&session);
    session.record->ending.status = status & 0xff;
    session.record->ending.exited = true;
}

__attribute__((constructor)) static void prepare(void)
{
    if (!files_find_dir())
        return;
    const char *per = getenv(PER_VARIABLE);
    session.per = per ? call_by_name(per) : IN_APPLICATION;
    no_stacks = getenv(NO_STACKS_VARIABLE) != NULL;
    layers = getenv("OPENCL_LAYERS");
    layers_length = layers ? strlen(layers) : 0;
    pthread_atfork(NULL, NULL, forget_parent);
    on_exit(on_ending, NULL);
    state = NOT_BEGUN;
}
