#include "collect/watch/sites.h"

enum { LAST = CHECKPOINTS - 1, MOST_STACKS = 10 };

static double iterations_watched(const Record *record, CallId marker)
{
    return (double)(record->calls_at[LAST][marker] - record->calls_at[0][marker]);
}

static bool keeps_growing(const Record *record, const Site *site, CallId marker)
{
    for (size_t i = 0; i < LAST; i++)
        if (site->at[i + 1].count <= site->at[i].count)
            return false;
    return iterations_watched(record, marker) > 0;
}

static double byte_rate(const Record *record, const Site *site, CallId marker)
{
    return (double)(site->at[LAST].bytes - site->at[0].bytes) / iterations_watched(record, marker);
}

static gboolean same_trace(gconstpointer a, gconstpointer b)
{
    const Trace *one = a, *other = b;
    return one->depth == other->depth &&
           memcmp(one->address, other->address, one->depth * sizeof *one->address) == 0;
}

int sites_fastest_first(gconstpointer a, gconstpointer b)
{
    const double one = (*(Stack *const *)a)->rate, other = (*(Stack *const *)b)->rate;
    return (one < other) - (one > other);
}

/* One stack is several sites where it allocates several sizes. `traces` has each stack's. */
static Stack *stack_for(GPtrArray *stacks, GPtrArray *traces, const Process *process, Site *site)
{
    guint index;
    if (g_ptr_array_find_with_equal_func(traces, &site->trace, same_trace, &index))
        return stacks->pdata[index];
    Stack *stack = process_stack(process, &site->trace, site->place);
    stack->rate = stack->blocks = 0;
    g_ptr_array_add(stacks, stack);
    g_ptr_array_add(traces, &site->trace);
    return stack;
}

GPtrArray *sites_growing(const Process *process, CallId marker, bool in_driver)
{
    Record *record = process->record;
    GPtrArray *stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free);
    g_autoptr(GPtrArray) traces = g_ptr_array_new();
    for (Site *site = record->blocks; site < record->blocks + SITES; site++) {
        if ((site->place != IN_APPLICATION) != in_driver || site->trace.depth == 0 ||
            !keeps_growing(record, site, marker))
            continue;
        Stack *stack = stack_for(stacks, traces, process, site);
        stack->rate += byte_rate(record, site, marker);
        stack->blocks +=
            (double)(site->at[LAST].count - site->at[0].count) / iterations_watched(record, marker);
    }
    g_ptr_array_sort(stacks, sites_fastest_first);
    g_ptr_array_set_size(stacks, (gint)MIN(stacks->len, MOST_STACKS));
    return stacks;
}

double sites_rate_inside(const Process *process, CallId marker, CallId call)
{
    const Record *record = process->record;
    double rate = 0;
    for (const Site *site = record->blocks; site < record->blocks + SITES; site++)
        if (site->place == call && keeps_growing(record, site, marker))
            rate += byte_rate(record, site, marker);
    return rate;
}

bool sites_hold_several(const Process *process, ObjectType type)
{
    const Site *sites = process->record->references;
    for (const Site *site = sites; site < sites + SITES; site++)
        if (site->type == type && site->now.count > 1)
            return true;
    return false;
}

bool sites_freed_by_wait(const Process *process, CallId marker)
{
    const Record *record = process->record;
    bool freed = false;
    for (const Site *site = record->blocks; site < record->blocks + SITES; site++) {
        if (site->place == IN_APPLICATION)
            continue;
        if (keeps_growing(record, site, marker) && site->drained.count >= site->at[LAST].count)
            return false;
        freed = freed || site->drained.count < site->at[LAST].count / 2;
    }
    return freed;
}

Fate sites_fate_in_application(const Process *process, CallId marker)
{
    const Record *record = process->record;
    Fate fate = {0};
    for (const Site *site = record->blocks; site < record->blocks + SITES; site++) {
        if (site->place != IN_APPLICATION || !keeps_growing(record, site, marker))
            continue;
        const bool kept = site->now.count > site->at[0].count;
        fate.kept = fate.kept || kept;
        fate.freed = fate.freed || !kept;
    }
    return fate;
}
