#include "collect/watch/parts.h"

#include "analysis/blame/blame.h"
#include "analysis/watch/watch.h"
#include "store/store.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum {
    PAUSE_US = 20 * 1000,
    /* Running processes are stored this often, and in no more than this fraction of the time. */
    SNAPSHOT_US = 2 * G_USEC_PER_SEC,
    SNAPSHOT_SHARE = 20,
};

static Result *begin_result(const Watch *watch, const Process *process, const char *variant)
{
    const Record *record = process->record;
    Result *result = watched_result(watch->order->command, process->arguments, (pid_t)record->pid);
    result->variant = g_strdup(variant);
    result->stop_reason = process->running ? STOP_EXITED : watch->child->stop_reason;
    result->watched->parent = (guint64)record->ancestors[0];
    result->watched->rank = *record->rank ? text_file_name(record->rank) : NULL;
    if (record->uses_opencl)
        name_device(result, &record->identity, watch->driver, watch->run);
    name_result(result, watch->run);
    return result;
}

/* Takes the result, and adds it to the run. */
static void keep(Watch *watch, const Process *process, Result *result, const Samples *samples)
{
    g_autoptr(GError) error = NULL;
    if (!curves_write(samples, watch->run, result, &error)) {
        if (!watch->lost_samples)
            notice("%s", error->message);
        watch->lost_samples = true;
        g_clear_pointer(&result->samples, g_free);
    }
    if (!process->running && !result->variant)
        ending_from_record(result, process);
    blame_assign(result, watch->run);
    g_ptr_array_add(watch->run->results, result);
}

/* A launcher such as mpirun may list the devices, but it makes no context. */
static bool only_starts_others(const Watch *watch, const Record *record)
{
    return !record->uses_opencl ||
           (record->changes[OBJECT_CONTEXT][CHANGE_CREATED] == 0 &&
            g_hash_table_contains(watch->parents, GINT_TO_POINTER(record->pid)));
}

/* What a process does apart from OpenCL gets a result only where it leaks. */
static void assess(Watch *watch, const Process *process)
{
    const bool is_parent = only_starts_others(watch, process->record);
    if (!is_parent) {
        Result *result = begin_result(watch, process, NULL);
        g_autoptr(Samples) samples = assess_calls(result, process, watch->order->per);
        keep(watch, process, result, samples);
        watch->last_ended = process->running ? watch->last_ended : result;
        if (result->growth == GROWTH_LEAK)
            return;
    }
    g_autoptr(Result) other = begin_result(watch, process, is_parent ? NULL : VARIANT_IDLE);
    g_autoptr(Samples) samples =
        is_parent ? assess_parent(other, process) : assess_idle_time(other, process);
    if (other->growth == GROWTH_LEAK)
        keep(watch, process, g_steal_pointer(&other), samples);
}

/* A file stays where a newer result has taken its name. */
static void remove_samples(const Run *run, const GPtrArray *dropped)
{
    for (guint i = 0; i < dropped->len; i++) {
        const char *samples = ((const Result *)dropped->pdata[i])->samples;
        g_autofree char *path = g_build_filename(run->dir, samples, NULL);
        if (samples && !FIND_BY(run->results, Result, samples, samples))
            g_unlink(path);
    }
}

static void forget_process(Watch *watch, const char *stem)
{
    g_hash_table_remove(watch->snapshots, stem);
    process_remove_files(stem);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    g_hash_table_remove(watch->timelines, stem);
}

static GArray *copy_timeline(Watch *watch, const char *stem)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    GArray *timeline = g_hash_table_lookup(watch->timelines, stem);
    return timeline ? g_array_copy(timeline) : g_array_new(FALSE, FALSE, sizeof(WatchRow));
}

