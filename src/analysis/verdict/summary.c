/* From judged sites to what a result shows of them: its references, stacks, fate and findings. */
#include "analysis/verdict/verdict.h"

#include <math.h>

enum { MOST_STACKS = 32 };

/* A block is lost by itself where it is a root. A stale pointer can hide that for most of a site's
 * blocks, so this share is enough. */
static const double LEAST_SHARE_LOST = 0.1;

/* The user may have been given the block, if the function that they called is named for that. An
 * event loop and a thread of the library's may give them anything. */
static bool library_lost_blocks(const Site *site)
{
    guint at = 0;
    if (!g_ptr_array_find(site->frames, frames_first_own(site->frames), &at) ||
        (at > 0 && (frame_is(site->frames->pdata[at - 1], FRAME_NAMED_LIKE_ALLOCATOR) ||
                    frame_is(site->frames->pdata[at - 1], FRAME_NAMED_LIKE_CONSTRUCTOR))))
        return false;
    while (at-- > 0)
        if (frame_is(site->frames->pdata[at], FRAME_EVENT_LOOP))
            return false;
    return (double)site->roots > LEAST_SHARE_LOST * (double)site->held;
}

/* If the user kept something of the library's that owns the objects, such as a plan or a graph,
 * then the library's heap would grow too. */
static bool library_lost_objects(const Site *site, const Result *result)
{
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *blocks = result->sites->pdata[i];
        if (site_is_heap(blocks) && blocks->state > SITE_IN_USE &&
            g_strcmp0(blocks->library, site->library) == 0 && !library_lost_blocks(blocks))
            return false;
    }
    return !site->handed_over && 2 * site->left >= site->held;
}

/* What a library returns to a script or to unseen code cannot be followed, which is no evidence. */
const char *site_leaking_library(const Site *site, const Result *result)
{
    const Frame *maker = site_maker(site), *own = frames_first_own(site->frames);
    if (result->kind != RESULT_PROGRAM || !site->library || !maker || maker->script ||
        frame_is(maker, FRAME_LANGUAGE_RUNTIME) ||
        (own ? own->script || g_strcmp0(own->module, maker->module) == 0
             : frames_end_unseen(site->frames)))
        return NULL;
    const bool has_evidence =
        site_is_heap(site) ? library_lost_blocks(site) : library_lost_objects(site, result);
    return has_evidence ? maker->module : NULL;
}

/* What the program pins in the driver comes after its own sites. */
static int standing(const Site *site)
{
    if (site->state == SITE_PINNED && site->leaked == 0)
        return -1;
    return 2 * (int)site_growth(site) + (site->state == SITE_GROWS) - (site->state == SITE_PINNED);
}

static int largest_leak_first(gconstpointer a, gconstpointer b)
{
    const Site *one = *(Site *const *)a, *other = *(Site *const *)b;
    if (standing(one) != standing(other))
        return standing(other) - standing(one);
    if (one->leaked != other->leaked)
        return one->leaked > other->leaked ? -1 : 1;
    if (site_is_heap(one) != site_is_heap(other))
        return site_is_heap(one) ? 1 : -1;
    if (one->bytes != other->bytes)
        return one->bytes > other->bytes ? -1 : 1;
    return (one->held < other->held) - (one->held > other->held);
}

static bool is_same_line(const Frame *one, const Frame *other)
{
    return g_strcmp0(one->module, other->module) == 0 && g_strcmp0(one->file, other->file) == 0 &&
           (one->file ? one->line == other->line : one->offset == other->offset);
}

