#include "collect/watch/parts.h"

#include "analysis/blame/blame.h"
#include "analysis/watch/watch.h"
#include "store/store.h"

#include <glib/gstdio.h>
#include <signal.h>

enum {
    PAUSE_US = 20 * 1000,
    /* Running processes are stored this often, and in no more than this fraction of the time. */
    SNAPSHOT_US = 2 * G_USEC_PER_SEC,
    SNAPSHOT_SHARE = 20,
};

struct Gatherer {
    GatherPlan plan;
    GThread *thread;
    GAsyncQueue *wakings;
    guint first_result;
    GHashTable *snapshots; /* by stem: a GPtrArray that borrows the results of a running process */
    GHashTable *parents;   /* the pids of those that have started a process with a result */
    Result *last_ended;
    gint64 next_snapshot;
    bool lost_samples;
    atomic_bool has_seen_calls, winding_up, done;
};

static Result *begin_result(const Gatherer *gatherer, const Process *process, const char *variant)
{
    const GatherPlan *plan = &gatherer->plan;
    Result *result = name_result(process, variant, plan->driver, plan->run);
    result->stop_reason = process->running ? STOP_EXITED : child_stop_reason(plan->child);
    result->watched->command = g_strdupv(plan->order->command);
    result->watched->process = g_strdupv(process->arguments);
    result->watched->pid = (guint64)process->record->pid;
    result->watched->parent = (guint64)process->record->ancestors[0];
    return result;
}

/* Takes both, and adds the result to the run and to `made`. */
static void keep(Gatherer *gatherer, const Process *process, Result *result, Samples *samples,
                 GPtrArray *made)
{
    Run *run = gatherer->plan.run;
    g_autoptr(GError) error = NULL;
    if (!curves_write(samples, run, result, &error)) {
        if (!gatherer->lost_samples)
            notice("%s", error->message);
        gatherer->lost_samples = true;
        g_clear_pointer(&result->samples, g_free);
    }
    samples_free(samples);
    if (!process->running && !result->variant)
        ending_from_record(result, process);
    blame_assign(result, run);
    g_ptr_array_add(run->results, result);
    g_ptr_array_add(made, result);
}

static void keep_if_leak(Gatherer *gatherer, const Process *process, Result *result,
                         Samples *samples, GPtrArray *made)
{
    if (samples && result->growth == GROWTH_LEAK) {
        keep(gatherer, process, result, samples, made);
        return;
    }
    samples_free(samples);
    result_free(result);
}

/* A launcher such as mpirun may list the devices, but it makes no context. */
static bool only_starts_others(const Gatherer *gatherer, const Record *record)
{
    return !record->uses_opencl ||
           (record->changes[OBJECT_CONTEXT][CHANGE_CREATED] == 0 &&
            g_hash_table_contains(gatherer->parents, GINT_TO_POINTER(record->pid)));
}

static void assess(Gatherer *gatherer, const Process *process, GPtrArray *made)
{
    Result *result = begin_result(gatherer, process, NULL);
    if (only_starts_others(gatherer, process->record)) {
        keep_if_leak(gatherer, process, result, assess_parent(result, process), made);
        return;
    }
    keep(gatherer, process, result, assess_calls(result, process, gatherer->plan.order->per), made);
    gatherer->last_ended = process->running ? gatherer->last_ended : result;
    if (result->growth == GROWTH_LEAK)
        return;
    Result *idle = begin_result(gatherer, process, VARIANT_IDLE);
    keep_if_leak(gatherer, process, idle, assess_idle_time(idle, process), made);
}

static void remove_samples(const Run *run, const char *samples)
{
    g_autofree char *path = g_build_filename(run->dir, samples, NULL);
    if (samples)
        g_unlink(path);
}

static void forget_process(Gatherer *gatherer, const char *stem)
{
    g_hash_table_remove(gatherer->snapshots, stem);
    process_remove_files(stem);
    monitor_forget(gatherer->plan.monitor, stem);
}

/* The new results take the old ones' names, and replace their files. */
static void take_process(Gatherer *gatherer, const char *stem)
{
    Run *run = gatherer->plan.run;
    g_autoptr(Process) process = process_read(stem);
    const GPtrArray *earlier = g_hash_table_lookup(gatherer->snapshots, stem);
    g_autoptr(GPtrArray) old_files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; earlier && i < earlier->len; i++) {
        g_ptr_array_add(old_files, g_strdup(((const Result *)earlier->pdata[i])->samples));
        g_ptr_array_remove(run->results, earlier->pdata[i]);
    }
    GPtrArray *made = g_ptr_array_new();
    g_hash_table_insert(gatherer->snapshots, g_strdup(stem), made);
    if (process) {
        process->mine = run->options.mine;
        process->timeline = monitor_copy_timeline(gatherer->plan.monitor, stem);
        assess(gatherer, process, made);
    }
    for (guint i = 0; i < old_files->len; i++)
        if (i >= made->len ||
            g_strcmp0(old_files->pdata[i], ((const Result *)made->pdata[i])->samples) != 0)
            remove_samples(run, old_files->pdata[i]);
    if (!process || !process->running)
        forget_process(gatherer, stem);
}