/* The new results take the old ones' names, and replace their files. */
static void take_process(Watch *watch, const char *stem)
{
    GPtrArray *results = watch->run->results;
    const GPtrArray *earlier = g_hash_table_lookup(watch->snapshots, stem);
    g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    for (guint i = 0, index; earlier && i < earlier->len; i++)
        if (g_ptr_array_find(results, earlier->pdata[i], &index))
            g_ptr_array_add(dropped, g_ptr_array_steal_index(results, index));
    const guint first = results->len;
    g_autoptr(Process) process = process_read(stem);
    if (process) {
        process->mine = watch->run->options.mine;
        process->timeline = copy_timeline(watch, stem);
        assess(watch, process);
    }
    remove_samples(watch->run, dropped);
    GPtrArray *made = g_ptr_array_new();
    for (guint i = first; i < results->len; i++)
        g_ptr_array_add(made, results->pdata[i]);
    g_hash_table_insert(watch->snapshots, g_strdup(stem), made);
    if (!process || !process->running)
        forget_process(watch, stem);
}

/* A compiler or a linker that the job runs has a large heap too, and is of no interest. */
static bool is_of_interest(const Watch *watch, const Record *head)
{
    return head->uses_opencl || g_hash_table_contains(watch->parents, GINT_TO_POINTER(head->pid));
}

static void note_parents(Watch *watch, const GPtrArray *stems, Record *head)
{
    for (guint i = stems->len; i-- > 0;) {
        if (!process_read_head(stems->pdata[i], head) || !is_of_interest(watch, head))
            continue;
        watch->has_seen_calls = true;
        if (head->launches > 0) /* its driver's survey then runs beside it */
            name_driver(&head->identity, watch->driver, watch->run);
        for (size_t k = 0; k < G_N_ELEMENTS(head->ancestors); k++)
            g_hash_table_add(watch->parents, GINT_TO_POINTER(head->ancestors[k]));
    }
}

/* Takes processes as they end, so that a script which runs thousands does not fill the disk.
 * Returns whether it has taken any. */
static bool gather(Watch *watch, Record *head, bool with_running)
{
    g_autoptr(GPtrArray) stems = process_list(watch->records);
    note_parents(watch, stems, head);
    bool changed = false;
    for (guint i = 0; i < stems->len; i++) {
        const char *stem = stems->pdata[i];
        const bool ended = process_has_ended(stem);
        if (!ended && !with_running)
            continue;
        if (process_read_head(stem, head) && is_of_interest(watch, head)) {
            take_process(watch, stem);
            changed = true;
        } else if (ended) {
            forget_process(watch, stem);
        }
    }
    return changed;
}

gpointer gather_until_end(gpointer data)
{
    Watch *watch = data;
    watch->parents = g_hash_table_new(NULL, NULL);
    watch->snapshots =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autofree Record *head = g_new0(Record, 1);
    gint64 next_snapshot = g_get_monotonic_time() + SNAPSHOT_US;
    while (!g_async_queue_timeout_pop(watch->ending, PAUSE_US)) {
        const gint64 began = g_get_monotonic_time();
        /* A failure that lasts is reported when the finished run is stored. */
        if (gather(watch, head, began >= next_snapshot) && g_async_queue_length(watch->ending) == 0)
            store_save(watch->run, NULL);
        const gint64 now = g_get_monotonic_time();
        if (began >= next_snapshot)
            next_snapshot = now + MAX(SNAPSHOT_US, (now - began) * SNAPSHOT_SHARE);
    }
    gather(watch, head, true);
    g_hash_table_unref(watch->snapshots);
    g_hash_table_unref(watch->parents);
    watch->has_gathered = true;
    kill(getpid(), SIGCHLD); /* which ends the wait of child_attend() */
    return NULL;
}

void gather_endings(const Watch *watch, guint first)
{
    Run *run = watch->run;
    for (guint i = first; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        ending_from_command(result, watch->child, result == watch->last_ended);
        if (result->growth != GROWTH_LEAK) /* it may have turned out to be a crash */
            blame_assign(result, run);
    }
    g_autoptr(GPtrArray) merged = workers_merge(run->results, first);
    remove_samples(run, merged);
}
