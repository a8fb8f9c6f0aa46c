#include "collect/watch/parts.h"

#include "util/util.h"

#include <math.h>
#include <sys/wait.h>

enum { SHELL_SIGNAL_BASE = 128 };

char *ending_describe(int wait_status)
{
    if (WIFEXITED(wait_status))
        return g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
    g_autofree char *name = text_signal(WTERMSIG(wait_status));
    return g_strconcat("was ended by ", name, NULL);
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
    failure->phase = ending->exited ? PHASE_EXIT : failure->phase;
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
    return number == SIGKILL && child_stop_reason(child) == STOP_EXITED;
}

/* Of a process that never got to its exit handlers. A shell passes a signal on as a status. */
static int wait_status_of(const Result *result, const Child *child, bool is_last)
{
    const int own = child_status_of(child, (int64_t)result->watched->pid);
    const int command = child_status(child);
    if (own >= 0 || !is_last)
        return own;
    if (WIFSIGNALED(command)) /* a signal that ends the watch goes to all */
        return child_stop_reason(child) == STOP_EXITED ? -1 : command;
    const int number = WEXITSTATUS(command) - SHELL_SIGNAL_BASE;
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
    const int status = wait_status_of(result, child, is_last && was_cut_short);
    if (!watched->signal && status >= 0 && !result->variant)
        take_wait_status(result, child, status);

    const int command = child_status(child);
    watched->command_status =
        WIFEXITED(command) ? WEXITSTATUS(command) : SHELL_SIGNAL_BASE + WTERMSIG(command);
    watched->command_signal = WIFEXITED(command) ? NULL : text_signal(WTERMSIG(command));
}
