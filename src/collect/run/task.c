/* The first worker: decides how long it runs, keeps its samples, and concludes. */
#include "collect/run/run.h"

#include "analysis/judge.h"
#include "protocol/record.h"
#include "store/store.h"

#include <glib/gstdio.h>
#include <math.h>

/* A program's samples also count the references of each type that it has never released. */
enum { COUNTED_TYPES = OBJECT_REGION - OBJECT_CONTEXT, COLUMNS = METRICS + COUNTED_TYPES };
enum { MOST_CASES = 10000 };

typedef struct {
    Task *task;
    Session *session;
    Samples *samples;
    CsvWriter *csv;
    char *current_case; /* of a scenario that guards freed memory, as is the next */
    char **tried_cases;
    int64_t row[COLUMNS];
    char *no_device_memory;
    gint64 began;    /* the loop, in microseconds */
    gint64 deadline; /* 0 until the first iteration, whose cold start can take seconds, is over */
    StopReason stop;
} Trial;

Job device_job(JobKind kind, const FoundDriver *found, const Device *device, const Options *options)
{
    Job job = {
        .kind = kind,
        .direct = found->direct,
        .fresh_context = options->fresh_context,
        .device = (uint32_t)device->index,
        .listed_by_nvml = found->listed_by_nvml,
        .max_memory = (int64_t)options->max_memory,
    };
    g_strlcpy(job.library, found->library, sizeof job.library);
    return job;
}

Job task_job(const Task *task)
{
    Job job = device_job(JOB_MEASURE, task->found, task->device, task->options);
    g_strlcpy(job.module, task->scenario->module, sizeof job.module);
    return job;
}

void job_follow_calls(Job *job)
{
    g_autofree char *front = installed_path(FRONT_LIBRARY);
    g_strlcpy(job->front, front, sizeof job->front);
}

Sandbox *task_sandbox(const Task *task, Job *job, GError **error)
{
    Sandbox *sandbox = sandbox_new(task->found, task->options->env, error);
    if (sandbox && task->scenario->command)
        program_prepare(task, job, sandbox);
    return sandbox;
}

static const char *column_name(size_t id)
{
    return id < METRICS ? metric_table[id].name : object_type_names[OBJECT_CONTEXT + id - METRICS];
}

static double seconds_so_far(const Trial *trial)
{
    return (double)(g_get_monotonic_time() - trial->began) / G_USEC_PER_SEC;
}

static void take_sample(Trial *trial, const Sample *sample)
{
    double values[COLUMNS];
    memcpy(trial->row, sample->value, sizeof sample->value);
    for (size_t id = 0, column = 0; id < COLUMNS; id++)
        if (id >= METRICS || metric_table[id].fitted)
            values[column++] = trial->row[id] == NOT_SAMPLED ? NAN : (double)trial->row[id];
    samples_add_row(trial->samples, (double)sample->iteration, values);
    csv_writer_add(trial->csv, (double)sample->iteration, trial->row);
    trial->task->iteration = (guint)sample->iteration;
    if (sample->iteration == 0)
        trial->began = g_get_monotonic_time();
    const Options *options = trial->task->options;
    const double left = options->time - trial->task->seconds_used;
    if (sample->iteration == 1 && !options->iterations)
        trial->deadline = g_get_monotonic_time() + (gint64)(left * G_USEC_PER_SEC);
    trial->task->result->seconds = round(seconds_so_far(trial) * 1000) / 1000;
}

static void replace(char **slot, const char *text)
{
    g_free(*slot);
    *slot = g_utf8_make_valid(text, -1);
}

static char *in_case(const Trial *trial, const char *cause)
{
    return g_strdup_printf("%s, in the case \"%s\"", cause, trial->current_case);
}

static void end_case(Trial *trial, bool is_unsafe)
{
    g_autofree char *name = g_steal_pointer(&trial->current_case);
    if (!trial->tried_cases || g_strv_length(trial->tried_cases) < MOST_CASES)
        texts_add_once(&trial->tried_cases, name);
    if (is_unsafe && texts_contain(trial->tried_cases, name))
        texts_add_once(&trial->task->result->unsafe_cases, name);
}

