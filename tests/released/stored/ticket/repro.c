/* build on Test Platform 2.0
 * Leaks 64 B of live heap per build, still growing after 60 iterations.
 *
 *     cc repro.c -lOpenCL
 *     ./a.out [ITERATIONS]
 *
 * Exits 1 for a leak, 0 for none and 125 where it cannot tell, to suit `git bisect run`.
 * The OpenCL calls in question are under "The scenario", below its helpers. They run
 * in a child process, so tell gdb to `set follow-fork-mode child`. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#define REPRO_PLATFORM "Test Platform"
#define REPRO_DEVICE "Test Device" /* or else the first */
#define REPRO_ITERATIONS 20000
#define REPRO_FRESH_CONTEXT false /* setup and teardown in every iteration? */
#define REPRO_TIMEOUT 60 /* seconds for one iteration */
#define REPRO_METRIC "live heap, in bytes"
#define REPRO_READ repro_heap
#define REPRO_LEAST_RATE 4 /* per iteration; slower growth is no leak */

/* ======== The scenario's helpers ======== */

/* clleak/scenario.h: what a scenario is written against. MIT licence.
 *
 * A scenario is one C or C++ file that ends in a `clleak_scenario` struct. Its setup runs once,
 * iterate many times and teardown once, even after a failure. The first failure ends the run. */
#ifndef CLLEAK_SCENARIO_H
#define CLLEAK_SCENARIO_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLLEAK_SCENARIO_VERSION 1

enum clleak_status { CLLEAK_RUNNING, CLLEAK_FAILED, CLLEAK_UNSUPPORTED };

struct clleak {
    cl_platform_id platform;
    cl_device_id device;
    unsigned long iteration; /* 0 during setup, then 1, 2, ... */

    /* Filled by clleak_open and clleak_open_kernel. clleak_close releases those that are set. */
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;

    /* Until the iteration ends, freed blocks are poisoned and held back. A write to one is a
     * crash that is reported under `name`. */
    void (*guard_freed)(const char *name);

    enum clleak_status status;
    cl_int error;
    char message[256];
};

struct clleak_scenario {
    unsigned version;      /* CLLEAK_SCENARIO_VERSION */
    const char *summary;   /* one line */
    const char *per;       /* what one iteration is, as in "16 B per build"; optional */
    unsigned opencl;       /* the device's least version: 120, 200, 210, 300; optional */
    const char *extension; /* one that the device must have; optional */
    unsigned cases;        /* how many names guard_freed gets before they repeat; optional */
    void (*setup)(struct clleak *t); /* optional */
    void (*iterate)(struct clleak *t);
    void (*teardown)(struct clleak *t); /* optional */
};

#ifdef __cplusplus
extern "C" const struct clleak_scenario clleak_scenario;
#else
extern const struct clleak_scenario clleak_scenario;
#endif

/* Ends the run once the current function returns. Only the first cause is kept. */
static inline void clleak_stop(struct clleak *t, enum clleak_status status, const char *why,
                               cl_int error)
{
    if (t->status != CLLEAK_RUNNING)
        return;
    t->status = status;
    t->error = error;
    snprintf(t->message, sizeof t->message, "%s", why);
}

/* Each check returns whether it held, and otherwise stops the run. */
static inline bool clleak_ok(struct clleak *t, const char *call, cl_int error)
{
    if (error != CL_SUCCESS)
        clleak_stop(t, CLLEAK_FAILED, call, error);
    return error == CL_SUCCESS;
}

#define CLLEAK_OK(t, call) clleak_ok(t, #call, call)

static inline bool clleak_require(struct clleak *t, bool holds, const char *unsupported_because)
{
    if (!holds)
        clleak_stop(t, CLLEAK_UNSUPPORTED, unsupported_because, CL_SUCCESS);
    return holds;
}

static inline bool clleak_running(const struct clleak *t)
{
    return t->status == CLLEAK_RUNNING;
}

/* Creates t->context and t->queue. */
static inline void clleak_open(struct clleak *t)
{
    cl_int error;
    t->context = clCreateContext(NULL, 1, &t->device, NULL, NULL, &error);
    if (!clleak_ok(t, "clCreateContext", error))
        return;
    t->queue = clCreateCommandQueue(t->context, t->device, 0, &error);
    clleak_ok(t, "clCreateCommandQueue", error);
}

enum { CLLEAK_ITEMS = 1024 };

