#include "target/worker/worker.h"

#include "target/probe/probe.h"
#include "target/worker/quarantine.h"

#include <jemalloc/jemalloc.h>
#include <unistd.h>

enum { SLOW_NS = 1000 * 1000, FAR_BYTES = 4096, SETTLE_US = 500 };

typedef struct {
    const Job *job;
    LoadedDriver driver;
    const struct clleak_scenario *scenario;
    struct clleak t;
    bool failure_sent;
    bool reads_device;
    int64_t own_heap; /* what the worker has allocated for itself since the driver began to load */
    Sample first;     /* each metric's first reading */
    int64_t last_heap, last_step;
} Loop;

static bool is_guarding;

static void jemalloc_free(void *block)
{
    dallocx(block, 0);
}

/* Reports how the case went, if one was begun. */
static void guard_end(void)
{
    if (!is_guarding)
        return;
    is_guarding = false;
    const char *damage = quarantine_end(jemalloc_free);
    send_fact(FACT_CASE_ENDED, damage ? damage : "", 0);
}

/* A scenario's guard_freed, which puts the quarantine around one named case. */
static void guard_begin(const char *name)
{
    guard_end();
    send_fact(FACT_CASE_BEGUN, name, 0);
    is_guarding = true;
    quarantine_begin();
}

static Sample enter(const Loop *loop, Phase phase)
{
    Sample sample = {.iteration = 0};
    probe_read(&sample);
    send_phase(phase, sample.value[METRIC_HEAP] - loop->own_heap);
    return sample;
}

/* A failure is sent at once, since the teardown that follows it may crash or hang. */
static void step(Loop *loop, void (*function)(struct clleak *))
{
    struct clleak *t = &loop->t;
    if (function)
        function(t);
    guard_end();
    if (clleak_running(t) || loop->failure_sent)
        return;
    loop->failure_sent = true;
    module_excuse_failure(&loop->driver, t);
    if (t->status == CLLEAK_FAILED)
        send_exhausted();
    send_fact(t->status == CLLEAK_FAILED ? FACT_FAILED : FACT_UNSUPPORTED, t->message, t->error);
}

static void iterate(Loop *loop)
{
    const bool fresh = loop->job->fresh_context;
    if (fresh)
        step(loop, loop->scenario->setup);
    if (clleak_running(&loop->t))
        step(loop, loop->scenario->iterate);
    if (fresh)
        step(loop, loop->scenario->teardown);
}

static bool over_memory_limit(Loop *loop, const Sample *sample)
{
    bool over = false;
    for (size_t id = 0; id < METRICS; id++) {
        const int64_t value = sample->value[id];
        if (!metric_table[id].capped || value == NOT_SAMPLED)
            continue;
        if (loop->first.value[id] == NOT_SAMPLED)
            loop->first.value[id] = value;
        /* Heap that is not resident does no harm, and a verdict needs two steps, and stacks more.
         */
        const bool may_wait =
            id == METRIC_HEAP && (sample->iteration == 1 || loop->job->traces_blocks);
        over = over || (!may_wait && value - loop->first.value[id] >= loop->job->max_memory);
    }
    return over;
}

/* A driver's threads may still be releasing what the iteration used, and a reading in the middle of
 * that is noise that hides small leaks. So after a slow iteration that moved the heap far, and not
 * as the one before did, it is read until it stands still, for at most as long again. */
static void read_settled(Loop *loop, Sample *sample, int64_t time_ns)
{
    int64_t *heap = &sample->value[METRIC_HEAP];
    probe_read(sample);
    const int64_t step = *heap - loop->last_heap;
    if (time_ns >= SLOW_NS && llabs(step) >= FAR_BYTES && step != loop->last_step) {
        const int64_t deadline = probe_now_ns() + time_ns;
        for (int64_t before = NOT_SAMPLED; *heap != before && probe_now_ns() < deadline;) {
            before = *heap;
            usleep(SETTLE_US);
            probe_read(sample);
        }
    }
    loop->last_step = *heap - loop->last_heap;
    loop->last_heap = *heap;
}

