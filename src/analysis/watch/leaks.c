#include "analysis/watch/leaks.h"

#include <math.h>

static bool is_leak(const Origin *origin)
{
    return origin_growth(origin) == GROWTH_LEAK;
}

/* The library's function that the user's code has called. */
static const Frame *entry_into_library(const Origin *origin, const Frame *own)
{
    guint at = 0;
    g_ptr_array_find(origin->frames, own, &at);
    return at > 0 ? origin->frames->pdata[at - 1] : NULL;
}

/* What is released in the end had an owner all along: the code that called the library. */
const char *origin_leaking_library(const Origin *origin, const Watched *watched)
{
    const Frame *maker = origin_maker(origin), *own = frames_first_own(origin->frames);
    if (!maker || maker->own || maker->script || frame_is(maker, FRAME_LANGUAGE_RUNTIME))
        return NULL;
    if (!own)
        return maker->module;
    const Frame *entry = entry_into_library(origin, own);
    const bool has_owner = watched->reached_exit ? 2 * origin->left < origin->held : own->script;
    const bool only_allocates =
        origin_is_heap(origin) && entry && frame_is(entry, FRAME_NAMED_LIKE_ALLOCATOR);
    return origin->handed_over || has_owner || only_allocates ? NULL : maker->module;
}

const char *origin_culprit(const Origin *origin, const Watched *watched)
{
    const char *library = origin_leaking_library(origin, watched);
    const Frame *own = frames_first_own(origin->frames);
    const Frame *frame = own ? own : origin_maker(origin);
    return library ? library : frame ? frame->module : NULL;
}

static int standing(const Origin *origin)
{
    return origin->hold == HOLD_PINNED ? -1 : (int)origin_growth(origin);
}

static int largest_leak_first(gconstpointer a, gconstpointer b)
{
    const Origin *one = *(Origin *const *)a, *other = *(Origin *const *)b;
    if (standing(one) != standing(other))
        return standing(other) - standing(one);
    if (one->leaked != other->leaked)
        return one->leaked > other->leaked ? -1 : 1;
    if (one->bytes != other->bytes)
        return one->bytes > other->bytes ? -1 : 1;
    return (one->held < other->held) - (one->held > other->held);
}

static Holder *holder_of(const Origin *origin, const Watched *watched)
{
    Holder *holder = holder_new();
    holder->type = g_strdup(origin->type);
    holder->call = g_strdup(origin->call);
    holder->rate = origin->rate;
    holder->held = origin->left;
    holder->through = g_strdup(origin->library);
    holder->by_library = origin_leaking_library(origin, watched);
    const Frame *own = frames_first_own(origin->frames);
    guint first = 0;
    g_ptr_array_find(origin->frames, own ? own : origin_maker(origin), &first);
    for (guint i = first; i < origin->frames->len; i++)
        g_ptr_array_add(holder->frames, frame_copy(origin->frames->pdata[i]));
    return holder;
}

static bool same_line(const Holder *one, const Holder *other)
{
    const Frame *a = one->frames->len ? one->frames->pdata[0] : NULL;
    const Frame *b = other->frames->len ? other->frames->pdata[0] : NULL;
    return a && b && a->offset == b->offset && a->line == b->line &&
           g_strcmp0(a->module, b->module) == 0 && g_str_equal(one->type, other->type) &&
           g_str_equal(one->call, other->call);
}

/* Takes the holder. One line is one holder, however many stacks lead to it. */
static void add_holder(GPtrArray *holders, Holder *holder)
{
    for (guint i = 0; i < holders->len; i++) {
        Holder *known = holders->pdata[i];
        if (!same_line(known, holder))
            continue;
        known->rate += holder->rate;
        known->held += holder->held;
        holder_free(holder);
        return;
    }
    g_ptr_array_add(holders, holder);
}

static Stack *stack_of(const Origin *origin, const Result *result)
{
    Stack *stack = stack_copy(&(Stack){.rate = origin->rate,
                                       .blocks = heap_origin_growth(origin, result).blocks,
                                       .call = origin->call,
                                       .place = origin->place,
                                       .frames = origin->frames});
    return stack;
}

static void add_growth_in_call(GPtrArray *grows_in, const Origin *origin)
{
    for (guint i = 0; i < grows_in->len; i++) {
        CallGrowth *known = grows_in->pdata[i];
        if (g_str_equal(known->call, origin->call)) {
            known->rate += origin->rate;
            return;
        }
    }
    CallGrowth *growth = call_growth_new();
    *growth = (CallGrowth){g_strdup(origin->call), origin->rate};
    g_ptr_array_add(grows_in, growth);
}

static int fastest_first(gconstpointer a, gconstpointer b)
{
    const double one = (*(Stack *const *)a)->rate, other = (*(Stack *const *)b)->rate;
    return (one < other) - (one > other);
}

static void note_share_of_stacks(Result *result)
{
    const double heap = result_leak_rate(result, metric_table[METRIC_HEAP].name);
    double explained = 0;
    for (guint i = 0; i < result->stacks->len; i++)
        explained += ((const Stack *)result->stacks->pdata[i])->rate;
    result->stacks_share = heap > 0 && explained > 0 ? fmin(explained / heap, 1) : NAN;
    g_clear_pointer(&result->stacks_note, g_free);
    if (heap > 0 && explained == 0)
        result->stacks_note = g_strdup("no one stack kept growing late in the loop");
}

void leaks_from_origins(Result *result)
{
    GPtrArray *origins = result->watched->origins;
    g_ptr_array_sort(origins, largest_leak_first);
    g_ptr_array_set_size(result->holders, 0);
    g_ptr_array_set_size(result->stacks, 0);
    g_ptr_array_set_size(result->evidence->grows_in, 0);
    for (guint i = 0; i < origins->len; i++) {
        const Origin *origin = origins->pdata[i];
        if (!origin_is_heap(origin) && origin->call && (is_leak(origin) || origin->left > 0))
            add_holder(result->holders, holder_of(origin, result->watched));
        const bool is_wrapper = origin->hold == HOLD_PINNED && origin->place == PLACE_APPLICATION;
        if (origin_is_heap(origin) && origin->rate > 0 && !is_wrapper)
            g_ptr_array_add(result->stacks, stack_of(origin, result));
        if (origin_is_heap(origin) && origin->rate > 0 && origin->call)
            add_growth_in_call(result->evidence->grows_in, origin);
    }
    g_ptr_array_sort(result->stacks, fastest_first);
    note_share_of_stacks(result);
}
