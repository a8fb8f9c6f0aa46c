/* The second worker: where a heap leak is allocated, and whether the scenario's references balance.
 * Taking stacks and counting calls would both disturb the measured run. */
#include "collect/run/task.h"

#include "analysis/growing_sites.h"
#include "base/files.h"
#include "collect/account/holders.h"

#include <math.h>

enum {
    LEAST_WARM_UP = 4,
    WINDOWS = CHECKPOINTS - 1,
    CHEAP_SECONDS = 1,        /* windows keep doubling for this long, even when all is explained */
    LEDGER_BYTES = 128 << 20, /* what the worker's tables can add to it */
};
static const double EXPLAINED = 0.8;

typedef struct {
    Task *task;
    const Metric *heap; /* NULL where the heap does not leak */
    Session *session;
    Account *account;
    guint checkpoints;
    int64_t held[CHECKPOINTS][OBJECT_TYPES];
} Tracing;

static const Metric *heap_leak(const Result *result)
{
    const Metric *heap = result_metric(result, metric_table[METRIC_HEAP].name);
    return heap && heap->fit.verdict == GROWTH_LEAK ? heap : NULL;
}

bool task_wants_evidence(const Task *task)
{
    const Result *result = task->result;
    const bool hangs_late =
        result->verdict == VERDICT_TIMEOUT && result->failure->phase > PHASE_LOOP;
    return !task->options->no_stacks && result->iterations > 0 && !hangs_late &&
           (result->growth == GROWTH_LEAK || verdict_is_failure(result->verdict));
}

/* Returns whether the worker has paused, and can go on. */
static bool await_pause(Tracing *tracing)
{
    Account *account = tracing->account;
    for (const Message *message; (message = session_next(tracing->session));) {
        if (message->type == MESSAGE_PAUSED)
            return message->pause != PAUSE_MEMORY;
        if (message->type == MESSAGE_BLOCK_SITE)
            account_add_site(account, account->blocks, message->site);
        if (message->type == MESSAGE_REFERENCE_SITE)
            account_add_site(account, account->references, message->site);
        if (message->type == MESSAGE_COUNTS) {
            account->counts = message->counts;
            account->torn_down = tracing->session->phase == PHASE_TEARDOWN;
            g_array_set_size(account->blocks, 0);
        }
        account->searched |= message->type == MESSAGE_FACT && message->fact.fact == FACT_SEARCHED;
    }
    return false;
}

static bool obey(Tracing *tracing, Order order)
{
    if (!tracing->session->worker)
        return false;
    worker_order(tracing->session->worker, order);
    return await_pause(tracing);
}

/* While the worker is paused. */
static void read_symbols(const Tracing *tracing)
{
    symbols_free(tracing->account->symbols);
    tracing->account->symbols = session_symbols(tracing->session);
}

static bool take_checkpoint(Tracing *tracing)
{
    Account *account = tracing->account;
    read_symbols(tracing);
    if (!obey(tracing, (Order){.kind = ORDER_CHECKPOINT}))
        return false;
    memmove(account->iterations, account->iterations + 1, WINDOWS * sizeof *account->iterations);
    memmove(tracing->held, tracing->held + 1, WINDOWS * sizeof *tracing->held);
    account->iterations[LAST_CHECKPOINT] = (double)tracing->session->iteration;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        tracing->held[LAST_CHECKPOINT][type] = counts_held(&account->counts, (ObjectType)type);
    tracing->checkpoints++;
    return true;
}

/* Only blocks allocated since the first checkpoint are known, so a cache that replaces its entries
 * seems to grow for a while. A stack that outgrows the whole heap gives itself away, as does a
 * container where the heap grows by the same amount every time. */
static GArray *growing(const Tracing *tracing)
{
    const Account *account = tracing->account;
    if (!tracing->heap || tracing->checkpoints < CHECKPOINTS)
        return g_array_new(FALSE, FALSE, sizeof(Site));
    GArray *sites = growing_sites(account->blocks, account->iterations);
    const Fit *heap = &tracing->heap->fit;
    const bool all_steady = !(heap->steady_rate < heap->rate);
    const double iterations = account->iterations[LAST_CHECKPOINT] - account->iterations[0];
    for (guint i = sites->len; i-- > 0;) {
        const Site *site = &g_array_index(sites, Site, i);
        if ((double)site_growth(site).bytes / iterations > 3 * heap->rate_high ||
            (all_steady && site->at[LAST_CHECKPOINT].count == 1))
            g_array_remove_index(sites, i);
    }
    return sites;
}

static double share_of(const Tracing *tracing, const GArray *sites)
{
    /* What a doubling container seems to grow by depends on where in its cycle a run ends. */
    const Fit *heap = &tracing->heap->fit;
    const double whole = heap->shape == SHAPE_DOUBLING ? heap->rate_low : heap->rate;
    return fmin(account_stacks_rate(tracing->account, sites) / whole, 1);
}