/* One line has one entry, however many stacks lead to it. */
static KeptReferences *kept_by_line(Result *result, const Site *site)
{
    const bool is_retain = site_is_retained_too_often(site);
    const GPtrArray *frames = is_retain ? site->retained_at : site->frames;
    const char *call =
        is_retain ? call_names[call_that_counts(site->type, EFFECT_RETAINS)] : site->call;
    const Frame *own = frames_first_own(frames), *line = own ? own : site_maker(site);
    for (guint i = 0; line && i < result->references->len; i++) {
        KeptReferences *known = result->references->pdata[i];
        if (known->frames->len > 0 && is_same_line(known->frames->pdata[0], line) &&
            g_str_equal(known->type, site->type) && g_str_equal(known->call, call))
            return known;
    }
    KeptReferences *kept = kept_references_new();
    kept->type = g_strdup(site->type);
    kept->call = g_strdup(call);
    kept->through = g_strdup(site->library);
    kept->by_library = !is_retain && site_leaking_library(site, result);
    guint first = 0;
    g_ptr_array_find((GPtrArray *)frames, line, &first);
    for (guint i = first; i < frames->len; i++)
        g_ptr_array_add(kept->frames, frame_copy(frames->pdata[i]));
    g_ptr_array_add(result->references, kept);
    return kept;
}

static void add_references(Result *result, const Site *site)
{
    Balance *balance = (Balance *)result_balance(result, site->type);
    if (balance && result->kind == RESULT_SCENARIO) {
        balance->rate += site->rate;
        balance->rose_late |= site->state >= SITE_UNDECIDED;
    }
    if (!site->call || (site->rate == 0 && site->left == 0))
        return;
    KeptReferences *kept = kept_by_line(result, site);
    kept->rate += site->rate;
    kept->held += site->left;
}

static void add_growth_in_call(GPtrArray *grows_in, const Site *site)
{
    for (guint i = 0; i < grows_in->len; i++) {
        CallGrowth *known = grows_in->pdata[i];
        if (g_str_equal(known->call, site->call)) {
            known->rate += site->rate;
            return;
        }
    }
    CallGrowth *growth = call_growth_new();
    *growth = (CallGrowth){g_strdup(site->call), site->rate};
    g_ptr_array_add(grows_in, growth);
}

static int fastest_first(gconstpointer a, gconstpointer b)
{
    const double one = (*(Stack *const *)a)->rate, other = (*(Stack *const *)b)->rate;
    return (one < other) - (one > other);
}

/* Beside a leak of the driver's own, what the application pins there is no stack to report. */
static void add_stacks(Result *result)
{
    bool any_proof = false;
    for (guint i = 0; i < result->sites->len; i++)
        any_proof |= ((const Site *)result->sites->pdata[i])->proof != PROOF_NONE;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (!site_is_heap(site) || site->rate == 0 || site->is_rest)
            continue;
        if (site->call)
            add_growth_in_call(result->evidence->grows_in, site);
        if (site->state != SITE_PINNED || (site->place == PLACE_OPENCL && !any_proof))
            g_ptr_array_add(result->stacks,
                            stack_copy(&(Stack){site->rate, site->blocks, site->call, site->place,
                                                site->fate, site->frames}));
    }
    g_ptr_array_sort(result->stacks, fastest_first);
    g_ptr_array_set_size(result->stacks, (gint)MIN(result->stacks->len, MOST_STACKS));
}

/* What a doubling container seems to grow by depends on where in its cycle a run ends. */
static void describe_stacks(Result *result)
{
    const Metric *heap = result_metric(result, metric_table[METRIC_HEAP].name);
    const bool leaks = heap && heap->fit.verdict == GROWTH_LEAK;
    double explained = 0;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        explained += site_is_heap(site) && !site->is_rest ? site->rate : 0;
    }
    result->fate = FATE_UNKNOWN;
    for (Fate fate = FATE_LOST; fate <= FATE_RELEASED; fate++)
        if (result_rate_of_fate(result, fate) > result_rate_of_fate(result, result->fate))
            result->fate = fate;
    result->stacks_share = NAN;
    if (leaks && explained > 0)
        result->stacks_share = fmin(
            explained / (heap->fit.shape == SHAPE_DOUBLING ? heap->fit.rate_low : heap->fit.rate),
            1);
    const Site *first = result->sites->len ? result->sites->pdata[0] : NULL;
    const bool is_missed = leaks && explained == 0 &&
                           (result->kind == RESULT_SCENARIO || (first && site_leaks_itself(first)));
    if (!is_missed)
        g_clear_pointer(&result->stacks_note, g_free);
    else if (!result->stacks_note)
        result->stacks_note = g_strdup("no one stack kept growing late in the loop");
}

