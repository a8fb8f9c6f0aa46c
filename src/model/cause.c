#include "model/cause.h"

Cause *cause_new(void)
{
    return g_new0(Cause, 1);
}

void cause_free(Cause *cause)
{
    if (!cause)
        return;
    g_free(cause->id);
    g_free(cause->title);
    g_free(cause->known);
    g_free(cause->subject);
    g_free(cause->call);
    stack_free(cause->stack);
    g_strfreev(cause->scenarios);
    g_strfreev(cause->drivers);
    g_free(cause);
}

Cause *causes_find(const GPtrArray *causes, const char *id)
{
    for (guint i = 0; i < causes->len; i++)
        if (g_str_equal(((const Cause *)causes->pdata[i])->id, id))
            return causes->pdata[i];
    return NULL;
}

bool causes_any_known(const GPtrArray *causes)
{
    for (guint i = 0; i < causes->len; i++)
        if (((const Cause *)causes->pdata[i])->known)
            return true;
    return false;
}