static bool knows_enough(const Tracing *tracing, double seconds)
{
    if (tracing->checkpoints < CHECKPOINTS || !tracing->heap)
        return tracing->checkpoints >= CHECKPOINTS;
    const Task *task = tracing->task;
    g_autoptr(GArray) sites = growing(tracing);
    const guint64 done = tracing->session->iteration;
    if (share_of(tracing, sites) >= EXPLAINED)
        return seconds > CHEAP_SECONDS || 2 * done > task->result->iterations;
    return seconds > task->options->time / 2 || done >= 4 * task->result->iterations;
}

/* The windows lengthen until each doubles the count, so that stairs and containers that double grow
 * in every one. Where taking stacks makes iterations slow, time cuts the windows short. */
static void run_windows(Tracing *tracing)
{
    const Result *result = tracing->task->result;
    const Fit *heap = tracing->heap ? &tracing->heap->fit : NULL;
    const bool doubles = heap && heap->shape == SHAPE_DOUBLING; /* it needs whole windows */
    const double patience = tracing->task->options->time / (doubles ? 1 : WINDOWS);
    /* A worker that failed would fail again at the same point. */
    const guint64 last = result->failure ? result->iterations : G_MAXUINT64;
    const guint64 settled = (guint64)fmax(heap ? heap->settled_at : 0, LEAST_WARM_UP);
    if (!obey(tracing, (Order){ORDER_ITERATE, MIN(settled, last), 0}) || !take_checkpoint(tracing))
        return;
    const gint64 began = g_get_monotonic_time();
    for (guint64 window = LEAST_WARM_UP;; window = MIN(4 * window, tracing->session->iteration)) {
        const gint64 deadline = g_get_monotonic_time() + (gint64)(patience * G_USEC_PER_SEC);
        const Order order = {ORDER_ITERATE, tracing->session->iteration + window, deadline * 1000};
        if (order.until > last || !obey(tracing, order) || !take_checkpoint(tracing) ||
            knows_enough(tracing, (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC))
            return;
    }
}

static void note_growth_of_references(const Tracing *tracing, Result *result)
{
    const double *at = tracing->account->iterations;
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES && tracing->checkpoints >= CHECKPOINTS;
         type++) {
        Balance *balance = (Balance *)result_balance(result, object_type_names[type]);
        if (!balance)
            continue;
        bool always_rose = true;
        for (size_t i = 0; i < WINDOWS; i++)
            always_rose = always_rose && tracing->held[i + 1][type] > tracing->held[i][type];
        const int64_t rise = tracing->held[LAST_CHECKPOINT][type] - tracing->held[0][type];
        balance->rate = always_rose ? (double)rise / (at[LAST_CHECKPOINT] - at[0]) : 0;
        balance->rose_late = rise > 0;
    }
}

static char *why_no_stacks(const Tracing *tracing)
{
    const char *problem = session_problem(tracing->session);
    if (tracing->checkpoints >= CHECKPOINTS)
        return g_strdup_printf("no stack grew throughout %" G_GUINT64_FORMAT " traced iterations",
                               tracing->session->iteration);
    return g_strconcat(
        "tracing ended early: ",
        problem ? problem : "it reached the memory limit, or the iteration that fails", NULL);
}

static void gather(Tracing *tracing)
{
    Result *result = tracing->task->result;
    const Account *account = tracing->account;
    read_symbols(tracing);
    if (await_pause(tracing))
        run_windows(tracing);
    const bool backlog = counts_have_backlog(&account->counts);
    obey(tracing, (Order){.kind = ORDER_FINISH});

    g_autoptr(GArray) sites = growing(tracing);
    if (account->torn_down) {
        account_to_evidence(account, sites, result);
        result->balance_iterations = tracing->session->iteration;
        result->evidence->backlog = backlog;
        note_growth_of_references(tracing, result);
        holders_find(account, result);
    }
    account_to_stacks(account, sites, result);
    if (sites->len > 0)
        result->stacks_share = share_of(tracing, sites);
    else if (tracing->heap)
        result->stacks_note = why_no_stacks(tracing);
}

void task_gather_evidence(Task *task)
{
    const Metric *heap = heap_leak(task->result);
    Job job = task_job(task);
    job_follow_calls(&job);
    job.traces_blocks = heap;
    job.max_memory += LEDGER_BYTES;

    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = sandbox_new(task->found->location, task->options->env, &error);
    g_autoptr(Session) session =
        sandbox ? session_start(&job, sandbox, task->options, NULL, &error) : NULL;
    g_autoptr(Account) account = account_new();
    account->entry_points = task->found->entry_points;
    if (session)
        gather(&(Tracing){.task = task, .heap = heap, .session = session, .account = account});
    else
        task->result->stacks_note = g_strdup(error->message);
}
