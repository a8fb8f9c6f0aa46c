#include "collect/account/holders.h"

#include "analysis/blame/references.h"

/* A site with less of a type's growth than this only happened to hold more at one checkpoint. */
#define LEAST_SHARE 0.05

static bool is_go_between(const Frame *frame)
{
    return frame_is(frame, FRAME_LOADER) || frame_is(frame, FRAME_BINDINGS);
}

static bool same_line(const Frame *one, const Frame *other)
{
    if (one->file && other->file)
        return one->line == other->line && strcmp(one->file, other->file) == 0;
    return one->offset == other->offset && g_strcmp0(one->module, other->module) == 0;
}

static Holder *holder_for(GPtrArray *holders, const Account *account, const Site *site)
{
    g_autoptr(Stack) stack =
        trace_named(account->symbols, &site->trace, site->place, account->entry_points);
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

/* Turns each holder's growth into its share of the type's rate. */
static void share_rate(GPtrArray *holders, const char *type, double rate)
{
    double total = 0;
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = holders->pdata[i];
        if (strcmp(holder->type, type) == 0)
            total += MAX(holder->rate, 0);
    }
    for (guint i = 0; i < holders->len; i++) {
        Holder *holder = holders->pdata[i];
        if (strcmp(holder->type, type) == 0)
            holder->rate = holder->rate > total * LEAST_SHARE ? rate * holder->rate / total : 0;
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

static void add_type(const Account *account, ObjectType type, Result *result)
{
    const Balance *balance = result_balance(result, object_type_names[type]);
    const double rate = balance ? references_kept(result, balance) : 0;
    /* Where the checkpoints came after the loop, all that a site held by then has to do. */
    const bool in_loop = account->iterations[LAST_CHECKPOINT] > account->iterations[0];
    for (guint i = 0; i < account->references->len; i++) {
        const Site *site = &g_array_index(account->references, Site, i);
        const int64_t held = MIN(site->now.count, counts_held(&account->counts, type));
        const int64_t growth =
            rate > 0 ? site->at[LAST_CHECKPOINT].count - in_loop * site->at[0].count : 0;
        if (site->type != type || (held <= 0 && growth == 0) || !call_names[site->place])
            continue;
        Holder *holder = holder_for(result->holders, account, site);
        holder->held += (guint64)MAX(held, 0);
        holder->rate += (double)growth;
    }
    share_rate(result->holders, object_type_names[type], rate);
}

void holders_find(const Account *account, Result *result)
{
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        add_type(account, (ObjectType)type, result);
    GPtrArray *holders = result->holders;
    for (guint i = holders->len; i-- > 0;) {
        const Holder *holder = holders->pdata[i];
        if (holder->held == 0 && holder->rate == 0)
            g_ptr_array_remove_index(holders, i);
    }
    g_ptr_array_sort(holders, leaks_first);
}