/* `damage` is empty for a safe case. The first unsafe one is the session's failure, a crash. */
static void take_case(Trial *trial, const char *damage)
{
    if (*damage)
        session_fail(trial->session, VERDICT_CRASH, in_case(trial, damage));
    end_case(trial, *damage);
}

static void take_fact(Trial *trial, Fact fact, const char *text, int64_t number)
{
    Result *result = trial->task->result;
    if (fact == FACT_SUMMARY)
        replace(&result->summary, text);
    else if (fact == FACT_PER && *text)
        replace(&result->per, text);
    else if (fact == FACT_CASES)
        result->cases = (guint64)number;
    else if (fact == FACT_NO_DEVICE_MEMORY)
        replace(&trial->no_device_memory, text);
    else if (fact == FACT_CASE_BEGUN)
        replace(&trial->current_case, text);
    else if (fact == FACT_CASE_ENDED && trial->current_case)
        take_case(trial, text);
    else if (fact == FACT_EXIT_STATUS)
        result->program->exit_status = (int)number;
    else if (fact == FACT_CALL_COUNT)
        result->program->calls = (guint64)number;
    else if (fact == FACT_HEAP_LEFT)
        result->program->heap_left = (guint64)number;
    for (size_t id = METRICS; fact == FACT_UNRELEASED && id < COLUMNS; id++)
        if (g_str_equal(text, column_name(id)))
            trial->row[id] = number;
}

/* The iteration by which --min-time will about have passed, or at most twice as far as now. */
static uint64_t reaches_min_time(const Trial *trial)
{
    const double done = (double)trial->session->iteration;
    const double share = trial->task->result->seconds / trial->task->options->min_time;
    return share < 1 ? (uint64_t)ceil(fmin(done / share, 2 * done)) + 1 : 0;
}

/* Every case is tried once, even after an unsafe one, so that the safe ones can be listed. */
static uint64_t next_pause(const Trial *trial)
{
    const Task *task = trial->task;
    const uint64_t done = trial->session->iteration;
    if (task->options->iterations)
        return task->options->iterations;
    if (done == 0)
        return 1;
    uint64_t look = 0;
    if (!trial->session->failure)
        look = judge_next_look(trial->samples, seconds_so_far(trial), task->awaits_end);
    if (!trial->session->failure && look == 0)
        look = reaches_min_time(trial);
    return MIN(look > done ? look : task->result->cases, MOST_ITERATIONS);
}

static void send_order(Trial *trial, Pause pause)
{
    const Options *options = trial->task->options;
    const uint64_t done = trial->session->iteration;
    const uint64_t until = pause == PAUSE_DONE ? next_pause(trial) : 0;
    const bool late = trial->deadline && g_get_monotonic_time() >= trial->deadline;
    Order order = {.kind = ORDER_FINISH};
    if (until > done && !late)
        order = (Order){ORDER_ITERATE, until, trial->deadline * 1000};
    else if (pause == PAUSE_MEMORY)
        trial->stop = STOP_MEMORY;
    else if (pause == PAUSE_DEADLINE || until > done)
        trial->stop = STOP_TIME;
    else
        trial->stop = options->iterations ? STOP_ITERATIONS : STOP_DECIDED;
    worker_send(trial->session->worker, &order, sizeof order);
}

static void supervise(Trial *trial)
{
    for (const Message *message; (message = session_next(trial->session));) {
        if (message->type == MESSAGE_SAMPLE)
            take_sample(trial, &message->sample);
        else if (message->type == MESSAGE_FACT)
            take_fact(trial, message->fact.fact, message->fact.text, message->fact.number);
        else if (message->type == MESSAGE_PAUSED)
            send_order(trial, message->pause);
    }
}

static double heap_between(const Session *session, Phase from, Phase to)
{
    const int64_t before = session->heap_entering[from];
    const int64_t after = session->heap_entering[to];
    return before == NOT_SAMPLED || after == NOT_SAMPLED ? NAN : (double)(after - before);
}