/* The sites are in order, so the first in a state is the largest. */
static void add_growth_that_is_no_leak(Result *result)
{
    for (guint i = 0; i < result->sites->len && result->kind == RESULT_PROGRAM; i++) {
        const Site *site = result->sites->pdata[i];
        const FindingKind kind =
            site->state == SITE_GROWS ? FINDING_GROWS_WITH_INPUT : FINDING_UNDECIDED;
        if ((site->state == SITE_GROWS || (i == 0 && site->state == SITE_UNDECIDED)) &&
            !result_has_finding(result, kind))
            result_add_finding(result, kind, site->type, NAN)->bytes = site->leaked;
    }
}

void sites_summarize(Result *result)
{
    g_ptr_array_sort(result->sites, largest_leak_first);
    g_ptr_array_set_size(result->references, 0);
    g_ptr_array_set_size(result->stacks, 0);
    g_ptr_array_set_size(result->findings, 0);
    g_ptr_array_set_size(result->evidence->grows_in, 0);
    for (guint i = 0; i < result->balances->len && result->kind == RESULT_SCENARIO; i++) {
        Balance *balance = result->balances->pdata[i];
        balance->rate = 0;
        balance->rose_late = false;
    }
    for (guint i = 0; i < result->sites->len; i++)
        if (!site_is_heap(result->sites->pdata[i]) && !site_is_resource(result->sites->pdata[i]))
            add_references(result, result->sites->pdata[i]);
    add_stacks(result);
    describe_stacks(result);
    add_growth_that_is_no_leak(result);
}

static bool is_behind(const Site *site, const Finding *finding)
{
    const bool is_own = site_leaks_itself(site) && site->place != PLACE_OPENCL;
    const bool is_subject = g_strcmp0(site->type, finding->subject) == 0;
    switch (finding->kind) {
    case FINDING_KEPT_REFERENCES:
    case FINDING_OWN_RESOURCE:
        return is_own && is_subject;
    case FINDING_OWN_HEAP:
    case FINDING_LIBRARY_HEAP:
        return is_own && site_is_heap(site);
    case FINDING_DRIVER_HEAP:
    case FINDING_UNPINNED_BUILDS:
        return site->proof && site_is_heap(site);
    case FINDING_DRIVER_RESOURCE:
        return site_leaks_itself(site) && is_subject;
    case FINDING_QUEUED_COMMANDS:
    case FINDING_KEPT_CALLBACKS:
        return site->state == SITE_PINNED && frames_first_own(site->frames);
    case FINDING_GROWS_WITH_INPUT:
        return site->state == SITE_GROWS;
    case FINDING_UNDECIDED:
        return site->state == SITE_UNDECIDED;
    case FINDING_FILLS_ALLOCATED:
        return site->held == 1 && (double)site->bytes >= finding->bytes;
    default:
        return false;
    }
}

/* Two stacks are one place to a user where the same lines of theirs lead to both, as far as
 * each goes. A callback runs on the driver's thread or on the user's. */
static bool is_same_place(const Site *one, const Site *other)
{
    const GPtrArray *a = one->frames, *b = other->frames;
    for (guint i = 0, k = 0;; i++, k++) {
        while (i < a->len && !((const Frame *)a->pdata[i])->own)
            i++;
        while (k < b->len && !((const Frame *)b->pdata[k])->own)
            k++;
        if (i == a->len || k == b->len)
            return frames_first_own(a) && frames_first_own(b);
        if (!is_same_line(a->pdata[i], b->pdata[k]))
            return false;
    }
}

FindingSites finding_sites(const Finding *finding, const Result *result)
{
    FindingSites found = {0};
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (!is_behind(site, finding))
            continue;
        found.count += !found.largest || !is_same_place(found.largest, site);
        found.largest = found.largest ? found.largest : site;
        found.leaked += site_leaked_count(site);
    }
    return found;
}
