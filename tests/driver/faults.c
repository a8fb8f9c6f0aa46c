/* The faults that CLLEAK_TEST_FAULT orders. README.md lists them. */
#include "driver/driver.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FAULTS = 16, CACHE_ENTRY = 256, THREAD_STACK = 256 * 1024 };

typedef struct Fault Fault;

typedef struct {
    const char *name;
    void (*strike)(Fault *fault);
    long amount; /* where none is given */
    bool once;
} Kind;

struct Fault {
    const Kind *kind;
    long amount;
    char call[64];
    long first;
    long every;

    long calls;
    long strikes;
    cl_int error; /* for the call to return */
    char *container;
    size_t capacity;
};

atomic_bool fault_wrong_output, fault_write_to_freed;
static Fault faults[MOST_FAULTS];
static size_t fault_count;

static void *touched(void *block, long size)
{
    return block ? memset(block, 1, (size_t)size) : NULL;
}

static void planted_leak(Fault *fault)
{
    touched(malloc((size_t)fault->amount), fault->amount);
}

/* Each block starts with a pointer to the one before it, so all of them stay reachable. */
static void planted_list(Fault *fault)
{
    const long size = fault->amount < (long)sizeof(char *) ? (long)sizeof(char *) : fault->amount;
    char **block = touched(malloc((size_t)size), size);
    if (!block)
        abort();
    *block = fault->container;
    fault->container = (char *)block;
}

static void planted_step(Fault *fault)
{
    touched(malloc((size_t)fault->amount), fault->amount);
}

static void planted_cache(Fault *fault)
{
    if (fault->strikes <= fault->amount)
        touched(malloc(CACHE_ENTRY), CACHE_ENTRY);
}

static void planted_staging(Fault *fault)
{
    free(fault->container);
    fault->container = calloc((size_t)fault->strikes, (size_t)fault->amount);
}

static void planted_doubling(Fault *fault)
{
    const size_t amount = (size_t)fault->amount, used = amount * (size_t)fault->strikes;
    if (used > fault->capacity) {
        fault->capacity = fault->capacity ? 2 * fault->capacity : amount;
        char *larger = realloc(fault->container, fault->capacity);
        if (!larger)
            abort();
        fault->container = larger;
    }
    touched(fault->container + used - amount, fault->amount);
}

static void map_pages(Fault *fault, int sharing)
{
    const long size = fault->amount * sysconf(_SC_PAGESIZE);
    void *pages = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        fault->error = CL_OUT_OF_HOST_MEMORY;
    else
        touched(pages, size);
}

static void planted_mmap(Fault *fault)
{
    map_pages(fault, MAP_PRIVATE);
}

static void planted_mapping(Fault *fault)
{
    map_pages(fault, MAP_SHARED);
}

static void planted_descriptors(Fault *fault)
{
    for (long i = 0; i < fault->amount; i++)
        if (open("/dev/null", O_RDONLY | O_CLOEXEC) < 0)
            fault->error = CL_OUT_OF_RESOURCES;
}

static void planted_hang(Fault *fault)
{
    for (;;)
        pause();
}

static void *idle(void *unused)
{
    planted_hang(NULL);
    return NULL;
}

static void planted_thread(Fault *fault)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    /* A limit of its own, since the real one is shared with the rest of the machine. */
    if (fault->strikes > fault->amount || pthread_create(&thread, &attributes, idle, NULL) != 0)
        fault->error = CL_OUT_OF_RESOURCES;
    pthread_attr_destroy(&attributes);
}

static void planted_file(Fault *fault)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/planted-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : ".");
    const int file = mkstemp(path);
    if (file < 0 || ftruncate(file, fault->amount) != 0)
        fault->error = CL_OUT_OF_RESOURCES;
    if (file >= 0)
        close(file);
}

static void planted_device_leak(Fault *fault)
{
    device_memory_add(fault->amount);
}

static void planted_pin(Fault *fault)
{
    pin_newest_context();
}

static void planted_crash(Fault *fault)
{
    static int *volatile nowhere;
    *nowhere = 1;
}

static void planted_null_call(Fault *fault)
{
    static void (*volatile nothing)(void);
    nothing();
}

static void *recurse(void *frame) /* NOLINT(misc-no-recursion) */
{
    return frame ? recurse(&frame) : NULL; /* NOLINT(clang-analyzer-core.StackAddressEscape) */
}

static void planted_overflow(Fault *fault)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, recurse, fault) == 0)
        pthread_join(thread, NULL);
}

static void planted_abort(Fault *fault)
{
    abort();
}

