/* The second worker keeps the account that a watched program keeps, which would disturb the
 * measured run. */
#include "collect/run/run.h"

#include "analysis/verdict/verdict.h"
#include "collect/account/account.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_LOOK = 32,
    TABLES_BYTES = 128 << 20, /* what the worker's tables can add to it */
};
static const double EXPLAINED = 0.8;
/* The account goes on for this long even when all is explained, to find rarer leaks too. */
static const double CHEAP_SECONDS = 1;

/* The backtrace of a crash in which no frame names a call, or NULL. A loader that jumps through a
 * driver's null entry leaves none, so only a worker that follows the calls can tell. */
static Stack *unplaced_crash(const Result *result)
{
    const bool has_crashed = result->verdict == VERDICT_CRASH && !result->program &&
                             result->failure->phase >= PHASE_SETUP &&
                             result->failure->backtraces->len > 0;
    return has_crashed && !failure_call(result->failure) ? result->failure->backtraces->pdata[0]
                                                         : NULL;
}

/* Only the same crash says where the first one was. */
static void place_crash(const Result *result, const Session *session)
{
    Stack *stack = unplaced_crash(result);
    const Failure *again = session->failure;
    if (!stack || !again || again->backtraces->len == 0 ||
        !g_str_equal(again->cause, result->failure->cause))
        return;
    const Frame *first = stack_culprit(stack), *second = stack_culprit(again->backtraces->pdata[0]);
    if (!first || !second || first->offset != second->offset)
        return;
    stack->call = g_strdup(failure_call(again));
    if (session->message.backtrace.place == IN_APPLICATION)
        stack->place = PLACE_APPLICATION;
}

bool task_wants_evidence(const Task *task)
{
    const Result *result = task->result;
    const bool hangs_late =
        result->verdict == VERDICT_TIMEOUT && result->failure->phase > PHASE_LOOP;
    const bool is_gated = task->options->gates_handles && result->own_scenario && !result->program;
    const bool has_fault = result->growth == GROWTH_LEAK || verdict_is_failure(result->verdict);
    return (result->iterations > 0 || unplaced_crash(result)) && !hangs_late &&
           (is_gated || (has_fault && !task->options->no_stacks));
}

void task_read_account(const Task *task, const Session *session, const char *records)
{
    g_autoptr(GPtrArray) stems = process_list(records);
    g_autoptr(Process) process = stems->len > 0 ? process_read(stems->pdata[0]) : NULL;
    if (!process)
        return;
    process->entry_points = task->found->entry_points;
    g_autofree char *module = realpath(task->scenario->module, NULL);
    process->scenario = result_is_built_in(task->result) ? NULL : module;
    process->mine = task->options->mine;
    account_to_result(process, SERIES_MARKS, task->result);
    task->result->balance_iterations = session->iteration;
    verdict_of_sites(task->result);
}

/* 0 where the account has told enough. A worker that failed would fail again at the same point, and
 * a container that doubles may need a longer run to show under one stack. */
static guint64 next_look(const Task *task, const Session *session, double seconds)
{
    const Result *result = task->result;
    const guint64 done = session->iteration;
    const bool heap_leaks = result_leak_rate(result, metric_table[METRIC_HEAP].name) > 0;
    bool is_explained = !heap_leaks || result->stacks_share >= EXPLAINED;
    for (guint i = 0; i < result->sites->len; i++) { /* whose it is may show only later */
        const Site *site = result->sites->pdata[i];
        is_explained &= site->place != PLACE_OPENCL || site->state != SITE_GROWING || site->proof;
    }
    const bool repeats_crash = unplaced_crash(result) && result->growth != GROWTH_LEAK;
    const guint64 last = result->failure || is_explained ? result->iterations + repeats_crash
                                                         : MAX(4 * result->iterations, FIRST_LOOK);
    if (done >= last || (done > 0 && is_explained && seconds > CHEAP_SECONDS))
        return 0;
    return MIN(MAX(2 * done, FIRST_LOOK), last);
}

/* The first iteration's cold start can take seconds, so the time counts from its end. */
static void follow(const Task *task, Session *session, const char *records)
{
    gint64 began = 0;
    for (const Message *message; (message = session_next(session));) {
        if (message->type != MESSAGE_PAUSED)
            continue;
        Order order = {ORDER_ITERATE, 1, 0};
        if (session->iteration > 0) {
            const gint64 now = g_get_monotonic_time();
            began = began ? began : now;
            if (session->iteration > 1)
                task_read_account(task, session, records);
            const double seconds = (double)(now - began) / G_USEC_PER_SEC;
            order.until = message->pause == PAUSE_DONE ? next_look(task, session, seconds) : 0;
            order.deadline_ns = began * 1000 + (int64_t)(task->options->time * 1e9);
        }
        order.kind = order.until > 0 ? ORDER_ITERATE : ORDER_FINISH;
        worker_send(session->worker, &order, sizeof order);
    }
    task_read_account(task, session, records);
}

void task_gather_evidence(Task *task)
{
    Result *result = task->result;
    Job job = task_job(task);
    job_follow_calls(&job);
    job.traces_blocks = result_leak_rate(result, metric_table[METRIC_HEAP].name) > 0;
    job.max_memory += TABLES_BYTES;

    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = task_sandbox(task, &job, &error);
    g_strlcpy(job.records, sandbox ? sandbox->dir : "", sizeof job.records);
    g_autoptr(Session) session =
        sandbox ? session_start(&job, sandbox, task->options, NULL, &error) : NULL;
    if (session) {
        follow(task, session, job.records);
        place_crash(result, session);
    }
    const char *problem = session ? session_problem(session) : error->message;
    if (problem && job.traces_blocks && result->stacks->len == 0) {
        g_free(result->stacks_note);
        result->stacks_note = g_strconcat("tracing ended early: ", problem, NULL);
    }
}
