#include "repro.h"
#include "repro_no_guard.h"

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
