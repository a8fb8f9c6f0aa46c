#include "model/watched.h"

#include <math.h>

Watched *watched_new(void)
{
    Watched *watched = g_new0(Watched, 1);
    watched->exit_status = watched->command_status = NAN;
    watched->holders = g_ptr_array_new_with_free_func((GDestroyNotify)holder_free);
    return watched;
}

void watched_free(Watched *watched)
{
    if (!watched)
        return;
    g_strfreev(watched->command);
    g_strfreev(watched->findings);
    g_strfreev(watched->process);
    g_free(watched->signal);
    g_ptr_array_unref(watched->holders);
    g_free(watched);
}

void watched_add_finding(Watched *watched, char *sentence)
{
    const guint count = watched->findings ? g_strv_length(watched->findings) : 0;
    watched->findings = g_renew(char *, watched->findings, count + 2);
    watched->findings[count] = sentence;
    watched->findings[count + 1] = NULL;
}

Holder *holder_new(void)
{
    Holder *holder = g_new0(Holder, 1);
    holder->frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    return holder;
}

void holder_free(Holder *holder)
{
    g_free(holder->type);
    g_free(holder->call);
    g_ptr_array_unref(holder->frames);
    g_free(holder);
}
