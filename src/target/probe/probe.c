#include "target/probe/probe.h"

#include <fcntl.h>
#include <jemalloc/jemalloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A reading of the costly metrics takes longer than many an iteration. So after the first ones they
 * are read ever more seldom, but often enough for the fit and for slow iterations. */
enum {
    DENSE_ITERATIONS = 128,
    READINGS_PER_DOUBLING = 32,
    LONGEST_GAP_NS = 50 * 1000 * 1000,
};

/* A mallctl name, looked up once. */
typedef struct {
    const char *name;
    size_t path[4];
    size_t length;
} Control;

#define TEXT_OF(macro) TEXT_OF_VALUE(macro)
#define TEXT_OF_VALUE(value) #value

static Control epoch = {.name = "epoch"};
static Control purge = {.name = "arena." TEXT_OF(MALLCTL_ARENAS_ALL) ".purge"};
static struct {
    MetricId metric;
    Control control;
} statistics[] = {
    {METRIC_HEAP, {.name = "stats.allocated"}},
    {METRIC_JEMALLOC_ACTIVE, {.name = "stats.active"}},
    {METRIC_JEMALLOC_RESIDENT, {.name = "stats.resident"}},
    {METRIC_JEMALLOC_MAPPED, {.name = "stats.mapped"}},
    {METRIC_JEMALLOC_RETAINED, {.name = "stats.retained"}},
};
enum { STATISTICS = sizeof statistics / sizeof *statistics };

static int statm = -1;
static const char *disk_root;
static int64_t last_costly_ns;

static bool look_up(Control *control)
{
    control->length = sizeof control->path / sizeof *control->path;
    return mallctlnametomib(control->name, control->path, &control->length) == 0;
}

static int64_t read_statistic(const Control *control)
{
    size_t value = 0;
    size_t size = sizeof value;
    mallctlbymib(control->path, control->length, &value, &size, NULL, 0);
    return (int64_t)value;
}

static uint64_t thread_counter(const char *name)
{
    uint64_t bytes = 0;
    size_t size = sizeof bytes;
    mallctl(name, &bytes, &size, NULL, 0);
    return bytes;
}

int64_t probe_thread_heap(void)
{
    return (int64_t)(thread_counter("thread.allocated") - thread_counter("thread.deallocated"));
}

/* strndup allocates inside libc, a shared library, as a driver's calls to malloc do. */
static bool sees_shared_libraries(void)
{
    char *(*volatile duplicate)(const char *, size_t) = strndup;
    const int64_t before = probe_thread_heap();
    char *block = duplicate("a small block", 13);
    const bool seen = probe_thread_heap() > before;
    free(block);
    return seen && probe_thread_heap() == before;
}

static bool has_thread_cache(void)
{
    bool enabled = true;
    size_t size = sizeof enabled;
    mallctl("opt.tcache", &enabled, &size, NULL, 0);
    return enabled;
}

const char *probe_open(const char *disk_dir)
{
    bool found = look_up(&epoch) && look_up(&purge);
    for (size_t i = 0; i < STATISTICS; i++)
        found = found && look_up(&statistics[i].control);
    if (!found)
        return "this jemalloc was built without statistics";
    if (!sees_shared_libraries())
        return "a block allocated from a shared library does not show in jemalloc's statistics, "
               "so a leak would go unseen";
    if (has_thread_cache())
        return "MALLOC_CONF turns on jemalloc's thread cache, which hides small leaks";
    statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (statm < 0)
        return "cannot read /proc/self/statm";
    disk_root = disk_dir;
    return NULL;
}

static void read_statm(Sample *sample)
{
    char text[128];
    const ssize_t length = pread(statm, text, sizeof text - 1, 0);
    if (length <= 0)
        return;
    text[length] = '\0';
    char *rest;
    const int64_t size = strtoll(text, &rest, 10) * getpagesize();
    int64_t *value = sample->value;
    value[METRIC_RSS] = strtoll(rest, NULL, 10) * getpagesize();
    value[METRIC_MAPPED] = size - value[METRIC_JEMALLOC_MAPPED] - value[METRIC_JEMALLOC_RETAINED];
}

void probe_read(Sample *sample)
{
    for (size_t id = 0; id < METRICS; id++)
        sample->value[id] = NOT_SAMPLED;
    mallctlbymib(purge.path, purge.length, NULL, NULL, NULL, 0);
    uint64_t tick = 1; /* a new epoch refreshes the statistics */
    mallctlbymib(epoch.path, epoch.length, NULL, NULL, &tick, sizeof tick);
    for (size_t i = 0; i < STATISTICS; i++)
        sample->value[statistics[i].metric] = read_statistic(&statistics[i].control);
    read_statm(sample);
}

void probe_read_costly(Sample *sample)
{
    sample->value[METRIC_FDS] = procfs_descriptors(THIS_PROCESS);
    sample->value[METRIC_THREADS] = procfs_threads(THIS_PROCESS);
    sample->value[METRIC_MAPPINGS] = procfs_mappings(THIS_PROCESS);
    sample->value[METRIC_DISK] = disk_root ? tree_size(disk_root) : NOT_SAMPLED;
    sample->value[METRIC_DEVICE] = device_memory_read();
    sample->value[METRIC_UNNAMED] = procfs_unnamed();
    procfs_children(sample);
    last_costly_ns = probe_now_ns();
}

bool probe_costly_due(uint64_t iteration)
{
    uint64_t stride = 1;
    while (iteration >= DENSE_ITERATIONS && iteration / stride >= 2 * READINGS_PER_DOUBLING)
        stride *= 2;
    return iteration % stride == 0 || probe_now_ns() - last_costly_ns >= LONGEST_GAP_NS;
}
