#include "collect/watch/parts.h"

#include "analysis/judge.h"
#include "analysis/watch/watch.h"

#include <math.h>
#include <sys/wait.h>

enum { FEWEST_MARKS = 3, SHORTEST_IDLE_SECONDS = 1, SHELL_SIGNAL_BASE = 128 };

Result *watched_result(char **command, char **arguments, pid_t pid)
{
    Result *result = result_new();
    result->kind = RESULT_PROGRAM;
    result->watched = watched_new();
    result->watched->command = g_strdupv(command);
    result->watched->process = g_strdupv(arguments);
    result->watched->pid = (guint64)pid;
    return result;
}

/* Stores each call that has samples, and the loop that the marker leaves out. */
static SeriesId choose_marker(Watched *watched, const Process *process, CallId per)
{
    const RepeatedCall *named = NULL;
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++) {
        const SeriesCount *calls = &process->record->calls[call];
        if (process->rows[call]->len == 0)
            continue;
        RepeatedCall *repeated = repeated_call_new();
        *repeated =
            (RepeatedCall){g_strdup(call_names[call]), calls->count, calls->first, calls->last};
        g_ptr_array_add(watched->loops, repeated);
        named = call == per ? repeated : named;
    }
    if (per == NO_LOOP && process->rows[SERIES_MARKS]->len >= FEWEST_MARKS)
        return SERIES_MARKS;
    const RepeatedCall *marker = per == NO_LOOP ? loop_choose(watched->loops) : named;
    const RepeatedCall *other = marker ? loop_elsewhere(watched->loops, marker) : NULL;
    watched->other_loop = other ? g_strdup(other->call) : NULL;
    return marker ? call_by_name(marker->call) : NO_LOOP;
}

/* When it was last known to run. */
static int64_t process_last_seen_ns(const Process *process)
{
    const GArray *timeline = process->timeline, *checkpoints = process->checkpoints;
    int64_t last = process->record->began_ns;
    if (timeline->len > 0)
        last = MAX(last, last_row(timeline)->time_ns);
    if (checkpoints->len > 0)
        last = MAX(last, g_array_index(checkpoints, Checkpoint, checkpoints->len - 1).time_ns);
    return last;
}

static void set_per(Result *result, const char *per)
{
    g_free(result->per);
    result->per = g_utf8_make_valid(per, -1);
}

static const char *name_of_iteration(const Record *record, SeriesId marker)
{
    const char *given = record->iteration_name;
    if (marker == SERIES_MARKS)
        return *given && !g_str_equal(given, PER_WITHOUT_LOOP) ? given : "iteration";
    return marker == NO_LOOP ? PER_WITHOUT_LOOP : call_names[marker];
}

static const char *why_not_measured(MetricId id, const Record *record, SeriesId marker)
{
    if (id == METRIC_DISK)
        return "a watched program uses its own directories";
    if (id == METRIC_DEVICE && record->identity.cpu)
        return "a CPU device";
    if (marker == NO_LOOP)
        return "no loop";
    if (id == METRIC_DEVICE)
        return record->identity.device[0] ? record->device_problem : "no device was used";
    return metric_table[id].unit == UNIT_BYTES && record->heap_problem[0] ? record->heap_problem
                                                                          : "/proc cannot be read";
}

static void note_not_measured(Result *result, const Record *record, SeriesId marker)
{
    for (size_t id = 0; id <= METRIC_DEVICE; id++)
        if (!result_metric(result, metric_table[id].name))
            result_add_not_measured(result, metric_table[id].name,
                                    why_not_measured((MetricId)id, record, marker))
                ->absent =
                id == METRIC_DEVICE && (record->identity.cpu || !record->identity.device[0]);
}

static int64_t last_call_ns(const Process *process)
{
    int64_t last = process->record->began_ns;
    for (SeriesId series = FIRST_CALL; series < SERIES; series++)
        if (process->rows[series]->len > 0 &&
            (series == SERIES_MARKS || !call_is_minor((CallId)series)))
            last = MAX(last, last_row(process->rows[series])->time_ns);
    return last;
}

