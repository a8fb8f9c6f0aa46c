/* `clleak watch --pid`. */
#include "analysis/blame/blame.h"
#include "analysis/judge.h"
#include "collect/watch/parts.h"
#include "collect/watch/watch.h"
#include "host/drivers.h"
#include "host/process.h"
#include "store/store.h"

#include <math.h>

enum { PAUSE_US = 50 * 1000, SNAPSHOT_US = 2 * G_USEC_PER_SEC };

typedef struct {
    pid_t pid;
    char **arguments;
    GArray *timeline; /* OutsideRow */
    const char *device_problem;
} Attached;

static char **read_arguments(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", (int)pid);
    g_autofree char *text = NULL;
    gsize size = 0;
    g_file_get_contents(path, &text, &size, NULL);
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
    const GArray *timeline = attached->timeline;
    const int64_t first = g_array_index(timeline, OutsideRow, 0).time_ns;
    g_ptr_array_set_size(run->results, 0);
    Result *result = result_new();
    result->kind = RESULT_PROGRAM;
    name_by_arguments(result, attached->arguments, run);
    g_ptr_array_add(run->results, result);
    g_free(result->per);
    result->per = g_strdup(PER_SECOND);
    result->seconds =
        (double)(g_array_index(timeline, OutsideRow, timeline->len - 1).time_ns - first) / 1e9;
    result->stop_reason = stop;
    result->evidence = evidence_new();
    result->evidence->loop_end = 0;
    Watched *watched = result->watched = watched_new();
    watched->command = g_strdupv(attached->arguments);
    watched->process = g_strdupv(attached->arguments);
    watched->pid = (guint64)attached->pid;
    watched->from_outside = true;
    watched->running = running;
    watched->lifetime = result->seconds;
    g_autoptr(Samples) samples = curves_of_timeline(timeline, first);
    judge(result, samples);
    blame_assign(result, run);
    note_not_measured(result, attached);
    return curves_write(samples, run, result, error) && store_save(run, error);
}

/* Returns why the watch is over, or STOP_DECIDED while it goes on. */
static StopReason sample(Attached *attached, const WatchOrder *order)
{
    OutsideRow row;
    if (!outside_read(attached->pid, &row))
        return STOP_EXITED;
    if (outside_row_is_due(attached->timeline, row.time_ns)) {
        outside_read_counts(attached->pid, &row);
        attached->device_problem = outside_read_device(attached->pid, &row);
        g_array_append_val(attached->timeline, row);
    }
    const OutsideRow *first = &g_array_index(attached->timeline, OutsideRow, 0);
    const OutsideRow *last = first + attached->timeline->len - 1;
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
    g_autoptr(GArray) timeline = g_array_new(FALSE, FALSE, sizeof(OutsideRow));
    g_auto(GStrv) arguments = read_arguments(pid);
    Attached attached = {pid, arguments, timeline, NULL};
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
