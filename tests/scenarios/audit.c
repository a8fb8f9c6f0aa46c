/* audit MODULE...: takes each scenario down its good path and down every error path, on the first
 * device. Prints one line for each flaw, "NAME: what is wrong", and then "NAME: N error paths". */
#include <clleak/scenario.h>

#include "scenarios/faults.h"
#include "scenarios/own_heap.h"

#include <dlfcn.h>
#include <inttypes.h>

enum { ITERATIONS = 3 };

typedef struct {
    int64_t references[OBJECT_TYPES];
    int64_t heap;
} Held;

static Faults *faults;
static struct clleak fresh;

static const char *name;
static const struct clleak_scenario *scenario;

static Held held_now(void)
{
    Held held = {.heap = own_heap()};
    for (size_t i = OBJECT_CONTEXT; i < OBJECT_TYPES; i++)
        held.references[i] = own_references[i];
    return held;
}

static void report_growth(const Held *before, const char *when)
{
    const Held now = held_now();
    for (size_t i = OBJECT_CONTEXT; i < OBJECT_TYPES; i++)
        if (now.references[i] != before->references[i])
            printf("%s: %+" PRId64 " %s %s\n", name, now.references[i] - before->references[i],
                   object_type_names[i], when);
    if (now.heap != before->heap)
        printf("%s: %+" PRId64 " bytes of its own %s\n", name, now.heap - before->heap, when);
}

static void report_calls_not_made(void)
{
    char calls[1024]; /* not on the heap, which is being counted */
    snprintf(calls, sizeof calls, "%s", scenario->calls ? scenario->calls : "");
    char *rest = calls;
    for (const char *call; (call = strtok_r(rest, " ", &rest));)
        if (!faults->made[call_by_name(call)])
            printf("%s: declares %s, which an iteration does not call\n", name, call);
}

/* Setup, iterations and teardown, with the given call failing. */
static struct clleak pass(unsigned long iterations, unsigned failing)
{
    struct clleak t = fresh;
    *faults = (Faults){.failing = failing};
    if (scenario->setup)
        scenario->setup(&t);
    while (t.iteration < iterations && clleak_running(&t)) {
        const Held before = held_now();
        t.iteration++;
        memset(faults->made, 0, sizeof faults->made);
        scenario->iterate(&t);
        if (!failing && clleak_running(&t))
            report_calls_not_made();
        if (t.iteration > 1)
            report_growth(&before, "in an iteration");
    }
    if (scenario->teardown)
        scenario->teardown(&t);
    return t;
}

static bool succeeded(const struct clleak *t)
{
    if (!clleak_running(t))
        printf("%s: %s: %s (%d)\n", name, t->status == CLLEAK_FAILED ? "failed" : "unsupported",
               t->message, t->error);
    return clleak_running(t);
}

static void audit_error_path(unsigned failing)
{
    const Held before = held_now();
    const struct clleak t = pass(1, failing);
    char when[128];
    snprintf(when, sizeof when, "after a failed %s", call_names[faults->failed]);
    report_growth(&before, when);
    if (t.status != CLLEAK_FAILED)
        printf("%s: carries on %s\n", name, when);
}

static void audit(void)
{
    /* The C library and the layers keep some memory from a first pass. */
    Held before = held_now();
    struct clleak t = pass(1, 0);
    before.heap = own_heap();
    const unsigned calls = faults->calls;
    if (succeeded(&t)) {
        t = pass(ITERATIONS, 0);
        succeeded(&t);
    }
    report_growth(&before, "after teardown");
    if (!clleak_running(&t))
        return;
    for (unsigned failing = 1; failing <= calls; failing++)
        audit_error_path(failing);
    printf("%s: %u error paths\n", name, calls);
}

static void *symbol(const char *library, const char *symbol_name)
{
    void *handle = dlopen(library, RTLD_LAZY);
    void *address = handle ? dlsym(handle, symbol_name) : NULL;
    if (!address) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return address;
}

static void guard_nothing(const char *case_name)
{
    (void)case_name;
}

int main(int argc, char **argv)
{
    /* The faults lie next to the scenario, so only calls that reach the driver are counted. */
    setenv("OPENCL_LAYERS", COUNTING_LAYER ":" FAULTS_LAYER, 1);
    faults = symbol(FAULTS_LAYER, FAULTS_SYMBOL);
    fresh.guard_freed = guard_nothing;
    if (clGetPlatformIDs(1, &fresh.platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(fresh.platform, CL_DEVICE_TYPE_ALL, 1, &fresh.device, NULL) != CL_SUCCESS ||
        !dlopen(COUNTING_LAYER, RTLD_LAZY | RTLD_NOLOAD)) {
        fputs("no device, or the loader does not take layers\n", stderr);
        return EXIT_FAILURE;
    }
    static char output[BUFSIZ]; /* or the first line would allocate one */
    setvbuf(stdout, output, _IOLBF, sizeof output);
    for (int i = 1; i < argc; i++) {
        name = basename(argv[i]);
        scenario = symbol(argv[i], "clleak_scenario");
        audit();
    }
    return EXIT_SUCCESS;
}