static inline void clleak_close(struct clleak *t)
{
    if (t->buffer)
        CLLEAK_OK(t, clReleaseMemObject(t->buffer));
    if (t->kernel)
        CLLEAK_OK(t, clReleaseKernel(t->kernel));
    if (t->program)
        CLLEAK_OK(t, clReleaseProgram(t->program));
    if (t->queue)
        CLLEAK_OK(t, clReleaseCommandQueue(t->queue));
    if (t->context)
        CLLEAK_OK(t, clReleaseContext(t->context));
    t->buffer = NULL;
    t->kernel = NULL;
    t->program = NULL;
    t->queue = NULL;
    t->context = NULL;
}

#endif

/* ======== Its kernels ======== */

extern const char stamp_cl[];
const char stamp_cl[] =
    "/* Writes values that depend on the seed, so the output proves that this very launch ran. */\n"
    "__kernel void stamp(__global uint *out, uint seed)\n"
    "{\n"
    "    uint i = get_global_id(0);\n"
    "    out[i] = seed + i;\n"
    "}\n";

/* ======== The scenario ======== */

extern const char stamp_cl[];

static void iterate(struct clleak *t)
{
    cl_int error;
    const char *source = stamp_cl;
    cl_program program = clCreateProgramWithSource(t->context, 1, &source, NULL, &error);
    if (!clleak_ok(t, "clCreateProgramWithSource", error))
        return;
    CLLEAK_OK(t, clBuildProgram(program, 1, &t->device, NULL, NULL, NULL));
    CLLEAK_OK(t, clReleaseProgram(program));
}

const struct clleak_scenario clleak_scenario = {
    .version = CLLEAK_SCENARIO_VERSION,
    .summary = "create a program from the same source, build it and release it",
    .per = "build",
    .setup = clleak_open,
    .iterate = iterate,
    .teardown = clleak_close,
};

/* ======== Running it: the same for any scenario ======== */

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <dirent.h>
#include <malloc.h>
#include <limits.h>
#include <ftw.h>

/* Freed memory is not guarded here. */
static void repro_guard_begin(const char *name)
{
    (void)name;
}

static void repro_guard_end(void)
{
}

enum { REPRO_GOOD = 0, REPRO_BAD = 1, REPRO_CANNOT_TELL = 125 };
enum repro_end { REPRO_FINISHED, REPRO_UNSUPPORTED, REPRO_ERROR, REPRO_HANG, REPRO_CRASH };

/* The scenario runs in a child process, which shares this with its parent. */
struct repro {
    struct clleak t;
    unsigned long iterations;
    bool judged, leaks, finished;
};

/* Another platform will do only where the environment names it: a driver that fails to load must
 * not pass for a fixed one. */
static bool repro_find_platform(struct clleak *t)
{
    cl_platform_id all[64];
    cl_uint count = 0;
    char name[1024] = "";
    clGetPlatformIDs(64, all, &count);
    for (cl_uint i = 0; i < count && i < 64; i++) {
        t->platform = all[i];
        clGetPlatformInfo(t->platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, REPRO_PLATFORM))
            return true;
    }
    return clleak_require(t,
                          count == 1 && (getenv("OCL_ICD_VENDORS") || getenv("OCL_ICD_FILENAMES")),
                          "REPRO_PLATFORM is not there; choose one driver with OCL_ICD_VENDORS");
}

static const char *repro_device_info(const struct clleak *t, cl_device_info what)
{
    static char text[1 << 16];
    return clGetDeviceInfo(t->device, what, sizeof text, text, NULL) == CL_SUCCESS ? text : "";
}

static bool repro_find_device(struct clleak *t)
{
    cl_device_id all[64];
    cl_uint count = 0;
    clGetDeviceIDs(t->platform, CL_DEVICE_TYPE_ALL, 64, all, &count);
    if (!clleak_require(t, count > 0, "the platform has no device"))
        return false;
    cl_device_id chosen = all[0];
    for (cl_uint i = count < 64 ? count : 64; i-- > 0;) {
        t->device = all[i];
        if (strstr(repro_device_info(t, CL_DEVICE_NAME), REPRO_DEVICE))
            chosen = all[i];
    }
    t->device = chosen;
    printf("device: %s\n", repro_device_info(t, CL_DEVICE_NAME));
    printf("driver: %s\n", repro_device_info(t, CL_DRIVER_VERSION));
    return true;
}