static void describe_life(Watched *watched, const Process *process)
{
    const Record *record = process->record;
    watched->running = process->running;
    watched->reached_exit = record->ending.exited;
    watched->last_call = process_seconds(process, last_call_ns(process));
    watched->lifetime = process_seconds(process, process_last_seen_ns(process));
    if (record->log_error)
        watched->problem =
            g_strconcat("its record is cut short: ", g_strerror(record->log_error), NULL);
    else if (record->log_has_gaps)
        watched->problem = g_strdup("its record has gaps, since it had no descriptor free");
    else if (record->heap_problem[0])
        watched->problem =
            g_strconcat("its memory could not be measured: ", record->heap_problem, NULL);
    for (guint i = 0; i < process->phases->len; i++) {
        watched->phases = g_renew(char *, watched->phases, i + 2);
        watched->phases[i] = g_strdup(process->phases->pdata[i]);
        watched->phases[i + 1] = NULL;
    }
}

static double heap_since_start(const Record *record, int64_t heap)
{
    const int64_t start = record->first_heap.application + record->first_heap.driver;
    return heap == NOT_SAMPLED ? NAN : (double)(heap - start);
}

static void describe_loop(Result *result, const Process *process, const GArray *rows)
{
    Watched *watched = result->watched;
    const WatchRow *first = first_row(rows), *last = last_row(rows);
    result->phases.setup = heap_since_start(process->record, first->value[METRIC_HEAP]);
    result->seconds = (double)(last->time_ns - first->time_ns) / 1e9;
    watched->allocator_keeps = (guint64)MAX(last->allocator_keeps, 0);
    /* A program that is stopped long after its last iteration may have been hanging. */
    const double idle = watched->lifetime - process_seconds(process, last->time_ns);
    if (!watched->reached_exit && idle > fmax(0.5, result->seconds / 4))
        watched->stood_still = idle;
}

Samples *assess_calls(Result *result, const Process *process, CallId per)
{
    const Record *record = process->record;
    Watched *watched = result->watched;
    const SeriesId marker = choose_marker(watched, process, per);
    Samples *samples = curves_of_loop(process, marker);
    set_per(result, name_of_iteration(record, marker));
    describe_life(watched, process);
    watched->other_devices = record->identity.others;
    watched->no_kernel = record->launches == 0;
    watched->marked = marker == SERIES_MARKS;
    result->phases.kept_after_teardown = heap_since_start(record, record->ending.heap);
    if (marker == NO_LOOP)
        watched->missing_call = g_strdup(call_names[per]);
    else
        describe_loop(result, process, process->rows[marker]);
    account_to_result(process, marker, result);
    judge(result, samples);
    result->balance_iterations = result->iterations;
    note_not_measured(result, record, marker);
    return samples;
}

static void judge_by_clock(Result *result, const Samples *samples, double seconds)
{
    set_per(result, PER_SECOND);
    result->seconds = seconds;
    judge(result, samples);
}

Samples *assess_parent(Result *result, const Process *process)
{
    Samples *samples = curves_of_timeline(process->timeline, process->record->began_ns);
    describe_life(result->watched, process);
    result->watched->is_parent = true;
    account_to_result(process, NO_LOOP, result);
    judge_by_clock(result, samples, result->watched->lifetime);
    return samples;
}

void assess_from_outside(Result *result, const Samples *samples, double seconds)
{
    result->watched->from_outside = true;
    result->evidence = evidence_new();
    result->evidence->loop_end = 0;
    judge_by_clock(result, samples, seconds);
}

static double growth_of_column(const Samples *samples, MetricId id)
{
    const GArray *values = samples_column(samples, metric_table[id].name)->values;
    return values->len
               ? g_array_index(values, double, values->len - 1) - g_array_index(values, double, 0)
               : 0;
}

static void drop_column(Samples *samples, MetricId id)
{
    g_ptr_array_remove(samples->columns, (gpointer)samples_column(samples, metric_table[id].name));
}

/* The heap's sites have been judged with the calls, and with them the pages that they fill. */
Samples *assess_idle_time(Result *result, const Process *process)
{
    const int64_t from = last_call_ns(process);
    const double seconds = (double)(process_last_seen_ns(process) - from) / 1e9;
    if (seconds < SHORTEST_IDLE_SECONDS)
        return NULL;
    Samples *samples = curves_of_timeline(process->timeline, from);
    if (4 * growth_of_column(samples, METRIC_HEAP) > growth_of_column(samples, METRIC_RSS))
        drop_column(samples, METRIC_RSS);
    drop_column(samples, METRIC_HEAP);
    drop_column(samples, METRIC_HEAP_APPLICATION);
    drop_column(samples, METRIC_HEAP_DRIVER);
    describe_life(result->watched, process);
    g_clear_pointer(&result->watched->phases, g_strfreev);
    assess_from_outside(result, samples, seconds);
    return samples;
}

