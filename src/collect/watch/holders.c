#include "collect/watch/holders.h"

#include "present/stack_words.h"

enum { LAST = CHECKPOINTS - 1 };

/* A site with less of a type's growth than this only happened to hold more at one checkpoint. */
#define LEAST_SHARE 0.05

char *holder_line(const Frame *frame)
{
    if (!frame->file)
        return words_frame(frame);
    g_autofree char *name = g_path_get_basename(frame->file);
    return g_strdup_printf("%s:%" G_GUINT64_FORMAT, name, frame->line);
}

/* The loader, and the C++ bindings. */
static bool is_go_between(const Frame *frame)
{
    return (frame->module && g_str_has_prefix(frame->module, "libOpenCL")) ||
           (frame->function &&
            g_regex_match_simple("^(\\S+ )?(cl|boost::compute)::", frame->function, 0, 0));
}

static bool same_line(const Frame *one, const Frame *other)
{
    if (one->file && other->file)
        return one->line == other->line && strcmp(one->file, other->file) == 0;
    return one->offset == other->offset && g_strcmp0(one->module, other->module) == 0;
}

static Holder *holder_for(GPtrArray *holders, const Process *process, const Site *site)
{
    g_autoptr(Stack) stack = process_stack(process, &site->trace, site->place);
    while (stack->frames->len > 1 && is_go_between(stack->frames->pdata[0]))
        g_ptr_array_remove_index(stack->frames, 0);
    if (stack->frames->len == 0)
        g_ptr_array_add(stack->frames, frame_new());
    const char *type = object_type_names[site->type], *call = call_names[site->place];
    for (guint i = 0; i < holders->len; i++) {
        Holder *known = holders->pdata[i];
        if (strcmp(known->type, type) == 0 && strcmp(known->call, call) == 0 &&
            same_line(known->frames->pdata[0], stack->frames->pdata[0]))
            return known;
    }
    Holder *holder = holder_new();
    holder->type = g_strdup(type);
    holder->call = g_strdup(call);
    g_ptr_array_unref(holder->frames);
    holder->frames = g_ptr_array_ref(stack->frames);
    g_ptr_array_add(holders, holder);
    return holder;
}

/* Turns each holder's growth into its share of the type's fitted rate. */
static void share_rate(GPtrArray *holders, const Metric *metric)
{
    double total = 0;
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = holders->pdata[i];
        if (strcmp(holder->type, metric->name) == 0)
            total += MAX(holder->rate, 0);
    }
    for (guint i = 0; i < holders->len; i++) {
        Holder *holder = holders->pdata[i];
        if (strcmp(holder->type, metric->name) == 0)
            holder->rate =
                holder->rate > total * LEAST_SHARE ? metric->fit.rate * holder->rate / total : 0;
    }
}

static int leaks_first(gconstpointer a, gconstpointer b)
{
    const Holder *one = *(Holder *const *)a, *other = *(Holder *const *)b;
    if (one->rate != other->rate)
        return one->rate > other->rate ? -1 : 1;
    if (one->held != other->held)
        return one->held > other->held ? -1 : 1;
    return strcmp(one->call, other->call);
}

static const Metric *leak_of(const Result *result, ObjectType type)
{
    const Metric *metric = result_metric(result, object_type_names[type]);
    return metric && metric->fit.verdict == GROWTH_LEAK ? metric : NULL;
}

void holders_find(const Process *process, CallId marker, Result *result)
{
    const Record *record = process->record;
    GPtrArray *holders = result->watched->holders;
    /* Where the checkpoints came after the loop, all that a site held by then has to do. */
    const bool in_loop = record->calls_at[LAST][marker] > record->calls_at[0][marker];
    for (const Site *site = record->references; site < record->references + SITES; site++) {
        const int64_t held = MIN(site->now.count, record_held(record, site->type));
        const int64_t growth =
            leak_of(result, site->type) ? site->at[LAST].count - in_loop * site->at[0].count : 0;
        if ((held <= 0 && growth == 0) || !call_names[site->place])
            continue;
        Holder *holder = holder_for(holders, process, site);
        holder->held += (guint64)MAX(held, 0);
        holder->rate += (double)growth;
    }
    for (size_t type = 0; type < OBJECT_TYPES; type++)
        if (leak_of(result, (ObjectType)type))
            share_rate(holders, leak_of(result, (ObjectType)type));
    for (guint i = holders->len; i-- > 0;) {
        const Holder *holder = holders->pdata[i];
        if (holder->held == 0 && holder->rate == 0)
            g_ptr_array_remove_index(holders, i);
    }
    g_ptr_array_sort(holders, leaks_first);
}