/* Processes and address space also limit the threads and mappings that it can have. */
static bool ran_out_of_its_leak(const Result *result, const Session *session)
{
    const bool takes_room = result_leak_rate(result, metric_table[METRIC_CHILDREN].name) > 0 ||
                            result_leak_rate(result, metric_table[METRIC_MAPPED].name) > 0;
    for (size_t id = 0; id < METRICS; id++)
        if (session->exhausted[id] && (result_leak_rate(result, metric_table[id].name) > 0 ||
                                       (id != METRIC_FDS && takes_room)))
            return true;
    return false;
}

static StopReason stop_reason(const Trial *trial)
{
    const Session *session = trial->session;
    bool exhausted = false;
    for (size_t id = 0; id < METRICS; id++)
        exhausted = exhausted || session->exhausted[id];
    switch (session->ending) {
    case ENDING_FAILED:
    case ENDING_REFUSED:
        return exhausted ? STOP_EXHAUSTED : STOP_FAILED;
    case ENDING_UNSUPPORTED:
        return STOP_UNSUPPORTED;
    case ENDING_INTERRUPTED:
        return STOP_INTERRUPTED;
    case ENDING_MEMORY:
        return STOP_MEMORY;
    default:
        return trial->stop;
    }
}

static void conclude_ending(Result *result, Session *session)
{
    /* No sample saw a runaway inside one step, so none can clear it. */
    const bool unseen = session->ending == ENDING_MEMORY && result->growth != GROWTH_LEAK;
    if (session->ending == ENDING_REFUSED || unseen)
        session_fail(session, VERDICT_ERROR, g_strdup(session_problem(session)));
    const int status = result->program ? result->program->exit_status : 0;
    if (status != 0 && session->ending == ENDING_NORMAL && result->growth != GROWTH_LEAK)
        session_fail(session, VERDICT_ERROR, g_strdup_printf("the program's status is %d", status));
    if (result->stop_reason == STOP_EXHAUSTED && !ran_out_of_its_leak(result, session))
        result->stop_reason = STOP_FAILED;
    if (session->failure) {
        result->verdict = result->stop_reason == STOP_EXHAUSTED ? VERDICT_LEAK : session->verdict;
        result->failure = g_steal_pointer(&session->failure);
    } else if (session->ending == ENDING_UNSUPPORTED) {
        result->verdict = VERDICT_UNSUPPORTED;
        result->reason = g_steal_pointer(&session->reason);
    }
}

static void note_not_measured(const Trial *trial)
{
    Result *result = trial->task->result;
    const bool on_cpu = g_strcmp0(trial->task->device->type, "cpu") == 0;
    for (size_t id = 0; id < METRICS; id++) {
        const char *name = metric_table[id].name;
        const char *why = id == METRIC_DEVICE ? trial->no_device_memory : NULL;
        if (metric_table[id].fitted && !result_metric(result, name))
            result_add_not_measured(result, name, why ? why : "it could not be read")->absent =
                id == METRIC_DEVICE && on_cpu;
    }
}

/* A case that was under way when the worker crashed or hung is unsafe, and the failure names it. */
static void conclude_cases(Trial *trial)
{
    Result *result = trial->task->result;
    Failure *failure = trial->session->failure;
    if (trial->current_case && failure) {
        if (failure->iteration > trial->session->iteration) { /* else an earlier one failed first */
            g_autofree char *cause = failure->cause;
            failure->cause = in_case(trial, cause);
        }
        end_case(trial, true);
    }
    for (char **name = trial->tried_cases; name && *name; name++)
        if (!texts_contain(result->unsafe_cases, *name))
            texts_add_once(&result->safe_cases, *name);
    g_free(trial->current_case);
    g_strfreev(trial->tried_cases);
}

