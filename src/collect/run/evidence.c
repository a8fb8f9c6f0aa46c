/* The second worker: where a heap leak is allocated, and whether the scenario's references balance.
 * The profiler and the counting layer would both disturb the measured run. */
#include "collect/run/task.h"

#include "base/files.h"
#include "collect/stacks/profile.h"
#include "target/layer/front.h"

#include <math.h>

enum {
    LEAST_WARM_UP = 4,
    WINDOWS = 3,       /* a stack must grow in each of the last ones */
    COUNTED = 20,      /* iterations, where only references are counted */
    CHEAP_SECONDS = 1, /* windows keep doubling for this long, even when all is explained */
    MOST_STACKS = 32,
    LEAST_MEMORY = 1 << 30, /* the profiler gives each block pages of its own */
    LARGEST_PROFILE = 256 << 20,
};
static const double EXPLAINED = 0.8;

typedef struct {
    Task *task;
    const Metric *heap; /* NULL where the heap does not leak */
    Session *session;
    const char *dump;
    GPtrArray *profiles; /* Profile, the last WINDOWS + 1 */
} Evidence;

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

static void take_count(Result *result, Fact fact, const char *text, guint64 count)
{
    if (fact == FACT_CREATED) {
        Balance *balance = balance_new();
        *balance = (Balance){.type = g_strdup(text), .created = count};
        g_ptr_array_add(result->balances, balance);
    } else if ((fact == FACT_RETAINED || fact == FACT_RELEASED) && result->balances->len > 0) {
        Balance *last = result->balances->pdata[result->balances->len - 1];
        *(fact == FACT_RETAINED ? &last->retained : &last->released) = count;
    }
}

/* Returns whether the worker has paused, and can go on. */
static bool await_pause(const Evidence *evidence)
{
    for (const Message *message; (message = session_next(evidence->session));) {
        if (message->type == MESSAGE_PAUSED)
            return message->pause != PAUSE_MEMORY;
        if (message->type == MESSAGE_FACT)
            take_count(evidence->task->result, message->fact.fact, message->fact.text,
                       (guint64)message->fact.number);
    }
    return false;
}

static bool obey(const Evidence *evidence, Order order)
{
    if (!evidence->session->worker)
        return false;
    worker_order(evidence->session->worker, order);
    return await_pause(evidence);
}

static bool iterate_to(const Evidence *evidence, guint64 until, double seconds)
{
    const gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    return obey(evidence, (Order){ORDER_ITERATE, until, deadline * 1000});
}

static bool take_profile(const Evidence *evidence)
{
    if (!obey(evidence, (Order){.kind = ORDER_DUMP}))
        return false;
    g_autofree char *text = read_file(evidence->dump, LARGEST_PROFILE, NULL, NULL);
    Profile *profile = text ? profile_parse(text, evidence->session->iteration, NULL) : NULL;
    if (!profile)
        return false;
    g_ptr_array_add(evidence->profiles, profile);
    if (evidence->profiles->len > WINDOWS + 1)
        g_ptr_array_remove_index(evidence->profiles, 0);
    return true;
}

/* The profiler knows only blocks allocated since it began, so a cache that replaces its entries
 * seems to grow for a while. A stack that outgrows the whole heap gives itself away, as does a
 * container where the heap grows by the same amount every time. */
static GPtrArray *growing_stacks(const Evidence *evidence)
{
    GPtrArray *stacks = profiles_growing(evidence->profiles);
    const Fit *heap = &evidence->heap->fit;
    const bool all_steady = !(heap->steady_rate < heap->rate);
    for (guint i = stacks->len; i-- > 0;) {
        const GrowingStack *stack = stacks->pdata[i];
        if (stack->rate > 3 * heap->rate_high || (all_steady && stack->is_container))
            g_ptr_array_remove_index(stacks, i);
    }
    return stacks;
}

static double share_of(const GPtrArray *stacks, const Metric *heap)
{
    double rate = 0;
    for (guint i = 0; i < MIN(stacks->len, MOST_STACKS); i++)
        rate += ((const GrowingStack *)stacks->pdata[i])->rate;
    /* What a doubling container seems to grow by depends on where in its cycle a run ends. */
    const double whole = heap->fit.shape == SHAPE_DOUBLING ? heap->fit.rate_low : heap->fit.rate;
    return fmin(rate / whole, 1);
}

