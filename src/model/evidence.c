#include "model/evidence.h"

#include <math.h>

const char *const finding_kind_names[] = {
    "kept-references",
    "own-heap",
    "library-heap",
    "queued-commands",
    "kept-callbacks",
    "driver-heap",
    "pinned-heap",
    "unpinned-builds",
    "layer-heap",
    "loader-heap",
    "driver-resource",
    "own-resource",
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
    "after-misuse",
    "grows-with-input",
    "undecided",
    "fills-allocated",
    "allocator-retention",
    "new-code",
    "drained",
    "bounded-objects",
    "runtime-heap",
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

const char *const misuse_kind_names[] = {"released-twice", "used-after-release", NULL};

Misuse *misuse_new(void)
{
    Misuse *misuse = g_new0(Misuse, 1);
    misuse->frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    misuse->released_at = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    return misuse;
}

void misuse_free(Misuse *misuse)
{
    g_free(misuse->type);
    g_free(misuse->call);
    g_ptr_array_unref(misuse->frames);
    g_ptr_array_unref(misuse->released_at);
    g_free(misuse);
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

Holding *holding_new(void)
{
    Holding *holding = g_new0(Holding, 1);
    holding->levels = g_array_new(FALSE, FALSE, sizeof(double));
    return holding;
}

void holding_free(Holding *holding)
{
    g_free(holding->name);
    g_array_unref(holding->levels);
    g_free(holding);
}

const char *holding_name(size_t id)
{
    static const char *const others[] = {"bytes",    "used",        "built",
                                         "commands", "user_events", "callbacks"};
    return id < OBJECT_TYPES ? object_type_names[id] : others[id - OBJECT_TYPES];
}

bool evidence_is_complete(const Evidence *evidence)
{
    return !evidence->second_loader && !evidence->too_many_functions &&
           !evidence->too_many_references && !evidence->uncounted_extension;
}

const Holding *evidence_holding(const Evidence *evidence, size_t id)
{
    for (guint i = 0; i < evidence->holdings->len; i++)
        if (g_str_equal(((const Holding *)evidence->holdings->pdata[i])->name, holding_name(id)))
            return evidence->holdings->pdata[i];
    return NULL;
}

Evidence *evidence_new(void)
{
    Evidence *evidence = g_new0(Evidence, 1);
    evidence->grows_in = g_ptr_array_new_with_free_func((GDestroyNotify)call_growth_free);
    evidence->loop_end = NAN;
    evidence->iterations = g_array_new(FALSE, FALSE, sizeof(double));
    evidence->holdings = g_ptr_array_new_with_free_func((GDestroyNotify)holding_free);
    evidence->retired.new_code = g_array_new(FALSE, FALSE, sizeof(double));
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    if (!evidence)
        return;
    g_ptr_array_unref(evidence->grows_in);
    g_strfreev(evidence->layers);
    g_free(evidence->uncounted_extension);
    g_array_unref(evidence->iterations);
    g_ptr_array_unref(evidence->holdings);
    g_array_unref(evidence->retired.new_code);
    g_free(evidence);
}

Finding *finding_new(void)
{
    Finding *finding = g_new0(Finding, 1);
    finding->rate = finding->bytes = NAN;
    return finding;
}

void finding_free(Finding *finding)
{
    g_free(finding->subject);
    g_free(finding);
}
