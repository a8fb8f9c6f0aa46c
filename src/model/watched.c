#include "model/watched.h"

#include <math.h>

RepeatedCall *repeated_call_new(void)
{
    return g_new0(RepeatedCall, 1);
}

static void repeated_call_free(RepeatedCall *repeated)
{
    g_free(repeated->call);
    g_free(repeated);
}

Watched *watched_new(void)
{
    Watched *watched = g_new0(Watched, 1);
    watched->exit_status = watched->command_status = watched->stood_still = NAN;
    watched->loops = g_ptr_array_new_with_free_func((GDestroyNotify)repeated_call_free);
    return watched;
}

void watched_free(Watched *watched)
{
    if (!watched)
        return;
    g_strfreev(watched->command);
    g_strfreev(watched->sentences);
    g_strfreev(watched->process);
    g_free(watched->rank);
    g_free(watched->signal);
    g_free(watched->command_signal);
    g_free(watched->missing_call);
    g_free(watched->other_loop);
    g_free(watched->problem);
    g_strfreev(watched->phases);
    g_ptr_array_unref(watched->loops);
    g_free(watched);
}
