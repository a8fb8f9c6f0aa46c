#include "collect/watch/watch.h"

#include "base/files.h"
#include "collect/watch/child_env.h"
#include "collect/watch/ending.h"
#include "collect/watch/gatherer.h"
#include "collect/watch/naming.h"
#include "host/interrupt.h"
#include "host/provenance.h"
#include "store/store.h"

#include <glib/gstdio.h>

/* One run of the command. */
typedef struct {
    const WatchOrder *order;
    Child *child;
    Monitor *monitor;
    Gatherer *gatherer;
    gint64 began;
} Pass;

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
    else if (gatherer_is_done(pass->gatherer))
        child_stop(pass->child, STOP_FAILED);
}

static void follow(const Pass *pass)
{
    for (bool said = false; goes_on(pass);) {
        attend(pass, false);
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
        return g_strdup("it calls OpenCL, but clleak's preload did not reach it: a wrapper must "
                        "add to LD_PRELOAD, not replace it");
    return g_strconcat(
        "it calls OpenCL, but could not write its record in TMPDIR: ", g_strerror(error), NULL);
}

/* Each is a result whose verdict is an error. */
static void add_unrecorded(Run *run, const WatchOrder *order, const char *records)
{
    g_autofree char *path = g_build_filename(records, UNRECORDED_FILE, NULL);
    size_t size = 0;
    g_autofree Unrecorded *list = (Unrecorded *)read_file(path, sizeof *list, &size, NULL);
    for (size_t i = 0; list && size == sizeof *list && i < MIN(list->count, MOST_UNRECORDED); i++) {
        Result *result = result_new();
        result->kind = RESULT_PROGRAM;
        result->verdict = VERDICT_ERROR;
        result->blame = BLAME_UNKNOWN;
        result->stop_reason = STOP_FAILED;
        result->failure = failure_new();
        result->failure->cause = why_unrecorded(list->first[i].error);
        Watched *watched = result->watched = watched_new();
        watched->problem = g_strdup(result->failure->cause);
        watched->command = g_strdupv(order->command);
        watched->pid = (guint64)list->first[i].pid;
        watched->process = g_new0(char *, 2);
        watched->process[0] = g_strndup(list->first[i].name, sizeof list->first[i].name);
        name_by_arguments(result, watched->process, run);
        g_clear_pointer(&result->samples, g_free);
        g_ptr_array_add(run->results, result);
    }
}

static bool conclude(const Pass *pass, const ChildEnv *child_env, Run *run, guint first,
                     GError **error)
{
    const bool any = run->results->len > first;
    add_unrecorded(run, pass->order, child_env->records);
    if (any)
        return store_save(run, error);
    const Result *unrecorded = run->results->len > first ? run->results->pdata[first] : NULL;
    g_autofree char *ending = ending_describe(child_status(pass->child));
    return fail(error, STATUS_UNABLE, "nothing to measure: %s. The command %s",
                unrecorded ? unrecorded->failure->cause : child_env_explain_silence(child_env),
                ending);
}

static bool run_pass(const WatchOrder *order, const FoundDriver *driver, Run *run, bool *stopped,
                     GError **error)
{
    g_autoptr(ChildEnv) child_env = child_env_new(driver, order->options, order->per, error);
    if (!child_env)
        return false;
    const ChildOptions options = {order->command, child_env->env, order->options->time,
                                  order->stdout_to_stderr};
    g_autoptr(Child) child = child_start(&options, error);
    if (!child)
        return false;
    const guint first = run->results->len;
    g_autoptr(Monitor) monitor = monitor_new(child_env->records);
    const GatherPlan plan = {order, driver, run, child_env->records, monitor, child};
    const Pass pass = {order, child, monitor, gatherer_start(plan), g_get_monotonic_time()};
    follow(&pass);
    *stopped = child_stop_reason(child) == STOP_INTERRUPTED || interrupted();
    return gatherer_finish(pass.gatherer, error) && conclude(&pass, child_env, run, first, error);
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
    bool stopped = false;
    guint done = 0;
    for (; done < drivers->len && !stopped; done++) {
        if (run_pass(order, drivers->pdata[done], run, &stopped, error))
            continue;
        if (!existed)
            g_rmdir(dir); /* only while it is empty */
        return NULL;
    }
    provenance_finish(run, done == drivers->len);
    return store_save(run, error) ? g_steal_pointer(&run) : NULL;
}