static bool repro_device_suits(struct clleak *t)
{
    char major = '0', minor = '0';
    sscanf(repro_device_info(t, CL_DEVICE_VERSION), "OpenCL %c.%c", &major, &minor);
    const unsigned version = (unsigned)(100 * (major - '0') + 10 * (minor - '0'));
    const char *extension = clleak_scenario.extension ? clleak_scenario.extension : "";
    return clleak_require(t, version >= clleak_scenario.opencl, "the device's OpenCL is too old") &&
           clleak_require(t, strstr(repro_device_info(t, CL_DEVICE_EXTENSIONS), extension) != NULL,
                          "the device lacks the scenario's extension");
}

static void repro_step(struct clleak *t, void (*step)(struct clleak *))
{
    if (step)
        step(t);
    repro_guard_end();
}

static void repro_loop(struct repro *r, void (*after_iteration)(struct repro *))
{
    struct clleak *t = &r->t;
    if (!repro_find_platform(t) || !repro_find_device(t) || !repro_device_suits(t))
        return;
    repro_step(t, REPRO_FRESH_CONTEXT ? NULL : clleak_scenario.setup);
    while (clleak_running(t) && t->iteration < r->iterations) {
        t->iteration++;
        repro_step(t, REPRO_FRESH_CONTEXT ? clleak_scenario.setup : NULL);
        repro_step(t, clleak_running(t) ? clleak_scenario.iterate : NULL);
        repro_step(t, REPRO_FRESH_CONTEXT ? clleak_scenario.teardown : NULL);
        if (clleak_running(t))
            after_iteration(r);
    }
    repro_step(t, REPRO_FRESH_CONTEXT ? NULL : clleak_scenario.teardown);
}

/* Returns false once the child has gone REPRO_TIMEOUT seconds without starting an iteration. */
static bool repro_wait(const struct repro *r, pid_t child, int *status)
{
    unsigned long seen = 0;
    for (long idle = 0; waitpid(child, status, WNOHANG) == 0; idle++, usleep(10000)) {
        if (r->t.iteration != seen)
            idle = 0;
        seen = r->t.iteration;
        if (idle > REPRO_TIMEOUT * 100L) {
            kill(child, SIGKILL);
            return false;
        }
    }
    return true;
}

