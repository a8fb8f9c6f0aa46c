#include "meters.h"
#include "rule.h"

#if PART_guard
#include "target/worker/quarantine.h"

#include <dlfcn.h>
#include <signal.h>

static void (*repro_real_free)(void *);
static bool repro_guarding;

__attribute__((constructor)) static void repro_find_free(void)
{
    *(void **)&repro_real_free = dlsym(RTLD_NEXT, "free");
}

/* The whole process's free. */
void free(void *ptr)
{
    if (repro_real_free && !quarantine_hold(ptr))
        repro_real_free(ptr);
}

static void repro_guard_end(void)
{
    const char *damage = repro_guarding ? quarantine_end(repro_real_free) : NULL;
    repro_guarding = false;
    if (!damage)
        return;
    printf("%s\n", damage);
    signal(SIGABRT, SIG_DFL);
    abort();
}

static void repro_guard_begin(const char *name)
{
    repro_guard_end();
    printf("case: %s\n", name);
    repro_guarding = true;
    quarantine_begin();
}
#endif /* PART */

#if PART_no_guard
/* Freed memory is not guarded here. */
static void repro_guard_begin(const char *name)
{
    (void)name;
}

static void repro_guard_end(void)
{
}
#endif /* PART */

#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPRO_GOOD = 0, REPRO_BAD = 1, REPRO_CANNOT_TELL = 125 };
enum repro_end { REPRO_FINISHED, REPRO_UNSUPPORTED, REPRO_ERROR, REPRO_HANG, REPRO_CRASH };

/* The scenario runs in a child process, which shares this with its parent. */
struct repro {
    struct clleak t;
    unsigned long iterations;
    bool judged, leaks, finished;
    bool failed; /* and the function returned; a crash within it counts as the crash */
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

static void repro_step(struct repro *r, void (*step)(struct clleak *))
{
    if (step)
        step(&r->t);
    r->failed = r->t.status == CLLEAK_FAILED;
    repro_guard_end();
}

static void repro_loop(struct repro *r, void (*after_iteration)(struct repro *))
{
    struct clleak *t = &r->t;
    if (!repro_find_platform(t) || !repro_find_device(t) || !repro_device_suits(t))
        return;
    repro_step(r, REPRO_FRESH_CONTEXT ? NULL : clleak_scenario.setup);
    while (clleak_running(t) && t->iteration < r->iterations) {
        t->iteration++;
        repro_step(r, REPRO_FRESH_CONTEXT ? clleak_scenario.setup : NULL);
        repro_step(r, clleak_running(t) ? clleak_scenario.iterate : NULL);
        repro_step(r, REPRO_FRESH_CONTEXT ? clleak_scenario.teardown : NULL);
        if (clleak_running(t))
            after_iteration(r);
    }
    repro_step(r, REPRO_FRESH_CONTEXT ? NULL : clleak_scenario.teardown);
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
    if (r->failed) {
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

#if PART_leak
/* The run is cut into windows. A window's level is its lowest reading, which leaves out what a
 * driver's threads release late. */
enum { REPRO_WINDOWS = 32, REPRO_LEAST_ITERATIONS = 16 };
static double repro_levels[REPRO_WINDOWS + 1];

static void repro_print_checkpoint(unsigned long iteration, long long level)
{
    static unsigned long last_iteration;
    static long long first_level, last_level;
    if (last_iteration == 0) {
        printf("%s\n%10s %14s %12s %14s\n%10lu %14lld\n", REPRO_METRIC, "iteration", "level",
               "growth", "per iteration", iteration, level);
        first_level = level;
    } else {
        printf("%10lu %14lld %+12lld %+14.2f\n", iteration, level, level - first_level,
               (double)(level - last_level) / (double)(iteration - last_iteration));
    }
    last_iteration = iteration;
    last_level = level;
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
    if (window == 1 || window % 4 == 0 || window == last)
        repro_print_checkpoint(r->t.iteration, lowest);
    repro_levels[window] = (double)lowest - REPRO_LEAST_RATE * (double)r->t.iteration;
    lowest = LLONG_MAX;
    r->judged = window++ == last;
    r->leaks = r->judged && repro_leaks(repro_levels, last);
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
#endif /* PART */

#if PART_failure
enum { REPRO_LEAST_ITERATIONS = 1 };

static bool repro_prepare(char **argv)
{
    (void)argv;
    return true;
}

static void repro_after_iteration(struct repro *r)
{
    const unsigned long done = r->t.iteration;
    if ((done & (done - 1)) == 0)
        printf("iteration %lu done\n", done);
}

/* A different failure says nothing about the reported one. */
static int repro_conclude(const struct repro *r, enum repro_end end)
{
    if (end == REPRO_FINISHED) {
        printf("no failure in %lu iterations\n", r->iterations);
        return REPRO_GOOD;
    }
    if (end != REPRO_FAILURE || (end == REPRO_ERROR && r->t.error != REPRO_ERROR_CODE))
        return REPRO_CANNOT_TELL;
    printf("FAILED as reported\n");
    return REPRO_BAD;
}
#endif /* PART */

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
    const int status = repro_conclude(r, end);
    /* A regression test is skipped only where the device is there and lacks what it needs. */
    const bool may_skip = end == REPRO_UNSUPPORTED && r->t.device;
    return getenv("REPRO_TEST") && end != REPRO_FINISHED && !may_skip ? REPRO_BAD : status;
}