static bool knows_enough(const Evidence *evidence, double seconds)
{
    if (evidence->profiles->len <= WINDOWS)
        return false;
    const Task *task = evidence->task;
    g_autoptr(GPtrArray) stacks = growing_stacks(evidence);
    const guint64 done = evidence->session->iteration;
    const bool explained = share_of(stacks, evidence->heap) >= EXPLAINED;
    if (explained)
        return seconds > CHEAP_SECONDS || 2 * done > task->result->iterations;
    return seconds > task->options->time / 2 || done >= 4 * task->result->iterations;
}

/* The windows lengthen until each doubles the count, so that stairs and containers that double grow
 * in every one. Where the profiler makes iterations slow, time cuts the windows short. */
static void profile_windows(const Evidence *evidence)
{
    const Result *result = evidence->task->result;
    const bool doubles = evidence->heap->fit.shape == SHAPE_DOUBLING; /* it needs whole windows */
    const double patience = evidence->task->options->time / (doubles ? 1 : WINDOWS);
    const double settled = fmax(evidence->heap->fit.settled_at, LEAST_WARM_UP);
    /* A worker that failed would fail again at the same point. */
    const guint64 last = result->failure ? result->iterations : G_MAXUINT64;
    if (!obey(evidence, (Order){ORDER_ITERATE, (guint64)settled, 0}) || !take_profile(evidence))
        return;
    const gint64 began = g_get_monotonic_time();
    for (guint64 window = LEAST_WARM_UP;; window = MIN(4 * window, evidence->session->iteration)) {
        const guint64 until = evidence->session->iteration + window;
        if (until > last || !iterate_to(evidence, until, patience) || !take_profile(evidence) ||
            knows_enough(evidence, (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC))
            return;
    }
}

static void name_stacks(const Evidence *evidence)
{
    Result *result = evidence->task->result;
    if (evidence->profiles->len <= WINDOWS) {
        const char *problem = session_problem(evidence->session);
        result->stacks_note = g_strconcat(
            "profiling ended early: ",
            problem ? problem : "it reached the memory limit, or the iteration that fails", NULL);
        return;
    }
    g_autoptr(GPtrArray) stacks = growing_stacks(evidence);
    g_autoptr(Symbols) symbols = symbols_new(profile_maps(evidence->profiles->pdata[WINDOWS]));
    for (guint i = 0; i < MIN(stacks->len, MOST_STACKS); i++)
        g_ptr_array_add(result->stacks, growing_stack_named(stacks->pdata[i], symbols,
                                                            evidence->task->found->entry_points));
    if (stacks->len > 0)
        result->stacks_share = share_of(stacks, evidence->heap);
    else
        result->stacks_note =
            g_strdup_printf("no stack grew throughout %" G_GUINT64_FORMAT " profiled iterations",
                            evidence->session->iteration);
}

static void gather(const Evidence *evidence)
{
    Result *result = evidence->task->result;
    if (await_pause(evidence)) {
        if (evidence->heap)
            profile_windows(evidence);
        else
            iterate_to(evidence, MIN(result->iterations, COUNTED), evidence->task->options->time);
    }
    obey(evidence, (Order){.kind = ORDER_FINISH});
    if (result->balances->len > 0)
        result->balance_iterations = evidence->session->iteration;
    if (evidence->heap)
        name_stacks(evidence);
}

static void enable_profiler(Sandbox *sandbox)
{
    const char *users = g_environ_getenv(sandbox->env, "MALLOC_CONF");
    g_autofree char *both =
        g_strjoin(",", PROFILE_MALLOC_CONF, users && *users ? users : NULL, NULL);
    sandbox->env = g_environ_setenv(sandbox->env, "MALLOC_CONF", both, TRUE);
}

static Session *start(const Task *task, Sandbox *sandbox, Job *job, GError **error)
{
    g_autofree char *layer = installed_path(FRONT_LIBRARY);
    g_strlcpy(job->layer, layer, sizeof job->layer);
    g_snprintf(job->profile, sizeof job->profile, "%s/profile.heap", sandbox->dir);
    job->max_memory = MAX(job->max_memory, LEAST_MEMORY);
    if (heap_leak(task->result))
        enable_profiler(sandbox);
    return session_start(job, sandbox, task->options, NULL, error);
}

void task_gather_evidence(Task *task)
{
    g_autoptr(GError) error = NULL;
    Job job = task_job(task);
    g_autoptr(Sandbox) sandbox = sandbox_new(task->found->location, task->options->env, &error);
    g_autoptr(Session) session = sandbox ? start(task, sandbox, &job, &error) : NULL;
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    if (session)
        gather(&(Evidence){task, heap_leak(task->result), session, job.profile, profiles});
    else
        task->result->stacks_note = g_strdup(error->message);
}
