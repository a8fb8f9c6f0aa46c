/* Follows what a worker says, and finds out how it ended. */
#include "host/process.h"

#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    SUSPENDED_US = G_USEC_PER_SEC,
    BACKTRACE_WAIT_US = G_USEC_PER_SEC,
    /* A compiler needs room in the middle of an iteration, and gives it back. */
    WORKING_ROOM = 512 << 20,
};

Session *session_start(Job *job, const Sandbox *sandbox, const Options *options, const char *log,
                       GError **error)
{
    g_strlcpy(job->disk_dir, sandbox->disk_dir, sizeof job->disk_dir);
    g_autoptr(Session) session = g_new0(Session, 1);
    session->worker = worker_start(job, sandbox, log, error);
    if (!session->worker)
        return NULL;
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
