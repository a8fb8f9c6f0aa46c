#include "host/process.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_bool flag;
static _Atomic gint64 limit;

static void on_signal(G_GNUC_UNUSED int signal)
{
    flag = true;
}

void interrupt_catch(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* nohup */
        sigaction(SIGHUP, &action, NULL);
}

bool interrupted(void)
{
    return flag || time_is_up();
}

void interrupt_at(gint64 time)
{
    limit = time;
}

bool time_is_up(void)
{
    const gint64 time = limit;
    return time && g_get_monotonic_time() >= time;
}

void interrupt_now(void)
{
    flag = true;
}

void interrupt_forget(void)
{
    flag = false;
}