static void conclude(Trial *trial, const char *log)
{
    Result *result = trial->task->result;
    const Session *session = trial->session;
    if (result->program)
        program_check_ending(trial->task, trial->session, log);
    if (result->program && session->ending == ENDING_UNSUPPORTED) /* its rounds show nothing */
        g_array_set_size(trial->samples->iterations, 0);
    result->stop_reason = stop_reason(trial);
    result->phases = (Phases){heap_between(session, PHASE_LOAD, PHASE_SETUP),
                              heap_between(session, PHASE_SETUP, PHASE_LOOP),
                              heap_between(session, PHASE_LOAD, PHASE_EXIT)};
    if (trial->samples->iterations->len > 0) {
        judge(result, trial->samples);
        note_not_measured(trial);
    }
    conclude_cases(trial);
    conclude_ending(result, trial->session);
}

static CsvWriter *open_table(Trial *trial, const char *path, GError **error)
{
    const char *names[COLUMNS];
    const size_t count = trial->task->result->program ? COLUMNS : METRICS;
    for (size_t id = 0; id < count; id++) {
        names[id] = column_name(id);
        trial->row[id] = NOT_SAMPLED;
        if (id >= METRICS || metric_table[id].fitted)
            samples_add_column(trial->samples, names[id],
                               id < METRICS ? metric_table[id].unit : UNIT_COUNT);
    }
    return csv_writer_open(path, names, count, error);
}

/* The file's path inside the run, or NULL after removing one that is not worth keeping. */
static char *keep_if(bool worth_it, const Task *task, const char *path, const char *extension)
{
    if (!worth_it)
        g_remove(path);
    return worth_it ? g_strconcat(task->stem, extension, NULL) : NULL;
}

bool task_may_be_cache(const Task *task)
{
    const Result *result = task->result;
    for (guint i = 0; !result->program && i < result->balances->len; i++)
        if (((const Balance *)result->balances->pdata[i])->rate > 0)
            return false;
    const bool has_time = task->options->time - result->seconds > 2 * result->seconds;
    return result->verdict == VERDICT_LEAK && result->stop_reason == STOP_DECIDED && has_time &&
           result->fate != FATE_UNKNOWN && result_rate_of_fate(result, FATE_LOST) == 0;
}

bool task_measure(Task *task, GError **error)
{
    if (task->result->program && !program_check_file(task))
        return true;
    g_autofree char *csv = g_strdup_printf("%s/%s.csv", task->run_dir, task->stem);
    g_autofree char *log = g_strdup_printf("%s/%s.log", task->run_dir, task->stem);
    g_autoptr(Samples) samples = samples_new();
    Trial trial = {.task = task, .samples = samples};
    trial.csv = open_table(&trial, csv, error);
    if (!trial.csv)
        return false;
    Job job = task_job(task);
    if (task->options->follows_calls)
        job_follow_calls(&job);
    g_autoptr(Sandbox) sandbox = task_sandbox(task, &job, error);
    g_autoptr(Session) session =
        sandbox ? session_start(&job, sandbox, task->options, log, error) : NULL;
    if (session) {
        trial.session = session;
        session->entry_points = task->found->entry_points;
        supervise(&trial);
        conclude(&trial, log);
        /* A program's first worker keeps an account too, which shows its misuse of handles. */
        if (job.records[0] && (!task->options->no_stacks || task->options->gates_handles) &&
            !task_wants_evidence(task))
            task_read_account(task, session, job.records);
        g_free(trial.no_device_memory);
    }
    g_autoptr(GError) unstored = NULL;
    csv_writer_close(trial.csv, &unstored);
    if (!session)
        return false;
    if (unstored) { /* the run ends here, but this result still has its verdict */
        notice("%s", unstored->message);
        interrupt_now();
    }

    GStatBuf printed;
    g_free(task->result->samples);
    task->result->samples = keep_if(!unstored && samples->iterations->len > 0, task, csv, ".csv");
    task->result->log = keep_if(g_stat(log, &printed) == 0 && printed.st_size, task, log, ".log");
    if (task->result->stop_reason == STOP_EXHAUSTED ||
        session_check_machine(session, sandbox, error))
        return true;
    g_prefix_error(error, "cannot measure %s: ", task->scenario->name);
    return false;
}
