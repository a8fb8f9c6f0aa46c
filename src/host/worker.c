/* A worker's process and its pipes. */
#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 100,
    BATCH_US = 3000,
    PIPE_SIZE = 1 << 20,
    KILL_WAIT_MS = 3000,
    MOST_THREADS_ASKED = 32,
    LARGEST_LOG = 32 << 20,
};

/* For each device, the pid of the latest worker that could not be killed. */
static GData *left_behind;

static GQuark device_of(const Job *job)
{
    g_autofree char *name = g_strdup_printf("%u %s", job->device, job->library);
    return g_quark_from_string(name);
}

bool worker_is_stuck(const Job *job)
{
    const pid_t pid = GPOINTER_TO_INT(g_datalist_id_get_data(&left_behind, device_of(job)));
    siginfo_t info = {0};
    if (pid && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG) == 0 && info.si_pid == 0)
        return true;
    if (pid)
        g_datalist_id_remove_data(&left_behind, device_of(job));
    return false;
}

static void prepare_child(gpointer data)
{
    setpgid(0, 0); /* out of Ctrl-C's way, and one group to kill */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(const pid_t *)data)
        _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static bool spawn(Worker *worker, const Sandbox *sandbox, GError **error)
{
    int messages[2];
    int orders[2];
    if (!g_unix_open_pipe(messages, FD_CLOEXEC, error))
        return false;
    worker->messages = messages[0];
    fcntl(messages[0], F_SETPIPE_SZ, PIPE_SIZE);
    /* A socket, since sending to it can be told not to raise SIGPIPE. */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, orders) != 0) {
        close(messages[1]);
        return fail(error, STATUS_UNABLE, "cannot start a worker: %s", g_strerror(errno));
    }
    worker->orders = orders[0];

    g_autofree char *program = installed_path("lib/clleak/clleak-worker");
    pid_t parent = getpid();
    const bool started = g_spawn_async_with_pipes_and_fds(
        sandbox->directory,
        sandbox->command ? (const char *const *)sandbox->command
                         : (const char *const[]){program, NULL},
        (const char *const *)sandbox->env, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, &parent, -1,
        worker->log, worker->log, (const int[]){messages[1], orders[1]},
        (const int[]){MESSAGES_FD, ORDERS_FD}, 2, &worker->pid, NULL, NULL, NULL, error);
    close(messages[1]);
    close(orders[1]);
    return started;
}

/* The worker's children are killed while it is still a zombie, and its group's id still its own. */
static bool has_exited(Worker *worker)
{
    siginfo_t info = {0};
    if (!worker->exited &&
        waitid(P_PID, (id_t)worker->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        info.si_pid != 0) {
        kill(-worker->pid, SIGKILL);
        leftovers_remove_segments(worker->pid);
        worker->exited = waitpid(worker->pid, &worker->status, 0) > 0;
    }
    return worker->exited;
}

/* The log has a limit, since a driver that hangs may print without end. */
static void cut_log(const Worker *worker)
{
    if (lseek(worker->log, 0, SEEK_END) > LARGEST_LOG && ftruncate(worker->log, LARGEST_LOG) != 0)
        notice("cannot shorten a driver's log: %s", g_strerror(errno));
}

/* Kills it and its children. One that cannot be killed is left behind after a short wait. */
void worker_free(Worker *worker)
{
    if (worker->pid > 0 && !worker->exited) {
        kill(-worker->pid, SIGKILL);
        for (int waited = 0; !has_exited(worker) && waited < KILL_WAIT_MS; waited++)
            g_usleep(1000);
        if (!worker->exited) {
            notice(
                "worker %d was killed, but its driver has not let it end yet; going on without it",
                (int)worker->pid);
            g_datalist_id_set_data(&left_behind, worker->device, GINT_TO_POINTER(worker->pid));
        }
    }
    cut_log(worker);
    close(worker->log);
    close(worker->messages);
    close(worker->orders);
    g_free(worker);
}

/* A driver that writes to a descriptor that is not its own gives garbage, which is dropped. */
static bool take_message(Worker *worker, Message *message)
{
    const size_t header = offsetof(Message, sample);
    const size_t available = worker->end - worker->start;
    if (available < header)
        return false;
    memcpy(message, worker->buffer + worker->start, header);
    const size_t size = message->size;
    if (size < header || size > sizeof *message) {
        worker->start = worker->end;
        return false;
    }
    if (size > available)
        return false;
    memcpy(message, worker->buffer + worker->start, size);
    worker->start += size;
    worker->streaming = message->type == MESSAGE_SAMPLE && size == available;
    return true;
}

static bool fill(Worker *worker, int wait_ms)
{
    worker->end -= worker->start;
    memmove(worker->buffer, worker->buffer + worker->start, worker->end);
    worker->start = 0;
    struct pollfd ready = {.fd = worker->messages, .events = POLLIN};
    if (poll(&ready, 1, wait_ms) <= 0)
        return false;
    const ssize_t got =
        read(worker->messages, worker->buffer + worker->end, sizeof worker->buffer - worker->end);
    if (got <= 0) {
        g_usleep(1000); /* the pipe has closed, and the exit is about to follow */
        return false;
    }
    worker->end += (size_t)got;
    return true;
}

Heard worker_listen(Worker *worker, Message *message)
{
    if (take_message(worker, message))
        return HEARD_MESSAGE;
    /* Waking a reader for every sample would cost the worker more than taking it. */
    if (worker->streaming)
        g_usleep(BATCH_US);
    worker->streaming = false;
    cut_log(worker);
    const bool gone = has_exited(worker);
    if (!fill(worker, gone ? 0 : PATIENCE_MS))
        return gone ? HEARD_EXIT : HEARD_NOTHING;
    return take_message(worker, message) ? HEARD_MESSAGE : HEARD_NOTHING;
}

void worker_send(const Worker *worker, const void *data, size_t size)
{
    send(worker->orders, data, size, MSG_NOSIGNAL);
}

unsigned worker_ask_backtraces(const Worker *worker)
{
    unsigned asked = syscall(SYS_tgkill, worker->pid, worker->pid, BACKTRACE_SIGNAL) == 0;
    g_usleep(PATIENCE_MS * 1000UL);
    g_autofree char *dir = g_strdup_printf("/proc/%d/task", (int)worker->pid);
    g_autoptr(GPtrArray) threads = list_dir(dir);
    for (guint i = 0; i < threads->len && asked < MOST_THREADS_ASKED; i++) {
        const pid_t thread = (pid_t)g_ascii_strtoll(threads->pdata[i], NULL, 10);
        asked += thread != worker->pid &&
                 syscall(SYS_tgkill, worker->pid, thread, BACKTRACE_SIGNAL) == 0;
    }
    return asked;
}

Worker *worker_start(const Job *job, const Sandbox *sandbox, const char *log, GError **error)
{
    const int out = open(log ? log : "/dev/null", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (out < 0) {
        fail(error, STATUS_UNABLE, "cannot write %s: %s", log, g_strerror(errno));
        return NULL;
    }
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.device = device_of(job), .messages = -1, .orders = -1, .log = out};
    if (!spawn(worker, sandbox, error)) {
        worker_free(worker);
        return NULL;
    }
    worker_send(worker, job, sizeof *job);
    return worker;
}
