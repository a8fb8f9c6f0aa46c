/* Shares a plan's tasks among threads, one for each worker, and keeps run.json up to date. */
#include "collect/run/run.h"

#include "analysis/blame/blame.h"
#include "store/store.h"

enum { TICK_US = 100 * 1000 };

typedef struct {
    const Plan *plan;
    Task *tasks;
    size_t count;

    GMutex lock; /* for the tasks' states and all that follows */
    GCond changed;
    Run *run;
    unsigned threads;
    GError *error;
} Schedule;

static Result *blank_result(const Task *task)
{
    Result *result = result_new();
    result->driver = g_strdup(task->found->driver->label);
    result->family = g_strdup(task->found->driver->family);
    result->driver_version = g_strdup(task->device->driver_version);
    result->device = g_strdup(task->device->name);
    result->scenario = g_strdup(task->scenario->name);
    result->variant = task->options->fresh_context ? g_strdup("fresh-context") : NULL;
    result->own_scenario = task->scenario->own;
    if (task->scenario->command) {
        result->program = program_facts_new();
        result->program->command = g_strdupv(task->scenario->command);
        result->program->directory =
            task->options->directory ? g_strdup(task->options->directory) : g_get_current_dir();
        g_free(result->per);
        result->per = g_strdup("round");
    }
    return result;
}

/* The results sit in the run for a moment, so that each gets file names of its own. */
static bool add_tasks(GArray *tasks, const Plan *plan, const FoundDriver *found,
                      const Device *device, Run *run, GError **error)
{
    for (guint i = 0; i < plan->scenarios->len; i++) {
        Task task = {.options = &plan->options,
                     .found = found,
                     .device = device,
                     .scenario = plan->scenarios->pdata[i],
                     .run_dir = run->dir};
        task.result = blank_result(&task);
        task.stem = store_stem(run, task.result);
        task.result->samples = g_strconcat(task.stem, ".csv", NULL);
        g_ptr_array_add(run->results, task.result);
        g_array_append_val(tasks, task);
        const Source *source = plan->sources->pdata[i];
        if (source && !source_store(source, run, task.result, error))
            return false;
        if (source)
            source_take_facts(source, task.result);
    }
    return true;
}

static bool make_tasks(GArray *tasks, const Plan *plan, Run *run, GError **error)
{
    bool made = true;
    for (guint i = 0; made && i < plan->drivers->len; i++) {
        const FoundDriver *found = plan->drivers->pdata[i];
        g_ptr_array_add(run->drivers, driver_copy(found->driver));
        for (guint k = 0; made && k < found->driver->devices->len; k++)
            made = add_tasks(tasks, plan, found, found->driver->devices->pdata[k], run, error);
    }
    g_free(g_ptr_array_steal(run->results, NULL));
    return made;
}

static void task_clear(gpointer data)
{
    Task *task = data;
    g_free(task->stem);
    result_free(task->result);
}

/* Without a PCI address, two drivers' devices may be the same one. */
static bool share_gpu(const Task *a, const Task *b)
{
    if (g_strcmp0(a->device->type, "cpu") == 0 || g_strcmp0(b->device->type, "cpu") == 0)
        return false;
    if (a->device->pci_address && b->device->pci_address)
        return g_str_equal(a->device->pci_address, b->device->pci_address);
    return a->found != b->found || a->device == b->device;
}

static bool may_start(const Schedule *schedule, const Task *task)
{
    for (size_t i = 0; !schedule->plan->shares_gpus && i < schedule->count; i++) {
        const Task *other = &schedule->tasks[i];
        if (other->state != TASK_WAITING && other->state != TASK_DONE && share_gpu(task, other))
            return false;
    }
    return true;
}

