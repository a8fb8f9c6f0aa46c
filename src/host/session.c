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
    SUSPENDED_US = G_USEC_PER_SEC,
    BACKTRACE_WAIT_US = G_USEC_PER_SEC,
    /* A compiler needs room in the middle of an iteration, and gives it back. */
    WORKING_ROOM = 512 << 20,
};

struct Worker {
    pid_t pid;
    GQuark device;
    bool exited;
    int status; /* as from waitpid, once it has exited */
    int messages;
    int orders;
    int log;
    bool streaming; /* the last message was a sample */
    size_t start, end;
    char buffer[64 * 1024];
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
static void worker_free(Worker *worker)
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

typedef enum { HEARD_MESSAGE, HEARD_NOTHING, HEARD_EXIT } Heard;

/* Waits a tenth of a second at most. The exit is heard after every message. */
static Heard worker_listen(Worker *worker, Message *message)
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

void worker_order(const Worker *worker, Order order)
{
    worker_send(worker, &order, sizeof order);
}

void worker_send(const Worker *worker, const void *data, size_t size)
{
    if (size > 0)
        send(worker->orders, data, size, MSG_NOSIGNAL);
}

/* Makes each thread send a backtrace, the main one first. Returns how many were asked. */
static unsigned worker_ask_backtraces(const Worker *worker)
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

Session *session_start(Job *job, const Sandbox *sandbox, const Options *options, const char *log,
                       GError **error)
{
    g_strlcpy(job->disk_dir, sandbox->disk_dir, sizeof job->disk_dir);
    const int out = open(log ? log : "/dev/null", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (out < 0) {
        fail(error, STATUS_UNABLE, "cannot write %s: %s", log, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Session) session = g_new0(Session, 1);
    session->worker = g_new(Worker, 1);
    *session->worker = (Worker){.device = device_of(job), .messages = -1, .orders = -1, .log = out};
    if (!spawn(session->worker, sandbox, error))
        return NULL;
    worker_send(session->worker, job, sizeof *job);
    session->kind = job->kind;
    session->max_memory = job->max_memory;
    const double timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT;
    session->timeout_us = (gint64)(timeout * G_USEC_PER_SEC);
    for (size_t phase = 0; phase <= PHASE_EXIT; phase++)
        session->heap_entering[phase] = NOT_SAMPLED;
    return g_steal_pointer(&session);
}

void session_free(Session *session)
{
    if (!session)
        return;
    g_clear_pointer(&session->worker, worker_free);
    failure_free(session->failure);
    g_free(session->reason);
    g_free(session);
}

Failure *session_fail(Session *session, Verdict verdict, char *cause)
{
    if (session->failure) {
        g_free(cause);
        return NULL;
    }
    session->ending = ENDING_FAILED;
    session->verdict = verdict;
    session->failure = failure_new();
    session->failure->cause = cause;
    session->failure->phase = session->phase;
    session->failure->iteration = session->iteration + (session->phase == PHASE_LOOP);
    return session->failure;
}

/* The first reason for ending is the one that is kept. */
static void end(Session *session, Ending ending)
{
    if (session->ending == ENDING_NONE)
        session->ending = ending;
    g_clear_pointer(&session->worker, worker_free);
}

static Failure *fail_by_signal(Session *session, int signal)
{
    g_autofree char *name = text_signal(signal);
    Failure *failure = session_fail(session, VERDICT_CRASH, g_strdup(name));
    if (failure)
        failure->signal = g_steal_pointer(&name);
    return failure;
}

static Failure *fail_by_exit(Session *session, int status)
{
    return session_fail(session, VERDICT_CRASH,
                        g_strdup_printf("the process exited with status %d", status));
}

/* `what` is a call with or without its arguments, or with no error code a broken expectation. */
static void fail_by_call(Session *session, const char *what, int code)
{
    if (code == 0) {
        session_fail(session, VERDICT_ERROR, g_strdup(what));
        return;
    }
    g_autofree char *call = g_strchomp(g_strndup(what, strcspn(what, "(")));
    const char *name = cl_error_name(code);
    Failure *failure =
        session_fail(session, VERDICT_ERROR,
                     g_strdup_printf("%s returned %s (%d)", call, name ? name : "an error", code));
    if (failure) {
        failure->call = g_steal_pointer(&call);
        failure->error = g_strdup(name);
        failure->error_code = code;
    }
}

static void add_backtrace(const Session *session, Failure *failure, Symbols *symbols)
{
    const uint32_t depth = MIN(session->message.backtrace.depth, DEEPEST_BACKTRACE);
    Stack *stack =
        stack_named(symbols, session->message.backtrace.addresses, depth, session->entry_points);
    if (!stack->call) /* a loader that jumps through NULL leaves no frame */
        stack->call = g_strdup(call_names[session->message.backtrace.place % CALL_IDS]);
    g_ptr_array_add(failure->backtraces, stack);
}

Symbols *session_symbols(const Session *session)
{
    g_autofree char *maps = read_system_file("/proc/%d/maps", (int)session->worker->pid);
    return symbols_new(maps);
}

static void on_crash(Session *session)
{
    const int signal = session->message.backtrace.signal;
    Failure *failure = signal
                           ? fail_by_signal(session, signal)
                           : fail_by_exit(session, session->message.backtrace.status & UINT8_MAX);
    if (failure) {
        g_autoptr(Symbols) symbols = session_symbols(session);
        add_backtrace(session, failure, symbols);
    }
    end(session, ENDING_FAILED);
}

static void on_hang(Session *session)
{
    const double seconds = (double)session->timeout_us / G_USEC_PER_SEC;
    Failure *failure =
        session_fail(session, VERDICT_TIMEOUT, g_strdup_printf("no progress for %g s", seconds));
    g_autoptr(Symbols) symbols = session_symbols(session);
    unsigned awaited = failure ? worker_ask_backtraces(session->worker) : 0;
    const gint64 deadline = g_get_monotonic_time() + BACKTRACE_WAIT_US;
    while (awaited > 0 && g_get_monotonic_time() < deadline) {
        if (worker_listen(session->worker, &session->message) == HEARD_MESSAGE &&
            session->message.type == MESSAGE_BACKTRACE) {
            add_backtrace(session, failure, symbols);
            awaited--;
        }
    }
    end(session, ENDING_FAILED);
}

static void on_exit_heard(Session *session)
{
    const int status = session->worker->status;
    const bool early = session->kind == JOB_MEASURE && session->phase != PHASE_EXIT;
    if (WIFSIGNALED(status))
        fail_by_signal(session, WTERMSIG(status));
    else if (session->ending != ENDING_REFUSED && (early || WEXITSTATUS(status) != 0))
        fail_by_exit(session, WEXITSTATUS(status));
    end(session, ENDING_NORMAL);
}

static void on_fact(Session *session, Fact fact, const char *text, int64_t number)
{
    if (fact == FACT_FAILED) {
        fail_by_call(session, text, (int)number);
    } else if (fact == FACT_EXHAUSTED && !session->failure && number >= 0 && number < METRICS) {
        session->exhausted[number] = true;
    } else if ((fact == FACT_REFUSED || fact == FACT_UNSUPPORTED) && !session->ending) {
        session->ending = fact == FACT_REFUSED ? ENDING_REFUSED : ENDING_UNSUPPORTED;
        session->reason = g_strdup(text);
    }
}

static void on_message(Session *session)
{
    Message *message = &session->message;
    if (message->type == MESSAGE_SAMPLE) {
        session->iteration = message->sample.iteration;
        if (session->iteration == 0)
            session->first_rss = MAX(message->sample.value[METRIC_RSS], 0);
    } else if (message->type == MESSAGE_PHASE && message->phase.phase <= PHASE_EXIT) {
        session->phase = message->phase.phase;
        session->heap_entering[session->phase] = message->phase.heap;
    } else if (message->type == MESSAGE_FACT) {
        message->fact.text[LONGEST_FACT - 1] = '\0';
        on_fact(session, message->fact.fact, message->fact.text, message->fact.number);
    } else if (message->type == MESSAGE_BACKTRACE) {
        on_crash(session);
    }
}

/* The worker stops itself at its limit between iterations. This catches a runaway inside one. */
static bool ran_away(const Session *session)
{
    g_autofree char *statm = read_system_file("/proc/%d/statm", (int)session->worker->pid);
    const char *pages = statm ? strchr(statm, ' ') : NULL;
    const int64_t resident = pages ? g_ascii_strtoll(pages, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
    return session->max_memory > 0 &&
           resident - session->first_rss - WORKING_ROOM > session->max_memory;
}

/* How long the worker has been silent. */
typedef struct {
    gint64 silent_us;
    gint64 awake_us; /* the part of that up to the last time that one of its threads ran */
    int64_t used_ns; /* its processor time then */
} Silence;

static bool is_hang(const Session *session, Silence *silence)
{
    clockid_t clock;
    struct timespec used;
    if (silence->silent_us > session->timeout_us)
        return true;
    if (!session->sleep_timeout_us || clock_getcpuclockid(session->worker->pid, &clock) != 0 ||
        clock_gettime(clock, &used) != 0)
        return false;
    const int64_t used_ns = (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
    if (used_ns != silence->used_ns)
        *silence = (Silence){silence->silent_us, silence->silent_us, used_ns};
    return silence->silent_us - silence->awake_us > session->sleep_timeout_us;
}

const Message *session_next(Session *session)
{
    for (Silence silence = {0}; session->worker;) {
        const gint64 began = g_get_monotonic_time();
        const Heard heard = worker_listen(session->worker, &session->message);
        /* A longer wait means that clleak was suspended, and the worker probably with it. */
        const gint64 waited = g_get_monotonic_time() - began;
        silence.silent_us += waited < SUSPENDED_US ? waited : 0;
        if (interrupted()) {
            end(session, ENDING_INTERRUPTED);
        } else if (heard == HEARD_MESSAGE) {
            on_message(session);
            return &session->message;
        } else if (heard == HEARD_EXIT) {
            on_exit_heard(session);
        } else if (ran_away(session)) {
            end(session, ENDING_MEMORY);
        } else if (is_hang(session, &silence)) {
            on_hang(session);
        }
    }
    return NULL;
}

bool session_check_machine(const Session *session, const Sandbox *sandbox, GError **error)
{
    static const char *const limits[METRICS] = {
        [METRIC_FDS] = "the limit on open files has been reached (see ulimit -n)",
        [METRIC_MAPPINGS] = "no more memory can be mapped (see ulimit -v and vm.max_map_count)",
    };
    if (session->ending != ENDING_FAILED && session->ending != ENDING_REFUSED)
        return true;
    for (size_t id = 0; id < METRICS; id++)
        if (session->exhausted[id])
            return fail(error, STATUS_UNABLE, "%s", limits[id] ? limits[id] : PROCESS_LIMIT);
    return trouble_check_temp_dir(sandbox->dir, error);
}

const char *session_problem(const Session *session)
{
    switch (session->ending) {
    case ENDING_MEMORY:
        return "it outgrew the memory limit in one step";
    case ENDING_INTERRUPTED:
        return "interrupted";
    case ENDING_REFUSED:
    case ENDING_UNSUPPORTED:
        return session->reason;
    case ENDING_FAILED:
        return session->failure->cause;
    default:
        return NULL;
    }
}
