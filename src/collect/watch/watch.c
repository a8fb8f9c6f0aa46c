#include "collect/watch/watch.h"

#include "analysis/blame/blame.h"
#include "collect/watch/assess.h"
#include "collect/watch/child_env.h"
#include "collect/watch/ending.h"
#include "collect/watch/naming.h"
#include "host/provenance.h"
#include "store/store.h"

#include <glib/gstdio.h>

/* One run of the command. */
typedef struct {
    const WatchOrder *order;
    const FoundDriver *driver;
    Run *run;
    guint first_result;
    const char *records; /* their directory */
    Child *child;
} Pass;

static bool add_result(const Pass *pass, const Process *process, GError **error)
{
    g_autoptr(Result) result = name_result(process, pass->driver, pass->run);
    result->watched = watched_new();
    result->watched->command = g_strdupv(pass->order->command);
    result->watched->process = g_strdupv(process->arguments);
    result->watched->pid = (guint64)process->record->pid;
    if (!assess(result, process, pass->order->per, pass->run, error))
        return false;
    ending_from_record(result, process);
    if (!result->failure)
        result->stop_reason = child_stop_reason(pass->child);
    g_ptr_array_add(pass->run->results, g_steal_pointer(&result));
    return true;
}

/* Takes processes as they end, so that a script which runs thousands does not fill the disk. */
static bool collect(const Pass *pass, GError **error)
{
    const guint before = pass->run->results->len;
    for (Process *taken; (taken = process_take_ended(pass->records));) {
        g_autoptr(Process) process = taken;
        if (!add_result(pass, process, error))
            return false;
    }
    return pass->run->results->len == before || store_save(pass->run, error);
}

/* A wrapper may leave the program running behind it, and a program may leave a helper. */
static bool goes_on(const Pass *pass)
{
    return child_is_running(pass->child) ||
           (child_has_processes(pass->child) &&
            (process_any_left(pass->records) || pass->run->results->len == pass->first_result));
}

static bool follow(const Pass *pass, GError **error)
{
    bool stored = true, said = false;
    while (goes_on(pass)) {
        child_attend(pass->child);
        if (stored && !collect(pass, error)) {
            stored = false;
            child_stop(pass->child, STOP_FAILED);
        }
        if (!said && !child_is_running(pass->child) && goes_on(pass) &&
            child_stop_reason(pass->child) == STOP_EXITED) {
            notice("the command has ended; waiting for what it left running (Ctrl-C ends that)");
            said = true;
        }
    }
    return stored && collect(pass, error);
}

static bool conclude(const Pass *pass, const ChildEnv *child_env, GError **error)
{
    const GPtrArray *results = pass->run->results;
    if (results->len == pass->first_result) {
        g_autofree char *why = child_env_explain_silence(child_env);
        g_autofree char *ending = ending_describe(child_status(pass->child));
        return fail(error, STATUS_UNABLE, "nothing to measure: %s. The command %s", why, ending);
    }
    if (child_env_lost_preload(child_env))
        notice("a process called OpenCL without clleak's LD_PRELOAD, and was not measured");
    for (guint i = pass->first_result; i < results->len; i++) {
        ending_from_command(results->pdata[i], pass->child, i + 1 == results->len);
        blame_assign(results->pdata[i], pass->run);
    }
    return store_save(pass->run, error);
}

static bool run_pass(Pass *pass, bool *interrupted, GError **error)
{
    const WatchOrder *order = pass->order;
    g_autoptr(ChildEnv) child_env = child_env_new(pass->driver, order->options, order->per, error);
    if (!child_env)
        return false;
    const ChildOptions options = {order->command, child_env->env, order->options->time,
                                  order->stdout_to_stderr};
    g_autoptr(Child) child = child_start(&options, error);
    if (!child)
        return false;
    pass->child = child;
    pass->records = child_env->sandbox->dir;
    pass->first_result = pass->run->results->len;
    if (!follow(pass, error))
        return false;
    *interrupted = child_stop_reason(child) == STOP_INTERRUPTED;
    return conclude(pass, child_env, error);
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
    bool interrupted = false;
    guint done = 0;
    for (; done < drivers->len && !interrupted; done++) {
        Pass pass = {.order = order, .driver = drivers->pdata[done], .run = run};
        if (run_pass(&pass, &interrupted, error))
            continue;
        if (!existed)
            g_rmdir(dir); /* only while it is empty */
        return NULL;
    }
    provenance_finish(run, done == drivers->len);
    return store_save(run, error) ? g_steal_pointer(&run) : NULL;
}
