#include "target/worker/worker.h"

#undef NDEBUG /* for the declaration of __assert_fail */
#include <assert.h>
#include <errno.h>
#include <sched.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver that ran short has usually given back the few that it was holding at that moment. */
enum { SPARE = 16 };

static bool out_of_descriptors(void)
{
    int copies[SPARE];
    size_t count = 0;
    while (count < SPARE && (copies[count] = dup(MESSAGES_FD)) >= 0)
        count++;
    for (size_t i = 0; i < count; i++)
        close(copies[i]);
    return count < SPARE;
}

/* Shared anonymous mappings never merge, so each takes a slot. */
static bool out_of_mappings(void)
{
    void *pages[SPARE];
    size_t count = 0;
    while (count < SPARE && (pages[count] = mmap(NULL, 1, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1,
                                                 0)) != MAP_FAILED)
        count++;
    for (size_t i = 0; i < count; i++)
        munmap(pages[i], 1);
    return count < SPARE;
}

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

/* pthread_create is not safe in a handler. A thread needs a task, which a child that has not been
 * waited for also holds, and room for its stack. */
static bool out_of_threads(void)
{
    enum { STACK_ROOM = SPARE * (8 << 20) };
    void *room = mmap(NULL, STACK_ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return true;
    pid_t children[SPARE];
    size_t count = 0;
    while (count < SPARE && (children[count] = clone(do_nothing, (char *)room + STACK_ROOM,
                                                     CLONE_VM | CLONE_VFORK, NULL)) > 0)
        count++;
    /* An emulator or a sandbox may refuse this form of clone, with another error. */
    const bool at_limit = count < SPARE && (errno == EAGAIN || errno == ENOMEM);
    for (size_t i = 0; i < count; i++)
        waitpid(children[i], NULL, __WCLONE);
    munmap(room, STACK_ROOM);
    return at_limit;
}

void send_exhausted(void)
{
    if (out_of_descriptors())
        send_fact(FACT_EXHAUSTED, "", METRIC_FDS);
    if (out_of_mappings())
        send_fact(FACT_EXHAUSTED, "", METRIC_MAPPINGS);
    if (out_of_threads())
        send_fact(FACT_EXHAUSTED, "", METRIC_THREADS);
}

static pid_t worker;

static void send_own_backtrace(int signal, int status)
{
    uint64_t addresses[DEEPEST_BACKTRACE];
    send_backtrace(signal, status, addresses, stack_from_signal(addresses));
}

/* clleak still needs this process's memory map. */
static _Noreturn void end_with_backtrace(int signal, int status)
{
    send_exhausted();
    send_own_backtrace(signal, status);
    for (;;)
        pause();
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    if (getpid() != worker) { /* a forked child's death is its own */
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(signal);
        return;
    }
    if (signal == SIGSEGV)
        stack_undo_call_to((uintptr_t)info->si_addr, context);
    if (signal != BACKTRACE_SIGNAL)
        end_with_backtrace(signal, 0);
    const int saved_errno = errno;
    send_own_backtrace(signal, 0);
    errno = saved_errno;
}

/* LLVM takes SIGABRT over. Its handler puts ours back and returns, after which the C library's
 * abort would end the process without a backtrace. */
EXPORTED void abort(void)
{
    raise(SIGABRT);
    raise(SIGABRT);
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
    _exit(EXIT_FAILURE);
}

/* The C library's would call its own abort.
 * NOLINTNEXTLINE(*-reserved-identifier, cert-dcl*, readability-inconsistent-declaration-*) */
EXPORTED void __assert_fail(const char *assertion, const char *file, unsigned line,
                            const char *function)
{
    dprintf(STDERR_FILENO, "%s:%u: %s: Assertion `%s' failed.\n", file, line,
            function ? function : "?", assertion);
    abort();
}

bool exit_is_crash;

static void on_exit_called(int status, void *unused)
{
    (void)unused;
    if (exit_is_crash && getpid() == worker)
        end_with_backtrace(0, status);
}

void crash_handlers_install(void)
{
    static alignas(max_align_t) char room[256 * 1024];
    worker = getpid();
    threads_get_signal_stacks = true;
    on_exit(on_exit_called, NULL);
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, BACKTRACE_SIGNAL};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}
