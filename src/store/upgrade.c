#include "store/json.h"

#include <math.h>
#include <string.h>

/* The code was stored only in the cause: "clFinish returned CL_OUT_OF_RESOURCES (-5)". */
static void upgrade_error_code(Failure *failure)
{
    const char *code = strrchr(failure->cause, '(');
    if (!failure->call || failure->error_code || !code)
        return;
    const gint64 number = g_ascii_strtoll(code + 1, NULL, 10);
    failure->error_code = (int)CLAMP(number, G_MININT, G_MAXINT);
}

static Site *add_site(Result *result, const char *type, SiteState state, double rate)
{
    Site *site = site_new();
    site->type = g_strdup(type);
    site->state = state;
    site->rate = rate;
    g_ptr_array_add(result->sites, site);
    return site;
}

/* A result without a blame has only totals of references, and stacks. A few objects that setup made
 * and teardown forgot do not reach a quarter of the iterations. A built-in scenario holds the same
 * in every iteration. */
static void upgrade_to_sites(Result *result)
{
    const double iterations = (double)MAX(result->balance_iterations, 1);
    result->evidence = evidence_new();
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        const double left = balance_outstanding(balance);
        if (left >= fmax(2, iterations / 4))
            add_site(result, balance->type, SITE_FORGOTTEN, left / iterations);
    }
    const bool pinned = result->sites->len > 0;
    for (guint i = 0; i < result->stacks->len; i++) {
        const Stack *stack = result->stacks->pdata[i];
        Site *site = add_site(result, SITE_HEAP, pinned ? SITE_PINNED : SITE_GROWING, stack->rate);
        site->call = g_strdup(stack->call);
        site->proof = result_is_built_in(result) ? PROOF_SAME_HOLDINGS : PROOF_NONE;
        g_ptr_array_unref(site->frames);
        site->frames = g_ptr_array_ref(stack->frames);
    }
}

void upgrade_result(Result *result)
{
    /* The kind was not stored. */
    result->kind = result->watched ? RESULT_PROGRAM : result->driver ? RESULT_SCENARIO : RESULT_LOG;
    if (result->blame == BLAME_NOT_JUDGED && !result->evidence && result->balances->len > 0)
        upgrade_to_sites(result);
    if (result->failure)
        upgrade_error_code(result->failure);
    for (guint i = 0; i < result->not_measured->len; i++) {
        NotMeasured *missing = result->not_measured->pdata[i];
        missing->absent = missing->absent || strcmp(missing->reason, "a CPU device") == 0;
    }
}