static void planted_exit(Fault *fault)
{
    exit((int)fault->amount);
}

static void crash_while_exiting(void)
{
    planted_crash(NULL);
}

static void planted_exit_crash(Fault *fault)
{
    atexit(crash_while_exiting);
}

static void planted_failure(Fault *fault)
{
    fault->error = (cl_int)fault->amount;
}

static void planted_wrong_output(Fault *fault)
{
    fault_wrong_output = true;
}

static void planted_write_to_freed(Fault *fault)
{
    fault_write_to_freed = true;
}

static void planted_delay(Fault *fault)
{
    usleep((useconds_t)fault->amount * 1000);
}

static void planted_print(Fault *fault)
{
    dprintf(STDOUT_FILENO, "test driver on stdout: %s %ld\n", fault->call, fault->calls);
    dprintf(STDERR_FILENO, "test driver on stderr: %s %ld\n", fault->call, fault->calls);
}

static const Kind kinds[] = {
    {"leak", planted_leak, 64, false},
    {"list", planted_list, 64, false},
    {"step", planted_step, 1 << 20, true},
    {"cache", planted_cache, 100, false},
    {"doubling", planted_doubling, 16, false},
    {"staging", planted_staging, 4096, false},
    {"mmap", planted_mmap, 1, false},
    {"mapping", planted_mapping, 1, false},
    {"fds", planted_descriptors, 1, false},
    {"threads", planted_thread, 2000, false},
    {"file", planted_file, 1000, false},
    {"device", planted_device_leak, 256 << 10, false},
    {"pin", planted_pin, 0, false},
    {"crash", planted_crash, 0, true},
    {"null-call", planted_null_call, 0, true},
    {"overflow", planted_overflow, 0, true},
    {"abort", planted_abort, 0, true},
    {"hang", planted_hang, 0, true},
    {"exit", planted_exit, 1, true},
    {"exit-crash", planted_exit_crash, 0, true},
    {"fail", planted_failure, CL_OUT_OF_RESOURCES, false},
    {"wrong", planted_wrong_output, 0, true},
    {"freed", planted_write_to_freed, 0, true},
    {"slow", planted_delay, 1, false},
    {"print", planted_print, 0, false},
};

cl_int faults_strike(const char *call)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_int error = CL_SUCCESS;
    for (Fault *fault = faults; fault < faults + fault_count; fault++) {
        if (strcmp(fault->call, call) != 0)
            continue;
        pthread_mutex_lock(&lock);
        const long since = ++fault->calls - fault->first;
        if (since == 0 || (since > 0 && !fault->kind->once && since % fault->every == 0)) {
            fault->strikes++;
            fault->error = CL_SUCCESS;
            fault->kind->strike(fault);
            error = error ? error : fault->error;
        }
        pthread_mutex_unlock(&lock);
    }
    return error;
}

static bool is_call(const char *name)
{
    static const char *const names[] = {
        "load",
        "atomics",
#define CALL(name, ...) #name,
#include "protocol/calls.def"
#undef CALL
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static const char *read_number(const char *text, char sign, long *number)
{
    char *end = NULL;
    if (*text == sign)
        *number = strtol(text + 1, &end, 10);
    return end ? end : text;
}

/* Reads KIND[=AMOUNT]@CALL[:FIRST][/EVERY]. Returns what follows it, or NULL. */
static const char *read_fault(const char *text, Fault *fault)
{
    size_t length = strcspn(text, "=@");
    for (const Kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++)
        if (strlen(kind->name) == length && strncmp(kind->name, text, length) == 0)
            *fault = (Fault){.kind = kind, .amount = kind->amount, .first = 1, .every = 1};
    text = read_number(text + length, '=', &fault->amount);
    if (!fault->kind || *text++ != '@')
        return NULL;
    length = strcspn(text, ":/,");
    snprintf(fault->call, sizeof fault->call, "%.*s", (int)length, text);
    text = read_number(read_number(text + length, ':', &fault->first), '/', &fault->every);
    if (!is_call(fault->call) || fault->every < 1 || (*text && *text != ','))
        return NULL;
    return text + (*text == ',');
}

__attribute__((constructor)) static void read_faults(void)
{
    const char *order = setting("CLLEAK_TEST_FAULT", "");
    for (const char *at = order; *at; fault_count++) {
        at = fault_count < MOST_FAULTS ? read_fault(at, &faults[fault_count]) : NULL;
        if (!at) {
            fprintf(stderr, "test driver: cannot read CLLEAK_TEST_FAULT=%s\n", order);
            abort();
        }
    }
    faults_strike("load");
}
