#include "collect/watch/child.h"

#include "base/files.h"
#include "base/text.h"
#include "host/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_NS = 25 * 1000 * 1000, GRACE_US = 5 * G_USEC_PER_SEC };

static const int passed_on[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

struct Child {
    GPid pid;
    pid_t parent;
    bool stdout_to_stderr;
    sigset_t handled, ignored, former_mask;
    GHashTable *statuses; /* by pid */
    bool has_processes;
    _Atomic StopReason stop_reason;
    gint64 deadline; /* for next_signal; 0 for none */
    int next_signal;
};

/* One that clleak was told to ignore, as by nohup, is for the command to ignore too. A shell does
 * that to SIGINT for all that it starts in the background, so that one still ends the watch. */
static void take_signals(Child *child)
{
    sigemptyset(&child->handled);
    sigemptyset(&child->ignored);
    sigaddset(&child->handled, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++) {
        struct sigaction present;
        sigaction(passed_on[i], NULL, &present);
        const bool ignored = present.sa_handler == SIG_IGN && passed_on[i] != SIGINT;
        sigaddset(ignored ? &child->ignored : &child->handled, passed_on[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &child->handled, &child->former_mask);
}

static void prepare_command(gpointer data)
{
    const Child *child = data;
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        signal(passed_on[i], sigismember(&child->ignored, passed_on[i]) ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &child->former_mask, NULL);
    if (child->stdout_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != child->parent)
        _exit(EXIT_FAILURE);
}

Child *child_start(const ChildOptions *options, GError **error)
{
    g_autoptr(Child) child = g_new0(Child, 1);
    child->parent = getpid();
    child->stdout_to_stderr = options->stdout_to_stderr;
    child->statuses = g_hash_table_new(NULL, NULL);
    child->stop_reason = STOP_EXITED;
    take_signals(child);
    /* A program that a wrapper leaves behind stays a descendant. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP |
                              G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async(NULL, options->command, options->env, flags, prepare_command, child,
                       &child->pid, &cause)) {
        fail(error, STATUS_BAD_INPUT, "%s", cause->message);
        return NULL;
    }
    child->has_processes = true;
    if (options->seconds > 0)
        child->deadline =
            g_get_monotonic_time() + (gint64)(MIN(options->seconds, G_MAXINT32) * G_USEC_PER_SEC);
    return g_steal_pointer(&child);
}

void child_free(Child *child)
{
    if (!child)
        return;
    while (sigtimedwait(&child->handled, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &child->former_mask, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    g_hash_table_unref(child->statuses);
    g_free(child);
}

/* 0 where the process has gone. */
static pid_t parent_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", (int)pid);
    g_autofree char *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    const size_t state_length = strlen(") S ");
    return name_end && strlen(name_end) > state_length
               ? (pid_t)g_ascii_strtoll(name_end + state_length, NULL, 10)
               : 0;
}

static bool descends_from(pid_t pid, pid_t ancestor)
{
    while (pid > 1 && (pid = parent_of(pid)) != ancestor)
        continue;
    return pid == ancestor;
}

static bool is_own_worker(pid_t pid, pid_t clleak)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/comm", (int)pid);
    g_autofree char *name = NULL;
    return parent_of(pid) == clleak && g_file_get_contents(path, &name, NULL, NULL) &&
           g_str_equal(name, "clleak-worker\n");
}

/* A wrapper script passes nothing on. With `spare_group`, the terminal has seen to clleak's own. */
static void signal_descendants(const Child *child, int number, bool spare_group)
{
    g_autoptr(GPtrArray) names = list_dir("/proc");
    g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    for (guint i = 0; i < names->len; i++) {
        const pid_t pid = (pid_t)g_ascii_strtoll(names->pdata[i], NULL, 10);
        if (pid > 1 && descends_from(pid, child->parent) && !is_own_worker(pid, child->parent) &&
            !(spare_group && getpgid(pid) == getpgrp()))
            g_array_append_val(pids, pid);
    }
    for (guint i = 0; i < pids->len; i++)
        kill(g_array_index(pids, pid_t, i), number);
}

static void send_stop(Child *child, StopReason reason, int number, bool from_terminal)
{
    signal_descendants(child, number, from_terminal);
    if (child->stop_reason != STOP_EXITED)
        return;
    child->stop_reason = reason;
    child->next_signal = number == SIGINT ? SIGTERM : SIGKILL;
    child->deadline = g_get_monotonic_time() + GRACE_US;
}

void child_stop(Child *child, StopReason reason)
{
    send_stop(child, reason, SIGTERM, false);
}

static void meet_deadline(Child *child)
{
    if (child->stop_reason == STOP_EXITED) {
        child_stop(child, STOP_TIME);
        return;
    }
    g_autofree char *name = text_signal(child->next_signal);
    notice("the program has not ended, so it gets %s", name);
    signal_descendants(child, child->next_signal, false);
    child->next_signal = SIGKILL;
    child->deadline = g_get_monotonic_time() + GRACE_US;
}

/* A worker that surveys a driver is another thread's child. */
static void reap(Child *child)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG | __WNOTHREAD)) > 0)
        if (pid != child->pid || child_is_running(child))
            g_hash_table_insert(child->statuses, GINT_TO_POINTER(pid), GINT_TO_POINTER(status));
    child->has_processes = pid == 0;
}

void child_attend(Child *child)
{
    siginfo_t info;
    const int number = sigtimedwait(&child->handled, &info, &(struct timespec){0, PAUSE_NS});
    const bool from_terminal = number > 0 && info.si_code == SI_KERNEL;
    if ((number == SIGINT || number == SIGTERM) && !child->has_processes)
        interrupt_now();
    else if (number == SIGINT || number == SIGTERM)
        send_stop(child, STOP_INTERRUPTED, number, from_terminal);
    else if (number > 0 && number != SIGCHLD && !from_terminal && child_is_running(child))
        kill(child->pid, number);
    reap(child);
    if (child->has_processes && child->deadline && g_get_monotonic_time() >= child->deadline)
        meet_deadline(child);
}

bool child_is_running(const Child *child)
{
    return child_status(child) < 0;
}

bool child_has_processes(const Child *child)
{
    return child->has_processes;
}

StopReason child_stop_reason(const Child *child)
{
    return child->stop_reason;
}

int child_status_of(const Child *child, int64_t pid)
{
    gpointer status;
    return g_hash_table_lookup_extended(child->statuses, GINT_TO_POINTER(pid), NULL, &status)
               ? GPOINTER_TO_INT(status)
               : -1;
}

int child_status(const Child *child)
{
    return child_status_of(child, child->pid);
}