static void read_costly(Sample *sample)
{
    probe_read_costly(sample);
    if (sample->value[METRIC_UNNAMED] != NOT_SAMPLED)
        sample->value[METRIC_UNNAMED] += shared_memory_bytes();
}

/* Returns whether the worker has grown past its limit. */
static bool sample(Loop *loop, int64_t time_ns, bool last)
{
    Sample sample = {.iteration = loop->t.iteration};
    read_settled(loop, &sample, time_ns);
    sample.value[METRIC_TIME] = time_ns;
    if (last || probe_costly_due(sample.iteration))
        read_costly(&sample);
    send_message(MESSAGE_SAMPLE, &sample, sizeof sample);
    return over_memory_limit(loop, &sample);
}

static Pause iterate_until(Loop *loop, const Order *order)
{
    while (loop->t.iteration < order->until) {
        account_before_iteration();
        loop->t.iteration++;
        const int64_t start = probe_now_ns();
        iterate(loop);
        const int64_t end = probe_now_ns();
        if (!clleak_running(&loop->t))
            break;
        const bool late = order->deadline_ns != 0 && end >= order->deadline_ns;
        if (sample(loop, end - start, late || loop->t.iteration == order->until))
            return PAUSE_MEMORY;
        if (late && loop->t.iteration < order->until)
            return PAUSE_DEADLINE;
    }
    return PAUSE_DONE;
}

static void follow_orders(Loop *loop)
{
    loop->first = enter(loop, PHASE_LOOP);
    read_costly(&loop->first);
    send_message(MESSAGE_SAMPLE, &loop->first, sizeof loop->first);
    for (Pause pause = PAUSE_DONE; clleak_running(&loop->t);) {
        if (loop->reads_device && loop->first.value[METRIC_DEVICE] == NOT_SAMPLED)
            send_fact(FACT_NO_DEVICE_MEMORY, device_memory_problem(), 0);
        send_message(MESSAGE_PAUSED, &pause, sizeof pause);
        Order order;
        receive_bytes(&order, sizeof order);
        if (order.kind == ORDER_FINISH)
            return;
        pause = iterate_until(loop, &order);
    }
}

static void open_device_memory(Loop *loop)
{
    const char *problem = driver_open_device_memory(&loop->driver, loop->job);
    loop->reads_device = !problem;
    if (problem)
        send_fact(FACT_NO_DEVICE_MEMORY, problem, 0);
}

static void load(Loop *loop)
{
    const Job *job = loop->job;
    account_open(job);
    driver_load_device(&loop->driver, job);
    loop->t.platform = loop->driver.platform_of[job->device];
    loop->t.device = loop->driver.devices[job->device];
    loop->t.guard_freed = guard_begin;

    const int64_t before = probe_thread_heap();
    loop->scenario =
        program_scenario ? program_scenario(job, &loop->driver) : module_load(job->module, false);
    thread_place = IN_DRIVER; /* NVML starts a thread, which is not the scenario's */
    open_device_memory(loop);
    thread_place = IN_APPLICATION;
    loop->own_heap = probe_thread_heap() - before;
}

void measure_scenario(const Job *job)
{
    static Loop loop;
    loop.job = job;
    enter(&loop, PHASE_LOAD);
    load(&loop);

    enter(&loop, PHASE_SETUP);
    module_check_needs(loop.scenario, &loop.driver, &loop.t);
    const bool sets_up = clleak_running(&loop.t) && !job->fresh_context;
    step(&loop, sets_up ? loop.scenario->setup : NULL);

    if (clleak_running(&loop.t))
        follow_orders(&loop);

    account_before_teardown();
    enter(&loop, PHASE_TEARDOWN);
    step(&loop, sets_up ? loop.scenario->teardown : NULL);
    account_close();
    enter(&loop, PHASE_EXIT);
    shared_memory_remove();
}