static Task *take_task(Schedule *schedule)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&schedule->lock);
    for (bool waiting = true; waiting && !interrupted();) {
        waiting = false;
        for (Task *task = schedule->tasks; task < schedule->tasks + schedule->count; task++) {
            if (task->state == TASK_WAITING && may_start(schedule, task)) {
                task->state = TASK_MEASURING;
                return task;
            }
            waiting = waiting || task->state == TASK_WAITING;
        }
        if (waiting)
            g_cond_wait(&schedule->changed, &schedule->lock);
    }
    return NULL;
}

/* Results keep the plan's order, whichever finishes first. */
static void put_in_run(Schedule *schedule, Task *task)
{
    gint position = 0;
    for (const Task *earlier = schedule->tasks; earlier < task; earlier++)
        position += earlier->published != NULL;
    g_ptr_array_remove(schedule->run->results, task->published);
    task->published = result_copy(task->result);
    g_ptr_array_insert(schedule->run->results, position, task->published);
}

/* Takes `error`. The first one stops every worker. */
static void publish(Schedule *schedule, Task *task, TaskState state, GError *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&schedule->lock);
    task->state = state;
    if (state == TASK_DONE)
        blame_assign(task->result, schedule->run);
    const bool is_empty = task->result->stop_reason == STOP_INTERRUPTED && !task->result->samples;
    if (!error && !is_empty) {
        put_in_run(schedule, task);
        if (!store_save(schedule->run, NULL)) /* the last attempt says why */
            interrupt_now();
        else if (state == TASK_DONE)
            progress_task_done(schedule->tasks, schedule->count, task);
    }
    if (task->published && time_is_up()) /* it may lack its stacks, or its second measurement */
        task->published->stop_reason = STOP_INTERRUPTED;
    if (error) {
        interrupt_now();
        g_propagate_error(schedule->error ? NULL : &schedule->error, error);
    }
    g_cond_broadcast(&schedule->changed);
}

static bool is_spared(const Schedule *schedule, const Task *task)
{
    const Job job = task_job(task);
    return schedule->plan->spares_stuck && worker_is_stuck(&job);
}

static bool measure_once(Schedule *schedule, Task *task, GError **error)
{
    if (is_spared(schedule, task)) {
        g_clear_pointer(&task->result->samples, g_free);
        task->result->stop_reason = STOP_INTERRUPTED;
        return false;
    }
    if (!task_measure(task, error))
        return false;
    if (!interrupted() && !is_spared(schedule, task) && task_wants_evidence(task)) {
        publish(schedule, task, TASK_TRACING, NULL);
        task_gather_evidence(task);
    }
    return true;
}

static void start_again(Schedule *schedule, Task *task, const Result *blank)
{
    publish(schedule, task, TASK_MEASURING, NULL);
    result_free(task->result);
    task->result = result_copy(blank);
}

static bool measure_to_a_verdict(Schedule *schedule, Task *task, const Result *blank,
                                 GError **error)
{
    task->awaits_end = false;
    task->seconds_used = 0;
    if (!measure_once(schedule, task, error))
        return false;
    if (interrupted() || !task_may_be_cache(task))
        return true;
    task->awaits_end = true;
    task->seconds_used = task->result->seconds;
    start_again(schedule, task, blank);
    return measure_once(schedule, task, error);
}

/* Measures in a directory of its own, and keeps nothing but whether that failed. */
static bool measure_aside(const Task *task, const Result *blank, bool *failed, GError **error)
{
    g_autofree char *dir = make_temp_dir(error);
    g_autoptr(Result) result = result_copy(blank);
    Task aside = *task;
    aside.run_dir = dir;
    aside.stem = (char[]){"aside"};
    aside.result = result;
    const bool measured = dir && task_measure(&aside, error);
    *failed = verdict_is_failure(result->verdict);
    if (dir)
        remove_tree(dir);
    return measured;
}

