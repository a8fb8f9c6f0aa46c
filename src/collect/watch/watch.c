#include "collect/watch/watch.h"

#include "collect/watch/parts.h"
#include "host/drivers.h"
#include "host/process.h"
#include "store/store.h"
#include "util/util.h"

#include <glib/gstdio.h>

/* The command's processes are searched this often, and in no more than this fraction of the time.
 */
enum { SEARCH_US = 50 * 1000, SEARCH_SHARE = 50 };

/* One run of the command. */
typedef struct {
    const WatchOrder *order;
    Child *child;
    Monitor *monitor;
    Gatherer *gatherer;
    gint64 began, next_search;
    GHashTable *unreached; /* the name of each process that has OpenCL but no preload, by pid */
} Pass;

static char *read_proc(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", (int)pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* The preload cannot follow a program that is started without the C library, as Go does it. The
 * stack comes after the libraries, so maps without it were cut short by the process's end. */
static void search_unreached(Pass *pass)
{
    const gint64 began = g_get_monotonic_time();
    if (began < pass->next_search)
        return;
    g_autoptr(GArray) pids = child_list_processes(pass->child);
    for (guint i = 0; i < pids->len; i++) {
        const pid_t pid = g_array_index(pids, pid_t, i);
        g_autofree char *name = read_proc(pid, "comm"), *maps = read_proc(pid, "maps");
        if (name && maps && strstr(maps, "/libOpenCL") && strstr(maps, "[stack]") &&
            !strstr(maps, strrchr(PRELOAD_LIBRARY, '/')))
            g_hash_table_insert(pass->unreached, GINT_TO_POINTER(pid), g_strdup(g_strchomp(name)));
    }
    pass->next_search = began + MAX(SEARCH_US, (g_get_monotonic_time() - began) * SEARCH_SHARE);
}

/* A wrapper may leave the program running behind it, and a program may leave a helper. */
static bool goes_on(const Pass *pass)
{
    return child_is_running(pass->child) ||
           (child_has_processes(pass->child) &&
            (!gatherer_has_seen_calls(pass->gatherer) || gatherer_awaits_process(pass->gatherer)));
}

static void attend(const Pass *pass, bool analysing)
{
    child_attend(pass->child);
    WatchStatus status = monitor_sample(pass->monitor);
    status.seconds = (double)(g_get_monotonic_time() - pass->began) / G_USEC_PER_SEC;
    status.analysing = analysing;
    pass->order->show_status(&status);
    if (analysing || child_stop_reason(pass->child) != STOP_EXITED)
        return;
    const guint64 limit = pass->order->options->max_memory;
    if (limit > 0 && status.most_growth > (double)limit)
        child_stop(pass->child, STOP_MEMORY);
}

static void follow(Pass *pass)
{
    for (bool said = false; goes_on(pass);) {
        attend(pass, false);
        search_unreached(pass);
        if (!said && !child_is_running(pass->child) && goes_on(pass) &&
            child_stop_reason(pass->child) == STOP_EXITED) {
            notice("the command has ended; waiting for what it left running (Ctrl-C ends that)");
            said = true;
        }
    }
    gatherer_wind_up(pass->gatherer);
    while (!gatherer_is_done(pass->gatherer))
        attend(pass, true);
    pass->order->show_status(NULL);
}

static char *why_unrecorded(int error)
{
    if (error == 0)
        return g_strdup("it has loaded OpenCL, but was started without clleak's LD_PRELOAD, so it "
                        "was not measured");
    return g_strconcat(
        "it calls OpenCL, but could not write its record in TMPDIR: ", g_strerror(error), NULL);
}

/* It becomes a result whose verdict is an error. Takes `name`. */
static void add_unrecorded(Run *run, const WatchOrder *order, pid_t pid, char *name, int error)
{
    Result *result = result_new();
    result->kind = RESULT_PROGRAM;
    result->verdict = VERDICT_ERROR;
    result->blame = BLAME_UNKNOWN;
    result->stop_reason = STOP_FAILED;
    result->failure = failure_new();
    result->failure->cause = why_unrecorded(error);
    Watched *watched = result->watched = watched_new();
    watched->problem = g_strdup(result->failure->cause);
    watched->command = g_strdupv(order->command);
    watched->pid = (guint64)pid;
    watched->process = g_new0(char *, 2);
    watched->process[0] = name;
    name_by_arguments(result, watched->process, run);
    g_clear_pointer(&result->samples, g_free);
    g_ptr_array_add(run->results, result);
}

static void add_all_unrecorded(const Pass *pass, const char *records, Run *run)
{
    g_autofree char *path = g_build_filename(records, UNRECORDED_FILE, NULL);
    size_t size = 0;
    g_autofree Unrecorded *list = (Unrecorded *)read_file(path, sizeof *list, &size, NULL);
    for (size_t i = 0; list && size == sizeof *list && i < MIN(list->count, MOST_UNRECORDED); i++) {
        add_unrecorded(run, pass->order, list->first[i].pid,
                       g_strndup(list->first[i].name, sizeof list->first[i].name),
                       list->first[i].error);
        g_hash_table_remove(pass->unreached, GINT_TO_POINTER(list->first[i].pid));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, pass->unreached);
    for (gpointer pid, name; g_hash_table_iter_next(&each, &pid, &name);)
        add_unrecorded(run, pass->order, GPOINTER_TO_INT(pid), g_strdup(name), 0);
}

static bool conclude(const Pass *pass, const ChildEnv *child_env, Run *run, guint first,
                     GError **error)
{
    const bool any = run->results->len > first;
    add_all_unrecorded(pass, child_env->records, run);
    if (any)
        return true;
    const Result *unrecorded = run->results->len > first ? run->results->pdata[first] : NULL;
    g_autofree char *why =
        unrecorded ? g_strjoin(": ", unrecorded->scenario, unrecorded->failure->cause, NULL)
                   : g_strdup(child_env_explain_silence(child_env));
    g_autofree char *ending = ending_describe(child_status(pass->child));
    return fail(error, STATUS_UNABLE, "nothing to measure: %s. The command %s", why, ending);
}

typedef struct {
    bool stopped; /* by a signal */
    bool lost;    /* samples could not be stored */
} Trouble;

static bool run_pass(const WatchOrder *order, const FoundDriver *driver, Run *run, Trouble *trouble,
                     GError **error)
{
    g_autoptr(ChildEnv) child_env = child_env_new(driver, order->options, order->per, error);
    if (!child_env)
        return false;
    const ChildOptions options = {order->command, child_env->env, order->options->time,
                                  order->stdout_to_stderr, child_env->sandbox->dir};
    g_autoptr(Child) child = child_start(&options, error);
    if (!child)
        return false;
    const guint first = run->results->len;
    g_autoptr(Monitor) monitor = monitor_new(child_env->records);
    g_autoptr(GHashTable) unreached = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const GatherPlan plan = {order, driver, run, child_env->records, monitor, child};
    Pass pass = {order, child, monitor, gatherer_start(plan), g_get_monotonic_time(), 0, unreached};
    follow(&pass);
    trouble->stopped = child_stop_reason(child) == STOP_INTERRUPTED || interrupted();
    trouble->lost = !gatherer_finish(pass.gatherer) || trouble->lost;
    return conclude(&pass, child_env, run, first, error);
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
    Trouble trouble = {0};
    guint done = 0;
    for (; done < drivers->len && !trouble.stopped; done++) {
        if (run_pass(order, drivers->pdata[done], run, &trouble, error))
            continue;
        if (!existed)
            g_rmdir(dir); /* only while it is empty */
        return NULL;
    }
    if (done < drivers->len)
        notice("interrupted before every driver had its turn");
    provenance_finish(run, done == drivers->len && !trouble.lost);
    return g_steal_pointer(&run);
}
