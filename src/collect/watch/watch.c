/* Starts the command, follows it by the clock until it has ended, and concludes. */
#include "collect/watch/parts.h"

#include "store/store.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

enum {
    /* The command's processes are searched this often, and in at most this fraction of the time. */
    SEARCH_US = 50 * 1000,
    SEARCH_SHARE = 50,
    /* Listing a large program's mappings holds it up for a millisecond. */
    COUNTS_EVERY = 4,
};

static void add_to_status(WatchStatus *status, const Record *head, const WatchRow *row,
                          const WatchRow *first)
{
    const double device = head->device == NOT_SAMPLED ? 0 : (double)head->device;
    const double grown = (double)(row->value[METRIC_RSS] - first->value[METRIC_RSS]);
    status->most_growth = MAX(status->most_growth, MAX(grown, device));
    status->processes++;
    status->launches += head->launches;
    status->resident += (double)row->value[METRIC_RSS];
    status->device += device;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        status->held[type] += (double)record_references(head, (ObjectType)type);
}

static void sample_process(Watch *watch, const char *stem, const Record *head, WatchStatus *status)
{
    WatchRow row;
    if (!outside_read((pid_t)head->pid, &row))
        return;
    row.value[METRIC_RSS] -= head->heap.tables;
    GArray *timeline = g_hash_table_lookup(watch->timelines, stem);
    if (!timeline) {
        timeline = g_array_new(FALSE, FALSE, sizeof(WatchRow));
        g_hash_table_insert(watch->timelines, g_strdup(stem), timeline);
    }
    if (timeline_is_due(timeline, row.time_ns)) {
        if (timeline->len % COUNTS_EVERY == 0)
            outside_read_counts((pid_t)head->pid, &row);
        row_set_heap(&row, head->heap);
        g_array_append_val(timeline, row);
    }
    add_to_status(status, head, &row, first_row(timeline));
}

/* Adds to the timeline of each running process. Returns whether any of them calls OpenCL. */
static bool sample_processes(Watch *watch, Record *head, WatchStatus *status)
{
    g_autoptr(GPtrArray) stems = process_list(watch->records);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    bool any_calls = false;
    for (guint i = 0; i < stems->len; i++) {
        if (!process_read_head(stems->pdata[i], head) || process_has_ended(stems->pdata[i]))
            continue;
        any_calls |= head->uses_opencl;
        sample_process(watch, stems->pdata[i], head, status);
    }
    return any_calls;
}

/* Waits a moment, samples, and returns whether the watch goes on. A wrapper may leave the program
 * running behind it, which is waited for, and a program may leave a helper, which is not. */
static bool attend(Watch *watch, Record *head, gint64 began, bool analysing)
{
    Child *child = watch->child;
    child_attend(child);
    const bool has_seen_calls = watch->has_seen_calls;
    WatchStatus status = {.seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC,
                          .analysing = analysing};
    const bool any_calls = sample_processes(watch, head, &status);
    watch->order->show_status(&status);
    const double limit = (double)watch->order->options->max_memory;
    if (!analysing && child->stop_reason == STOP_EXITED && limit > 0 && status.most_growth > limit)
        child_stop(child, STOP_MEMORY);
    return child->status < 0 || (child->has_processes && (!has_seen_calls || any_calls));
}

/* The preload cannot follow a program that is started without the C library, as Go does it. This
 * notes the name of each such process by its pid. The stack comes after the libraries, so maps
 * without it were cut short by the process's end. */
static void search_unreached(const Child *child, GHashTable *unreached)
{
    g_autoptr(GArray) pids = child_list_processes(child);
    for (guint i = 0; i < pids->len; i++) {
        const int pid = g_array_index(pids, pid_t, i);
        g_autofree char *name = read_system_file("/proc/%d/comm", pid);
        g_autofree char *maps = read_system_file("/proc/%d/maps", pid);
        if (name && maps && strstr(maps, "/libOpenCL") && strstr(maps, "[stack]") &&
            !strstr(maps, strrchr(PRELOAD_LIBRARY, '/')))
            g_hash_table_insert(unreached, GINT_TO_POINTER(pid), g_strdup(g_strchomp(name)));
    }
}

static void follow(Watch *watch, GHashTable *unreached)
{
    GThread *gatherer = g_thread_new("gatherer", gather_until_end, watch);
    g_autofree Record *head = g_new0(Record, 1);
    const gint64 began = g_get_monotonic_time();
    gint64 next_search = began;
    for (bool said = false; attend(watch, head, began, false);) {
        const gint64 now = g_get_monotonic_time();
        if (now >= next_search) {
            search_unreached(watch->child, unreached);
            next_search = now + MAX(SEARCH_US, (g_get_monotonic_time() - now) * SEARCH_SHARE);
        }
        if (!said && watch->child->status >= 0 && watch->child->stop_reason == STOP_EXITED) {
            notice("the command has ended; waiting for what it left running (Ctrl-C ends that)");
            said = true;
        }
    }
    g_async_queue_push(watch->ending, watch);
    while (!watch->has_gathered)
        attend(watch, head, began, true);
    g_thread_join(gatherer);
    watch->order->show_status(NULL);
}