/* The result is that of the first measurement that failed, or else of the last. */
static void measure_repeatedly(Schedule *schedule, Task *task, GError **error)
{
    g_autoptr(Result) blank = result_copy(task->result);
    guint64 count = 0, failures = 0;
    do {
        bool failed = false;
        if (count > 0 && failures == 0)
            start_again(schedule, task, blank);
        if (failures > 0 ? !measure_aside(task, blank, &failed, error)
                         : !measure_to_a_verdict(schedule, task, blank, error))
            return;
        failures += failures > 0 ? failed : verdict_is_failure(task->result->verdict);
    } while (!interrupted() && ++count < task->options->repeat &&
             task->result->verdict != VERDICT_UNSUPPORTED);
    if (count > 1) {
        task->result->measurements = count;
        task->result->failed_measurements = MIN(failures, count);
    }
}

static gpointer work(gpointer data)
{
    Schedule *schedule = data;
    for (Task *task; (task = take_task(schedule));) {
        GError *error = NULL;
        measure_repeatedly(schedule, task, &error);
        publish(schedule, task, TASK_DONE, error);
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&schedule->lock);
    schedule->threads--;
    g_cond_broadcast(&schedule->changed);
    return NULL;
}

/* Package managers are slow to answer, so they are asked while the workers run. */
static void find_packages(Schedule *schedule)
{
    for (guint i = 0; i < schedule->plan->drivers->len; i++) {
        const FoundDriver *found = schedule->plan->drivers->pdata[i];
        char *package = provenance_package(found->driver->library.path, found->prefix);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&schedule->lock);
        ((Driver *)schedule->run->drivers->pdata[i])->installed_by = package;
    }
}

static void run_tasks(Schedule *schedule)
{
    const unsigned count = (unsigned)MIN(schedule->plan->options.jobs, schedule->count);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    leftovers_adopt();
    g_mutex_lock(&schedule->lock);
    while (threads->len < count && !schedule->error) {
        GThread *thread = g_thread_try_new("supervisor", work, schedule, NULL);
        if (thread) {
            g_ptr_array_add(threads, thread);
        } else {
            fail(&schedule->error, STATUS_UNABLE, "cannot start a thread: %s", PROCESS_LIMIT);
            interrupt_now();
        }
    }
    schedule->threads = threads->len;
    g_mutex_unlock(&schedule->lock);
    find_packages(schedule);

    g_mutex_lock(&schedule->lock);
    while (schedule->threads > 0) {
        progress_show(schedule->tasks, schedule->count);
        leftovers_reap();
        g_cond_wait_until(&schedule->changed, &schedule->lock, g_get_monotonic_time() + TICK_US);
    }
    g_mutex_unlock(&schedule->lock);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    progress_line("");
    leftovers_kill();
}

Run *measure(const Plan *plan, const char *dir, GError **error)
{
    g_autoptr(Run) run = provenance_begin(&plan->options, dir);
    run->jemalloc_version = g_strdup(((FoundDriver *)plan->drivers->pdata[0])->jemalloc_version);
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    g_array_set_clear_func(tasks, task_clear);
    if (!make_tasks(tasks, plan, run, error) || !store_save(run, error))
        return NULL;

    Schedule schedule = {plan, (Task *)tasks->data, tasks->len, .run = run};
    g_mutex_init(&schedule.lock);
    g_cond_init(&schedule.changed);
    run_tasks(&schedule);
    g_cond_clear(&schedule.changed);
    g_mutex_clear(&schedule.lock);
    if (schedule.error) {
        g_propagate_error(error, schedule.error);
        return NULL;
    }
    provenance_finish(run, !interrupted());
    g_autoptr(GError) unstored = NULL;
    if (!store_save(run, &unstored)) {
        notice("%s", unstored->message);
        run->complete = false;
    }
    return g_steal_pointer(&run);
}

bool measure_check(const Run *run, GError **error)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (result->verdict != VERDICT_UNSUPPORTED && !result_was_refused(result))
            return true;
    }
    return fail(error, STATUS_UNABLE, "no scenario ran");
}
