#include "collect/run/run.h"

enum { MOST_CASES = 10000 };

void cases_begin(Cases *cases, const char *name)
{
    if (!cases->names) {
        cases->names = g_ptr_array_new_with_free_func(g_free);
        cases->unsafe = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    g_free(cases->current);
    cases->current = g_utf8_make_valid(name, -1);
}

static void record(Cases *cases, bool unsafe)
{
    g_autofree char *name = g_steal_pointer(&cases->current);
    const bool known = g_hash_table_contains(cases->unsafe, name);
    if (!known && cases->names->len < MOST_CASES)
        g_ptr_array_add(cases->names, g_strdup(name));
    if (unsafe || (!known && cases->names->len < MOST_CASES))
        g_hash_table_insert(cases->unsafe, g_strdup(name), GINT_TO_POINTER(unsafe));
}

static char *in_case(const Cases *cases, const char *cause)
{
    return g_strdup_printf("%s, in the case \"%s\"", cause, cases->current);
}

void cases_end(Cases *cases, const char *damage, Session *session)
{
    if (!cases->current)
        return;
    if (*damage)
        session_fail(session, VERDICT_CRASH, in_case(cases, damage));
    record(cases, *damage);
}

static char **names_where(const Cases *cases, bool unsafe)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < cases->names->len; i++)
        if ((g_hash_table_lookup(cases->unsafe, cases->names->pdata[i]) != NULL) == unsafe)
            g_strv_builder_add(names, cases->names->pdata[i]);
    return g_strv_builder_end(names);
}

void cases_conclude(Cases *cases, Session *session, Result *result)
{
    if (!cases->names)
        return;
    Failure *failure = session->failure;
    if (cases->current && failure) {
        if (failure->iteration > session->iteration) { /* else an earlier case failed first */
            g_autofree char *cause = failure->cause;
            failure->cause = in_case(cases, cause);
        }
        record(cases, true);
    }
    result->safe_cases = names_where(cases, false);
    result->unsafe_cases = names_where(cases, true);
    g_free(cases->current);
    g_hash_table_unref(cases->unsafe);
    g_ptr_array_unref(cases->names);
}
