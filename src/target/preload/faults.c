/* Records where the program crashes, and lets the signal take its course. */
#include "target/preload/preload.h"

#include <unistd.h>

/* NOLINTNEXTLINE(*-reserved-identifier, cert-dcl*): this is the C library's other name for it. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *before);

static pid_t process;
static struct sigaction drivers_abort;

static void note_fault(int number)
{
    ProcessEnd *ending = process == getpid() ? &record->ending : NULL;
    if (!ending || ending->signal)
        return;
    ending->signal = number;
    ending->place = thread_place;
    files_save_maps();
    stack_describe(&ending->stack, NULL, NULL);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    if (number == SIGSEGV)
        stack_undo_call_to((uintptr_t)info->si_addr, context);
    note_fault(number);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_drivers_abort(int number, siginfo_t *info, void *context)
{
    note_fault(number);
    if (drivers_abort.sa_flags & SA_SIGINFO)
        drivers_abort.sa_sigaction(number, info, context);
    else
        drivers_abort.sa_handler(number);
}

/* A driver's compiler takes SIGABRT over. Its handler returns, after which abort() ends the process
 * without calling another. So the crash is noted before that handler runs.
 * NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *before)
{
    if (number != SIGABRT || !action || thread_place == IN_APPLICATION ||
        action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN ||
        action->sa_sigaction == on_drivers_abort)
        return __sigaction(number, action, before);
    const struct sigaction earlier = drivers_abort;
    struct sigaction wrapped = drivers_abort = *action;
    wrapped.sa_sigaction = on_drivers_abort;
    wrapped.sa_flags |= SA_SIGINFO;
    const int status = __sigaction(number, &wrapped, before);
    if (before && before->sa_sigaction == on_drivers_abort)
        *before = earlier;
    return status;
}

void faults_catch(void)
{
    static const int faults[] = {FAULT_SIGNALS};
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_ONSTACK | SA_SIGINFO};
    process = getpid();
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        struct sigaction present;
        if (__sigaction(faults[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            __sigaction(faults[i], &action, NULL);
    }
}
