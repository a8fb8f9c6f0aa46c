#include "target/preload/preload.h"
#include "target/program/program.h"
#include "target/worker/worker.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum { THREADS_WAIT_MS = 200 };

typedef struct {
    int status;
    _Atomic uint64_t calls[CALL_IDS];
} Round;

static Round first, current;
static const char *input;
static cl_icd_dispatch *beneath;
static void (*begin_call)(const Call *call);
static pid_t worker;
static bool *child_calls; /* shared with forked children */

/* A forked child has a driver without its threads, so it could only hang. */
static void count(CallId call)
{
    if (getpid() != worker) {
        *child_calls = true;
        _exit(EXIT_FAILURE);
    }
    current.calls[call]++;
}

static void count_and_begin(const Call *call)
{
    count(call->id);
    if (call->id == CALL_clReleaseCommandQueue)
        objects_keep_busy_queue(call);
    begin_call(call);
}

static void attach(cl_icd_dispatch *calls)
{
    beneath = calls;
}

/* The front library leaves this call out. A library's constructor may make it before that is open.
 */
EXPORTED cl_int CL_API_CALL clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                                             cl_uint *num_platforms)
{
    const CallId outer = thread_place;
    if (beneath && outer == IN_APPLICATION)
        count(CALL_clGetPlatformIDs);
    thread_place = CALL_clGetPlatformIDs;
    __typeof__(&clGetPlatformIDs) next =
        beneath ? beneath->clGetPlatformIDs : (__typeof__(next))dlsym(RTLD_NEXT, __func__);
    const cl_int error = next ? next(num_entries, platforms, num_platforms) : CL_INVALID_VALUE;
    thread_place = outer;
    return error;
}

static void check_process(void)
{
    for (unsigned waited = 0; application_threads > 0 && waited < THREADS_WAIT_MS; waited++)
        usleep(1000);
    if (application_threads > 0)
        refuse("%u of its threads outlived main", application_threads);
    if (*child_calls)
        refuse("it calls OpenCL in a child process");
}

/* A program that polls makes another number of queries and flushes each time. */
static void check_like_first(unsigned long round)
{
    if (current.status != first.status)
        refuse("round %lu exited with status %d, and the first with %d", round, current.status,
               first.status);
    for (CallId id = (CallId)FIRST_CALL; id < CALL_IDS; id++) {
        const uint64_t now = current.calls[id], before = first.calls[id];
        if (now != before && signatures[id].action != ACTION_QUERY && id != CALL_clFlush)
            refuse("round %lu made %" PRIu64 " calls of %s, and the first made %" PRIu64, round,
                   now, call_names[id], before);
    }
}

static void take_as_first(struct clleak *t)
{
    enum { SKIPPED = 77 };
    uint64_t calls = 0;
    first = current;
    for (CallId id = (CallId)FIRST_CALL; id < CALL_IDS; id++)
        calls += first.calls[id];
    send_fact(FACT_EXIT_STATUS, "", first.status);
    send_fact(FACT_CALL_COUNT, "", (int64_t)calls);
    clleak_require(t, first.status != SKIPPED, "the test skips, with exit status 77");
    if (calls == 0 && first.status == 0)
        refuse("it makes no OpenCL call in its own process");
}

/* A library of the system's may keep what it made in the first round, for use in the second. That
 * shows as other calls, so nothing is released until the second round has made the same. */
static void iterate(struct clleak *t)
{
    const bool is_first = t->iteration == 1;
    memset(&current, 0, sizeof current);
    leftovers_are_followed = true;
    current.status = process_run(input);
    leftovers_are_followed = false;
    check_process();
    if (is_first)
        take_as_first(t);
    check_like_first(t->iteration);
    objects_end_round(t->platform, !is_first);
    process_renew();
    const int64_t heap = leftovers_end_round(!is_first);
    if (t->iteration <= 2)
        send_fact(FACT_HEAP_LEFT, "", heap);
    for (ObjectType type = OBJECT_CONTEXT; type < OBJECT_REGION; type++)
        if (record_references(record, type) > 0)
            send_fact(FACT_UNRELEASED, object_type_names[type], record_references(record, type));
}

const struct clleak_scenario *program_scenario(const Job *job, const LoadedDriver *driver)
{
    static const struct clleak_scenario scenario = {.version = CLLEAK_SCENARIO_VERSION,
                                                    .iterate = iterate};
    input = job->input;
    process_save_settings();
    if (driver->device_count > 1)
        devices_filter(beneath);
    return &scenario;
}

Main worker_main __asm__("main");

static void construct_nothing(void)
{
}

/* The C library runs the executable's constructors unless it is given a function to do that.
 * NOLINTBEGIN(*-reserved-identifier, cert-dcl*) */
typedef int StartMain(Main *main, int argc, char **argv, void (*construct)(void),
                      void (*finish)(void), void (*finish_linker)(void), void *stack_end);
EXPORTED StartMain __libc_start_main;

int __libc_start_main(Main *main, int argc, char **argv,
                      __attribute__((unused)) void (*construct)(void), void (*finish)(void),
                      void (*finish_linker)(void), void *stack_end)
{
    leftovers_are_followed = false;
    /* The user's own preloads follow a space, and only they are for child processes. */
    const char *preloads = getenv("LD_PRELOAD"), *users = preloads ? strchr(preloads, ' ') : NULL;
    if (users)
        setenv("LD_PRELOAD", users + 1, true);
    else
        unsetenv("LD_PRELOAD");
    worker = getpid();
    child_calls = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    begin_call = clleak_observer.begin;
    clleak_observer.begin = count_and_begin;
    clleak_observer.attach = attach;
    process_open(main, argc, argv);
    return ((StartMain *)dlsym(RTLD_NEXT, __func__))(worker_main, argc, argv, construct_nothing,
                                                     finish, finish_linker, stack_end);
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*) */