/* A compiler or a linker that the job runs has a large heap too, and is of no interest. */
static bool is_of_interest(const Gatherer *gatherer, const Record *head)
{
    return head->uses_opencl ||
           g_hash_table_contains(gatherer->parents, GINT_TO_POINTER(head->pid));
}

static void note_parents(Gatherer *gatherer, const GPtrArray *stems, Record *head)
{
    for (guint i = stems->len; i-- > 0;) {
        if (!process_read_head(stems->pdata[i], head) || !is_of_interest(gatherer, head))
            continue;
        gatherer->has_seen_calls = true;
        if (head->launches > 0) /* its driver's survey then runs beside it */
            name_driver(&head->identity, gatherer->plan.driver, gatherer->plan.run);
        for (size_t k = 0; k < G_N_ELEMENTS(head->ancestors); k++)
            g_hash_table_add(gatherer->parents, GINT_TO_POINTER(head->ancestors[k]));
    }
}

/* Takes processes as they end, so that a script which runs thousands does not fill the disk. */
static void gather(Gatherer *gatherer, Record *head, bool with_running)
{
    g_autoptr(GPtrArray) stems = process_list(gatherer->plan.records);
    note_parents(gatherer, stems, head);
    bool changed = false;
    for (guint i = 0; i < stems->len; i++) {
        const char *stem = stems->pdata[i];
        const bool ended = process_has_ended(stem);
        if (!ended && !with_running)
            continue;
        if (process_read_head(stem, head) && is_of_interest(gatherer, head)) {
            take_process(gatherer, stem);
            changed = true;
        } else if (ended) {
            forget_process(gatherer, stem);
        }
    }
    /* A failure that lasts is reported when the finished run is stored. */
    if (changed && !gatherer->winding_up)
        store_save(gatherer->plan.run, NULL);
}

static gpointer run_gatherer(gpointer data)
{
    Gatherer *gatherer = data;
    g_autofree Record *head = g_new0(Record, 1);
    for (bool last = false; !last;) {
        last = gatherer->winding_up;
        const gint64 began = g_get_monotonic_time();
        const bool with_running = last || began >= gatherer->next_snapshot;
        gather(gatherer, head, with_running);
        const gint64 now = g_get_monotonic_time();
        if (with_running)
            gatherer->next_snapshot = now + MAX(SNAPSHOT_US, (now - began) * SNAPSHOT_SHARE);
        if (!gatherer->winding_up)
            g_async_queue_timeout_pop(gatherer->wakings, PAUSE_US);
    }
    gatherer->done = true;
    kill(getpid(), SIGCHLD); /* which ends the wait of child_attend() */
    return NULL;
}

Gatherer *gatherer_start(GatherPlan plan)
{
    Gatherer *gatherer = g_new0(Gatherer, 1);
    gatherer->plan = plan;
    gatherer->first_result = plan.run->results->len;
    gatherer->snapshots =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    gatherer->parents = g_hash_table_new(NULL, NULL);
    gatherer->next_snapshot = g_get_monotonic_time() + SNAPSHOT_US;
    gatherer->wakings = g_async_queue_new();
    gatherer->thread = g_thread_new("gatherer", run_gatherer, gatherer);
    return gatherer;
}

bool gatherer_has_seen_calls(const Gatherer *gatherer)
{
    return gatherer->has_seen_calls;
}

bool gatherer_awaits_process(const Gatherer *gatherer)
{
    g_autoptr(GPtrArray) stems = process_list(gatherer->plan.records);
    g_autofree Record *head = g_malloc0(sizeof *head);
    for (guint i = 0; i < stems->len; i++)
        if (process_read_head(stems->pdata[i], head) && head->uses_opencl &&
            !process_has_ended(stems->pdata[i]))
            return true;
    return false;
}

void gatherer_wind_up(Gatherer *gatherer)
{
    gatherer->winding_up = true;
    g_async_queue_push(gatherer->wakings, gatherer);
}

bool gatherer_is_done(const Gatherer *gatherer)
{
    return gatherer->done;
}

static void complete_results(const Gatherer *gatherer)
{
    Run *run = gatherer->plan.run;
    for (guint i = gatherer->first_result; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        ending_from_command(result, gatherer->plan.child, result == gatherer->last_ended);
        if (result->growth != GROWTH_LEAK) /* it may have turned out to be a crash */
            blame_assign(result, run);
    }
    g_autoptr(GPtrArray) merged = workers_merge(run->results, gatherer->first_result);
    for (guint i = 0; i < merged->len; i++)
        remove_samples(run, ((const Result *)merged->pdata[i])->samples);
}

bool gatherer_finish(Gatherer *gatherer)
{
    gatherer_wind_up(gatherer);
    g_thread_join(gatherer->thread);
    complete_results(gatherer);
    const bool stored = !gatherer->lost_samples;
    g_hash_table_unref(gatherer->snapshots);
    g_hash_table_unref(gatherer->parents);
    g_async_queue_unref(gatherer->wakings);
    g_free(gatherer);
    return stored;
}