static enum repro_end repro_await_end(const struct repro *r, pid_t child)
{
    int status = 0;
    const bool ended = repro_wait(r, child, &status);
    if (r->t.status == CLLEAK_UNSUPPORTED) {
        printf("cannot run: %s\n", r->t.message);
        return REPRO_UNSUPPORTED;
    }
    if (r->t.status == CLLEAK_FAILED) {
        printf("error %d in iteration %lu: %s\n", r->t.error, r->t.iteration, r->t.message);
        return REPRO_ERROR;
    }
    if (!ended) {
        printf("hang in iteration %lu\n", r->t.iteration);
        return REPRO_HANG;
    }
    if (r->finished && status == 0)
        return REPRO_FINISHED;
    printf("crash in iteration %lu: %s\n", r->t.iteration,
           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the driver called exit");
    return REPRO_CRASH;
}

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

/* mallinfo2 sees nothing where another allocator stands in for glibc's. */
static inline struct mallinfo2 repro_mallinfo(struct clleak *t)
{
    void *volatile probe = malloc(1 << 16);
    const struct mallinfo2 with = mallinfo2();
    free(probe);
    clleak_require(t, with.uordblks + with.hblkhd >= 1 << 16, "malloc is not glibc's");
    return mallinfo2();
}

static inline long long repro_heap(struct clleak *t)
{
    const struct mallinfo2 info = repro_mallinfo(t);
    return (long long)info.uordblks + (long long)info.hblkhd;
}

/* The run is cut into windows. A window's level is its lowest reading, which leaves out what a
 * driver's threads release late. */
enum { REPRO_WINDOWS = 32, REPRO_LEAST_ITERATIONS = 16 };
static struct {
    unsigned long iteration;
    long long level;
} repro_windows[REPRO_WINDOWS + 1];

static double repro_rate(int from, int to)
{
    return (double)(repro_windows[to].level - repro_windows[from].level) /
           (double)(repro_windows[to].iteration - repro_windows[from].iteration);
}

static bool repro_grew(int from, int to)
{
    return repro_rate(from, to) >= REPRO_LEAST_RATE;
}

/* A leak grows in every window of the last three eighths. Or it grows in steps, which may double:
 * in each of three ever longer spans, and its last pause is not far longer than the others. */
static bool repro_leaks(int last)
{
    int rises_in_a_row = 0, last_rise = 0, longest_pause = 0;
    for (int i = 2; i <= last; i++) {
        rises_in_a_row = repro_grew(i - 1, i) ? rises_in_a_row + 1 : 0;
        if (rises_in_a_row > 0 && i - last_rise > longest_pause)
            longest_pause = i - last_rise;
        if (rises_in_a_row > 0)
            last_rise = i;
    }
    return rises_in_a_row >= last * 3 / 8 ||
           (repro_grew(last / 16, last / 6) && repro_grew(last / 6, last * 2 / 5) &&
            repro_grew(last * 2 / 5, last) && last - last_rise <= 2 * longest_pause);
}

static void repro_print_checkpoint(int window)
{
    static int previous = 1;
    if (window == 1)
        printf("%s\n%10s %14s %12s %14s\n", REPRO_METRIC, "iteration", "level", "growth",
               "per iteration");
    printf("%10lu %14lld", repro_windows[window].iteration, repro_windows[window].level);
    if (window > 1)
        printf(" %+12lld %+14.2f", repro_windows[window].level - repro_windows[1].level,
               repro_rate(previous, window));
    printf("\n");
    previous = window;
}

static void repro_after_iteration(struct repro *r)
{
    static int window = 1;
    static long long lowest = LLONG_MAX;
    const int last = r->iterations < REPRO_WINDOWS ? (int)r->iterations : (int)REPRO_WINDOWS;
    const bool closes = r->t.iteration == (unsigned long long)r->iterations * window / last;
    if (closes)
        usleep(5000); /* lets the driver's threads catch up */
    const long long level = REPRO_READ(&r->t);
    lowest = level < lowest ? level : lowest;
    if (!closes || !clleak_require(&r->t, lowest < LLONG_MAX, "no reading of " REPRO_METRIC) ||
        !clleak_running(&r->t))
        return;
    repro_windows[window].iteration = r->t.iteration;
    repro_windows[window].level = lowest;
    lowest = LLONG_MAX;
    if (window == 1 || window % 4 == 0 || window == last)
        repro_print_checkpoint(window);
    r->judged = window++ == last;
    r->leaks = r->judged && repro_leaks(last);
}

/* glibc's thread cache counts freed blocks as live, and each further arena maps 64 MiB. Both are
 * settled when a process starts, so it starts again. */
static bool repro_prepare(char **argv)
{
    const char *wanted = "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1";
    const char *found = getenv("GLIBC_TUNABLES");
    if (found && strstr(found, wanted))
        return true;
    setenv("GLIBC_TUNABLES", wanted, 1);
    execv("/proc/self/exe", argv);
    return false;
}

static int repro_conclude(const struct repro *r, enum repro_end end)
{
    if (!r->judged)
        return REPRO_CANNOT_TELL;
    printf("%s %lu iterations%s\n", r->leaks ? "LEAK: still growing after" : "no leak in",
           r->iterations, end == REPRO_FINISHED ? "" : " (the failure came after them)");
    return r->leaks ? REPRO_BAD : REPRO_GOOD;
}

/* Kernels cached by an earlier run would spare the driver the work in question. */
static bool repro_empty_cache(char dir[PATH_MAX])
{
    snprintf(dir, PATH_MAX, "%s/repro-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(dir) && setenv("XDG_CACHE_HOME", dir, 1) == 0 &&
           setenv("CUDA_CACHE_PATH", dir, 1) == 0;
}

static int repro_remove(const char *path, const struct stat *info, int type, struct FTW *where)
{
    (void)info, (void)type, (void)where;
    return remove(path);
}

int main(int argc, char **argv)
{
    char *rest = NULL, cache[PATH_MAX];
    const long iterations = argc > 1 ? strtol(argv[1], &rest, 10) : REPRO_ITERATIONS;
    if (argc > 2 || (rest && *rest) || iterations < REPRO_LEAST_ITERATIONS) {
        fprintf(stderr, "usage: %s [ITERATIONS], at least %d\n", argv[0], REPRO_LEAST_ITERATIONS);
        return REPRO_CANNOT_TELL;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct repro *r = (struct repro *)mmap(NULL, sizeof *r, PROT_READ | PROT_WRITE,
                                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child =
        r != MAP_FAILED && repro_prepare(argv) && repro_empty_cache(cache) ? fork() : -1;
    if (child < 0) {
        perror("cannot start");
        return REPRO_CANNOT_TELL;
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        r->t.guard_freed = repro_guard_begin;
        r->iterations = (unsigned long)iterations;
        repro_loop(r, repro_after_iteration);
        r->finished = true;
        return 0;
    }
    const enum repro_end end = repro_await_end(r, child);
    nftw(cache, repro_remove, 16, FTW_DEPTH | FTW_PHYS);
    return repro_conclude(r, end);
}