/* The process gets a result whose verdict is an error. */
static void add_unrecorded(const Watch *watch, pid_t pid, char *name, int error)
{
    Result *result = watched_result(watch->order->command, (char *[]){name, NULL}, pid);
    result->verdict = VERDICT_ERROR;
    result->blame = BLAME_UNKNOWN;
    result->stop_reason = STOP_FAILED;
    result->watched->problem =
        error ? g_strconcat("it calls OpenCL, but could not write its record in TMPDIR: ",
                            g_strerror(error), NULL)
              : g_strdup("it has loaded OpenCL, but was started without clleak's LD_PRELOAD, so it "
                         "was not measured");
    result->failure = failure_new();
    result->failure->cause = g_strdup(result->watched->problem);
    name_result(result, watch->run);
    g_clear_pointer(&result->samples, g_free);
    g_ptr_array_add(watch->run->results, result);
}

static void add_all_unrecorded(const Watch *watch, GHashTable *unreached)
{
    g_autofree char *path = g_build_filename(watch->records, UNRECORDED_FILE, NULL);
    size_t size = 0;
    g_autofree Unrecorded *list = (Unrecorded *)read_file(path, sizeof *list, &size, NULL);
    for (size_t i = 0; list && size == sizeof *list && i < MIN(list->count, MOST_UNRECORDED); i++) {
        g_autofree char *name = g_strndup(list->first[i].name, sizeof list->first[i].name);
        add_unrecorded(watch, list->first[i].pid, name, list->first[i].error);
        g_hash_table_remove(unreached, GINT_TO_POINTER(list->first[i].pid));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, unreached);
    for (gpointer pid, name; g_hash_table_iter_next(&each, &pid, &name);)
        add_unrecorded(watch, GPOINTER_TO_INT(pid), name, 0);
}

/* `unrecorded` is the result of the first process that could leave no record, or NULL. */
static bool fail_for_silence(const Watch *watch, const Result *unrecorded, GError **error)
{
    g_autofree char *idle_loader = g_build_filename(watch->records, IDLE_LOADER_FILE, NULL);
    g_autofree char *why =
        unrecorded ? g_strjoin(": ", unrecorded->scenario, unrecorded->failure->cause, NULL)
        : g_file_test(idle_loader, G_FILE_TEST_EXISTS)
            ? g_strdup("the program loaded an OpenCL loader but made no OpenCL call, or found no "
                       "driver, so no kernel ran")
            : g_strdup("the program never called OpenCL, so no kernel ran");
    const int status = watch->child->status;
    g_autofree char *ending = WIFEXITED(status) ? g_strdup_printf("%d", WEXITSTATUS(status))
                                                : text_signal(WTERMSIG(status));
    return fail(error, STATUS_UNABLE, "nothing to measure: %s. The command %s %s", why,
                WIFEXITED(status) ? "exited with status" : "was ended by", ending);
}

/* The watch has its order, its driver and its run. */
static bool run_command(Watch *watch, GError **error)
{
    g_autoptr(Sandbox) sandbox = environment_prepare(watch->order, watch->driver, error);
    g_autoptr(Child) child = watch->child =
        sandbox ? child_start(watch->order, sandbox, error) : NULL;
    if (!child)
        return false;
    watch->records = g_environ_getenv(sandbox->env, WATCH_DIR_VARIABLE);
    G_GNUC_UNUSED g_autoptr(GHashTable) timelines = watch->timelines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    G_GNUC_UNUSED g_autoptr(GAsyncQueue) ending = watch->ending = g_async_queue_new();
    g_autoptr(GHashTable) unreached = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const GPtrArray *results = watch->run->results;
    const guint first = results->len;
    g_mutex_init(&watch->lock);
    follow(watch, unreached);
    g_mutex_clear(&watch->lock);
    watch->was_interrupted = child->stop_reason == STOP_INTERRUPTED || interrupted();
    gather_endings(watch, first);
    const bool any = results->len > first;
    add_all_unrecorded(watch, unreached);
    return any ||
           fail_for_silence(watch, results->len > first ? results->pdata[first] : NULL, error);
}

/* The program picks among a driver's devices, so all stay listed unless --device was given. */
static GPtrArray *choose_drivers(const Options *options, GError **error)
{
    if (!options->drivers && !options->devices) {
        GPtrArray *only_null = g_ptr_array_new();
        g_ptr_array_add(only_null, NULL);
        return only_null;
    }
    Options wanted = *options;
    char all[] = "all";
    char *every_device[] = {all, NULL};
    wanted.devices = options->devices ? options->devices : every_device;
    return drivers_choose(&wanted, error);
}

Run *watch(const WatchOrder *order, GError **error)
{
    g_autoptr(GPtrArray) drivers = choose_drivers(order->options, error);
    const bool existed = order->output && g_file_test(order->output, G_FILE_TEST_EXISTS);
    g_autofree char *dir = drivers ? store_create(order->output, error) : NULL;
    if (!dir)
        return NULL;
    g_autoptr(Run) run = provenance_begin(order->options, dir);
    bool is_interrupted = false, lost_samples = false;
    guint done = 0;
    for (; done < drivers->len && !is_interrupted; done++) {
        Watch turn = {.order = order, .driver = drivers->pdata[done], .run = run};
        const bool measured = run_command(&turn, error);
        is_interrupted = turn.was_interrupted;
        lost_samples |= turn.lost_samples;
        if (measured)
            continue;
        if (!existed)
            g_rmdir(dir); /* only while it is empty */
        return NULL;
    }
    if (done < drivers->len)
        notice("interrupted before every driver had its turn");
    provenance_finish(run, done == drivers->len && !lost_samples);
    return g_steal_pointer(&run);
}
