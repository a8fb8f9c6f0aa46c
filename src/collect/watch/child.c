/* The command is the child of a keeper, a copy of clleak that only waits. What the command leaves
 * behind stays the keeper's descendant, so the keeper can end it all if clleak is killed. */
#include "collect/watch/parts.h"

#include "target/probe/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_NS = 25 * 1000 * 1000, GRACE_US = 5 * G_USEC_PER_SEC };

static const int passed_on[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

typedef struct {
    GPid pid; /* 0 where there is a problem */
    char problem[1024];
} Started;

typedef struct {
    pid_t pid;
    int status;
} Ended;

/* What the command would have inherited without clleak. */
static struct {
    sigset_t ignored;
    GHashTable *descriptors;
} inherited;

/* This has to come before main, which catches signals and fills closed standard streams. */
__attribute__((constructor)) static void note_inherited(void)
{
    struct sigaction present;
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_IGN)
            sigaddset(&inherited.ignored, number);
    inherited.descriptors = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = list_dir("/proc/self/fd");
    for (guint i = 0; i < names->len; i++) {
        const int fd = (int)g_ascii_strtoll(names->pdata[i], NULL, 10);
        if (fcntl(fd, F_GETFD) >= 0) /* the listing's own is closed again */
            g_hash_table_add(inherited.descriptors, GINT_TO_POINTER(fd));
    }
}

/* clleak goes on ignoring what it was told to, as by nohup. A shell does that to SIGINT for all
 * that it starts in the background, so that one still ends the watch. */
static void take_signals(Child *child)
{
    sigemptyset(&child->handled);
    sigaddset(&child->handled, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        if (passed_on[i] == SIGINT || !sigismember(&inherited.ignored, passed_on[i]))
            sigaddset(&child->handled, passed_on[i]);
    sigprocmask(SIG_BLOCK, &child->handled, &child->former_mask);
}

static bool descends_from(pid_t pid, pid_t ancestor)
{
    while (pid > 1 && (pid = (pid_t)procfs_status(pid, "\nPPid:")) != ancestor)
        continue;
    return pid == ancestor;
}

GArray *child_list_processes(const Child *child)
{
    g_autoptr(GPtrArray) names = list_dir("/proc");
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    for (guint i = 0; i < names->len; i++) {
        const pid_t pid = (pid_t)g_ascii_strtoll(names->pdata[i], NULL, 10);
        if (pid > 1 && descends_from(pid, child->keeper))
            g_array_append_val(pids, pid);
    }
    return pids;
}

/* A wrapper script passes nothing on. With `spare_group`, the terminal has seen to clleak's own. */
static void signal_descendants(const Child *child, int number, bool spare_group)
{
    g_autoptr(GArray) pids = child_list_processes(child);
    for (guint i = 0; i < pids->len; i++)
        if (!(spare_group && getpgid(g_array_index(pids, pid_t, i)) == getpgrp()))
            kill(g_array_index(pids, pid_t, i), number);
}

/* GLib has reset some signals by now. */
static void prepare_command(gpointer data)
{
    const Child *child = data;
    for (int number = 1; number < NSIG; number++)
        signal(number, sigismember(&inherited.ignored, number) ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &child->former_mask, NULL);
    if (child->order->stdout_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != child->keeper)
        _exit(EXIT_FAILURE);
}

static Started start_command(Child *child, const Sandbox *sandbox)
{
    g_autoptr(GPtrArray) names = list_dir("/proc/self/fd");
    for (guint i = 0; i < names->len; i++) {
        const int fd = (int)g_ascii_strtoll(names->pdata[i], NULL, 10);
        if (!g_hash_table_contains(inherited.descriptors, GINT_TO_POINTER(fd)))
            fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP |
                              G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    Started started = {0};
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async(NULL, child->order->command, sandbox->env, flags, prepare_command, child,
                       &started.pid, &cause))
        g_strlcpy(started.problem, cause->message, sizeof started.problem);
    return started;
}

/* The keeper has a name and a session of its own, so that it is not killed along with clleak. */
static _Noreturn void run_keeper(Child *child, const Sandbox *sandbox, int reports)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    close(child->reports);
    child->keeper = getpid();
    prctl(PR_SET_NAME, "command-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    const Started started = start_command(child, sandbox);
    setsid();
    bool abandoned = write(reports, &started, sizeof started) < 0;
    for (Ended ended; (ended.pid = waitpid(-1, &ended.status, WNOHANG)) >= 0;) {
        abandoned = abandoned || getppid() != child->clleak;
        if (ended.pid > 0) {
            abandoned = write(reports, &ended, sizeof ended) < 0;
            continue;
        }
        if (abandoned)
            signal_descendants(child, SIGKILL, false);
        sigtimedwait(&all, NULL, abandoned ? &(struct timespec){0, PAUSE_NS} : NULL);
    }
    if (abandoned)
        remove_tree(sandbox->dir);
    _exit(EXIT_SUCCESS);
}

Child *child_start(const WatchOrder *order, const Sandbox *sandbox, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail(error, STATUS_UNABLE, "cannot start the command: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(Child) child = g_new(Child, 1);
    *child = (Child){.status = -1,
                     .statuses = g_hash_table_new(NULL, NULL),
                     .has_processes = true,
                     .stop_reason = STOP_EXITED,
                     .clleak = getpid(),
                     .reports = ends[0],
                     .order = order};
    take_signals(child);
    child->keeper = fork();
    if (child->keeper == 0)
        run_keeper(child, sandbox, ends[1]);
    Started started = {0, "cannot start a process"};
    close(ends[1]);
    const bool answered = read(child->reports, &started, sizeof started) == sizeof started;
    if (!started.pid) {
        fail(error, answered ? STATUS_BAD_INPUT : STATUS_UNABLE, "%s", started.problem);
        return NULL;
    }
    fcntl(child->reports, F_SETFL, O_NONBLOCK);
    child->pid = started.pid;
    if (order->options->time > 0)
        child->deadline = g_get_monotonic_time() +
                          (gint64)(MIN(order->options->time, G_MAXINT32) * G_USEC_PER_SEC);
    return g_steal_pointer(&child);
}

/* A helper that the command has left running goes on, as it would unwatched. */
void child_free(Child *child)
{
    if (child->keeper > 0 && kill(child->keeper, SIGKILL) == 0)
        waitpid(child->keeper, NULL, 0);
    close(child->reports);
    while (sigtimedwait(&child->handled, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &child->former_mask, NULL);
    g_hash_table_unref(child->statuses);
    g_free(child);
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

/* The keeper ends after its last child. If it is killed before, so is the command. */
static void read_reports(Child *child)
{
    Ended ended;
    ssize_t size;
    while ((size = read(child->reports, &ended, sizeof ended)) == sizeof ended) {
        if (ended.pid != child->pid)
            g_hash_table_insert(child->statuses, GINT_TO_POINTER(ended.pid),
                                GINT_TO_POINTER(ended.status));
        else if (child->status < 0)
            child->status = ended.status;
    }
    child->has_processes = size != 0;
    if (!child->has_processes && child->status < 0)
        child->status = W_EXITCODE(0, SIGKILL);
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
    else if (number > 0 && number != SIGCHLD && !from_terminal && child->status < 0)
        kill(child->pid, number);
    read_reports(child);
    if (child->has_processes && child->deadline && g_get_monotonic_time() >= child->deadline)
        meet_deadline(child);
}