static Failure *crash(Result *result, int number, const char *where)
{
    g_autofree char *name = text_signal(number);
    Failure *failure = failure_new();
    failure->phase = result->iterations > 1 ? PHASE_LOOP : PHASE_SETUP;
    failure->iteration = result->iterations;
    failure->signal = g_strdup(name);
    failure->cause = g_strconcat(name, where, NULL);
    result->failure = failure;
    result->verdict = VERDICT_CRASH;
    result->stop_reason = STOP_FAILED;
    return failure;
}

/* The handler's caller is the C library's return from a signal. */
static Stack *crash_stack(const Process *process)
{
    ProcessEnd *ending = &process->record->ending;
    Stack *stack = stack_new();
    g_ptr_array_unref(stack->frames);
    stack->frames = process_frames(process, &(SiteLog){.stack = &ending->stack});
    stack->call = g_strdup(call_names[ending->place]);
    stack->place = ending->place == IN_APPLICATION ? PLACE_APPLICATION : PLACE_OPENCL;
    if (stack->frames->len > 1)
        g_ptr_array_remove_index(stack->frames, 0);
    return stack;
}

void ending_from_record(Result *result, const Process *process)
{
    const ProcessEnd *ending = &process->record->ending;
    if (!ending->signal) {
        result->watched->exit_status = ending->exited ? (double)ending->status : NAN;
        return;
    }
    const char *call = call_names[ending->place];
    g_autofree char *where = g_strconcat(" in ",
                                         call                         ? call
                                         : ending->place == IN_DRIVER ? "the driver"
                                                                      : "the application",
                                         NULL);
    Failure *failure = crash(result, ending->signal, where);
    failure->call = g_strdup(call);
    failure->phase = ending->is_exiting || ending->exited ? PHASE_EXIT : failure->phase;
    g_ptr_array_add(failure->backtraces, crash_stack(process));
    result->watched->signal = g_strdup(failure->signal);
}

/* A signal that asks a program to end is no crash. */
static bool is_crash(int number, const Child *child)
{
    static const int faults[] = {FAULT_SIGNALS};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        if (number == faults[i])
            return true;
    return number == SIGKILL && child->stop_reason == STOP_EXITED;
}

/* -1 where it is unknown. With `ends_command`, the way in which the command ended is the process's
 * own, and a shell passes a signal on as a status. */
static int wait_status_of(const Child *child, pid_t pid, bool ends_command)
{
    gpointer own;
    if (g_hash_table_lookup_extended(child->statuses, GINT_TO_POINTER(pid), NULL, &own))
        return GPOINTER_TO_INT(own);
    if (pid == child->pid)
        return child->status;
    if (!ends_command)
        return -1;
    if (WIFSIGNALED(child->status)) /* a signal that ends the watch goes to all */
        return child->stop_reason == STOP_EXITED ? -1 : child->status;
    const int number = WEXITSTATUS(child->status) - SHELL_SIGNAL_BASE;
    return number > 0 && number < NSIG ? W_EXITCODE(0, number) : -1;
}

static void take_wait_status(Result *result, const Child *child, int status)
{
    Watched *watched = result->watched;
    if (WIFEXITED(status)) {
        watched->exit_status = WEXITSTATUS(status);
        return;
    }
    watched->exit_status = NAN;
    watched->signal = text_signal(WTERMSIG(status));
    if (is_crash(WTERMSIG(status), child))
        crash(result, WTERMSIG(status),
              WTERMSIG(status) == SIGKILL ? ", from outside or for want of memory" : "");
}

void ending_from_command(Result *result, const Child *child, bool is_last)
{
    Watched *watched = result->watched;
    const bool was_cut_short = isnan(watched->exit_status) && !watched->signal;
    const int status = wait_status_of(child, (pid_t)watched->pid, is_last && was_cut_short);
    if (!watched->signal && status >= 0 && !result->variant)
        take_wait_status(result, child, status);

    const int command = child->status;
    watched->command_status =
        WIFEXITED(command) ? WEXITSTATUS(command) : SHELL_SIGNAL_BASE + WTERMSIG(command);
    watched->command_signal = WIFEXITED(command) ? NULL : text_signal(WTERMSIG(command));
}
