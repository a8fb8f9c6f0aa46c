/* Reads a process from outside, which is all that `clleak watch --pid` can do. */
#include "collect/watch/parts.h"

#include "analysis/blame/blame.h"
#include "store/store.h"
#include "target/probe/probe.h"

#include <math.h>

enum { SHORTEST_GAP_NS = 20 * 1000 * 1000, SPACING = 256 };
enum { PAUSE_US = 50 * 1000, SNAPSHOT_US = 2 * G_USEC_PER_SEC };

/* The main thread shows no memory once it has called pthread_exit, so another stands for it. */
static pid_t living_thread(pid_t pid)
{
    if (pid == THIS_PROCESS || procfs_memory(pid).address_space > 0)
        return pid;
    g_autoptr(GPtrArray) threads = list_dir(procfs_path(pid, "task").text);
    for (guint i = 0; i < threads->len; i++) {
        const pid_t thread = (pid_t)g_ascii_strtoll(threads->pdata[i], NULL, 10);
        if (thread != pid)
            return thread;
    }
    return pid;
}

bool outside_read(pid_t pid, WatchRow *row)
{
    *row = unsampled_row(0, probe_now_ns());
    MemorySizes memory = procfs_memory(pid);
    if (memory.address_space == 0)
        memory = procfs_memory(living_thread(pid));
    row->value[METRIC_RSS] = memory.resident;
    row->value[METRIC_WRITABLE] = memory.writable;
    return pid != THIS_PROCESS && memory.address_space > 0;
}

void outside_read_counts(pid_t pid, WatchRow *row)
{
    pid = living_thread(pid);
    row->value[METRIC_FDS] = procfs_descriptors(pid);
    row->value[METRIC_THREADS] = procfs_threads(pid);
    row->value[METRIC_MAPPINGS] = procfs_mappings(pid);
}

bool timeline_is_due(const GArray *timeline, int64_t now_ns)
{
    if (timeline->len == 0)
        return true;
    const int64_t first = first_row(timeline)->time_ns, last = last_row(timeline)->time_ns;
    return now_ns - last >= MAX(SHORTEST_GAP_NS, (last - first) / SPACING);
}

typedef struct {
    pid_t pid;
    char **arguments;
    GArray *timeline;
    bool has_nvml;
    const char *device_problem;
} Attached;

static char **read_arguments(pid_t pid)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    g_file_get_contents(procfs_path(living_thread(pid), "cmdline").text, &text, &size, NULL);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (gsize at = 0; at < size; at += strlen(text + at) + 1)
        g_strv_builder_add(arguments, text + at);
    if (size == 0)
        g_strv_builder_add(arguments, "process");
    return g_strv_builder_end(arguments);
}

static void note_not_measured(Result *result, const Attached *attached)
{
    static const MetricId counts[] = {METRIC_FDS, METRIC_MAPPINGS};
    result_add_not_measured(result, metric_table[METRIC_HEAP].name,
                            "it cannot be seen from outside");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (!result_metric(result, metric_table[counts[i]].name))
            result_add_not_measured(result, metric_table[counts[i]].name,
                                    "it is another user's process");
    if (!result_metric(result, metric_table[METRIC_DEVICE].name) && attached->device_problem)
        result_add_not_measured(result, metric_table[METRIC_DEVICE].name, attached->device_problem);
}

static bool store_result(Run *run, const Attached *attached, StopReason stop, bool running,
                         GError **error)
{
    g_ptr_array_set_size(run->results, 0);
    Result *result = watched_result(attached->arguments, attached->arguments, attached->pid);
    name_result(result, run);
    g_ptr_array_add(run->results, result);
    const int64_t first = first_row(attached->timeline)->time_ns;
    result->stop_reason = stop;
    result->watched->running = running;
    result->watched->lifetime = (double)(last_row(attached->timeline)->time_ns - first) / 1e9;
    g_autoptr(Samples) samples = curves_of_timeline(attached->timeline, first);
    assess_from_outside(result, samples, result->watched->lifetime);
    blame_assign(result, run);
    note_not_measured(result, attached);
    return curves_write(samples, run, result, error) && store_save(run, error);
}

static int64_t read_device_memory(Attached *attached)
{
    const ProcPath fdinfo = procfs_path(attached->pid, "fdinfo");
    const int64_t bytes = drm_memory_read(fdinfo.text, &attached->device_problem);
    return bytes == NOT_SAMPLED && attached->has_nvml
               ? nvml_memory_read((unsigned)attached->pid, &attached->device_problem)
               : bytes;
}

/* Returns why the watch is over, or STOP_DECIDED while it goes on. */
static StopReason sample(Attached *attached, const WatchOrder *order)
{
    WatchRow row;
    if (!outside_read(attached->pid, &row))
        return STOP_EXITED;
    if (timeline_is_due(attached->timeline, row.time_ns)) {
        outside_read_counts(attached->pid, &row);
        row.value[METRIC_DEVICE] = read_device_memory(attached);
        g_array_append_val(attached->timeline, row);
    }
    const WatchRow *first = first_row(attached->timeline), *last = last_row(attached->timeline);
    const WatchStatus status = {.seconds = (double)(row.time_ns - first->time_ns) / 1e9,
                                .processes = 1,
                                .resident = (double)row.value[METRIC_RSS],
                                .device = fmax((double)last->value[METRIC_DEVICE], 0)};
    order->show_status(&status);
    const Options *options = order->options;
    if (options->max_memory > 0 &&
        status.resident - (double)first->value[METRIC_RSS] > (double)options->max_memory)
        return STOP_MEMORY;
    if (options->time > 0 && status.seconds >= options->time)
        return STOP_TIME;
    return interrupted() ? STOP_INTERRUPTED : STOP_DECIDED;
}

static bool follow(Run *run, Attached *attached, const WatchOrder *order, GError **error)
{
    gint64 next_snapshot = g_get_monotonic_time() + SNAPSHOT_US;
    StopReason stop = STOP_DECIDED;
    bool stored = true;
    while (stored && (stop = sample(attached, order)) == STOP_DECIDED) {
        if (g_get_monotonic_time() >= next_snapshot) {
            stored = store_result(run, attached, STOP_EXITED, true, error);
            next_snapshot = g_get_monotonic_time() + SNAPSHOT_US;
        }
        g_usleep(PAUSE_US);
    }
    order->show_status(NULL);
    return stored && store_result(run, attached, stop, stop != STOP_EXITED, error);
}

Run *watch_process(const WatchOrder *order, int pid, GError **error)
{
    g_autoptr(GArray) timeline = g_array_new(FALSE, FALSE, sizeof(WatchRow));
    g_auto(GStrv) arguments = read_arguments(pid);
    Attached attached = {pid, arguments, timeline, .has_nvml = !nvml_memory_open()};
    interrupt_catch();
    if (sample(&attached, order) == STOP_EXITED) {
        fail(error, STATUS_BAD_INPUT, "there is no running process with the id %d", pid);
        return NULL;
    }
    g_autofree char *dir = store_create(order->output, error);
    g_autoptr(Run) run = dir ? provenance_begin(order->options, dir) : NULL;
    if (!run)
        return NULL;
    g_autoptr(GError) unstored = NULL;
    if (!follow(run, &attached, order, &unstored))
        notice("%s", unstored->message);
    provenance_finish(run, !unstored);
    return g_steal_pointer(&run);
}
