#include "model/evidence.h"

#include <math.h>

const char *const finding_kind_names[] = {
    "kept-references",
    "own-heap",
    "library-heap",
    "driver-heap",
    "pinned-heap",
    "unpinned-builds",
    "layer-heap",
    "loader-heap",
    "driver-resource",
    "unexplained",
    "not-counted",
    "outside-calls",
    "inside-driver",
    "second-loader",
    "too-many-functions",
    "unsettled-count",
    "uncounted-extension",
    "backlog",
    "callbacks",
    "through-layer",
    "new-code",
    "drained",
    "bounded-objects",
    "runtime-heap",
    "fills-allocated",
    NULL,
};

Balance *balance_new(void)
{
    Balance *balance = g_new0(Balance, 1);
    balance->rate = NAN;
    return balance;
}

void balance_free(Balance *balance)
{
    g_free(balance->type);
    g_free(balance);
}

double balance_outstanding(const Balance *balance)
{
    return (double)balance->created + (double)balance->retained - (double)balance->released;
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
    g_free(holder->through);
    g_ptr_array_unref(holder->frames);
    g_free(holder);
}

CallGrowth *call_growth_new(void)
{
    return g_new0(CallGrowth, 1);
}

static void call_growth_free(CallGrowth *growth)
{
    g_free(growth->call);
    g_free(growth);
}

Evidence *evidence_new(void)
{
    Evidence *evidence = g_new0(Evidence, 1);
    evidence->grows_in = g_ptr_array_new_with_free_func((GDestroyNotify)call_growth_free);
    evidence->new_code = g_array_new(FALSE, FALSE, sizeof(double));
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    if (!evidence)
        return;
    g_ptr_array_unref(evidence->grows_in);
    g_strfreev(evidence->layers);
    g_free(evidence->uncounted_extension);
    g_array_unref(evidence->new_code);
    g_free(evidence);
}

Finding *finding_new(void)
{
    Finding *finding = g_new0(Finding, 1);
    finding->rate = NAN;
    return finding;
}

void finding_free(Finding *finding)
{
    g_free(finding->subject);
    g_free(finding);
}
