#include "analysis/watch/object_origins.h"
#include "collect/watch/inventory.h"
#include "collect/watch/origin_curve.h"
#include "collect/watch/site_frames.h"

/* The sites of one origin. */
typedef struct {
    Origin *origin;
    GArray *numbers; /* guint32 */
} SiteGroup;

static const SiteLog *log_of(const Process *process, guint32 number)
{
    return g_hash_table_lookup(process->object_sites, GUINT_TO_POINTER(number));
}

static Stock stock_of(const Process *process, const ObjectSite *site)
{
    return stock_at_last_work(&site->stock, process->record->work);
}

static void add_counts(Origin *origin, const Process *process, guint32 number)
{
    const ObjectSite *site = &process->record->sites[number];
    const SiteLog *log = log_of(process, number);
    const Stock stock = stock_of(process, site);
    origin->stacks++;
    origin->calls += site->calls;
    origin->held += (guint64)stock.count;
    origin->bytes += (guint64)MAX(stock.bytes, 0);
    origin->unused += (guint64)CLAMP(stock.count - stock.in_use, 0, stock.count);
    origin->left += (guint64)MAX(site->stock.now.count, 0);
    origin->rounds = site->rounds;
    origin->longest_life = MAX(origin->longest_life, site->longest_life);
    origin->longest_reach = site->longest_reach;
    origin->revisited = site->revisited;
    origin->shared += MIN(site->shared, (guint64)stock.count);
    origin->distinct += site->distinct;
    origin->late |= site->last_work >= process->record->work - process->record->work / 4;
    origin->handed_over |= site_is_own_code(process, site->last_user) ||
                           (log && log->stack && site_is_own_code(process, log->stack->receiver));
}

/* Ages are counted for each stack, so among several the order of their calls and uses stands in. */
static void compare_stacks(const SiteGroup *group, const Process *process)
{
    const ObjectSite *sites = process->record->sites;
    const guint32 *numbers = (const guint32 *)group->numbers->data;
    g_autoptr(GHashTable) rounds = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint64 last_call = 0;
    for (guint i = 0; i < group->numbers->len; i++) {
        last_call = MAX(last_call, sites[numbers[i]].last_work);
        g_hash_table_add(rounds, (gpointer)&sites[numbers[i]].progress);
    }
    Origin *origin = group->origin;
    origin->rounds = g_hash_table_size(rounds);
    origin->revisited = origin->unused = 0;
    for (guint i = 0; i < group->numbers->len; i++) {
        const ObjectSite *site = &sites[numbers[i]];
        const guint64 held = (guint64)stock_of(process, site).count;
        origin->unused += site->last_use > last_call ? 0 : held;
        origin->revisited +=
            site->last_use > last_call && i > 0 && 2 * i <= group->numbers->len ? held : 0;
    }
    origin->longest_reach = origin->revisited > 0 ? origin->calls : 0;
}

static void add_phases(const SiteGroup *group, const Process *process)
{
    const Record *record = process->record;
    for (guint i = 0; i < group->numbers->len; i++)
        for (const PhaseStock *entry = record->phase_stocks;
             entry < record->phase_stocks + record->phase_stock_count; entry++) {
            const Stock stock = stock_at_last_work(&entry->stock, record->work);
            if (entry->site == g_array_index(group->numbers, guint32, i))
                origin_add_to_phase(group->origin, process, entry->phase,
                                    (Holding){stock.count, stock.bytes});
        }
    origin_sort_phases(group->origin);
}

static void complete(const SiteGroup *group, const Process *process, SeriesId marker)
{
    g_autoptr(GPtrArray) logs = g_ptr_array_new();
    for (guint i = 0; i < group->numbers->len; i++) {
        add_counts(group->origin, process, g_array_index(group->numbers, guint32, i));
        g_ptr_array_add(logs, (gpointer)log_of(process, g_array_index(group->numbers, guint32, i)));
    }
    if (group->numbers->len > 1)
        compare_stacks(group, process);
    add_phases(group, process);
    if (group->origin->held > 1)
        origin_draw_curve(group->origin, process, logs, marker, last_checkpoint_at_work(process));
}

/* Stacks that hold too few to be judged are taken together where they share the user's line, as
 * when each test of a suite calls one helper. */
static char *key_of(const Origin *origin, Stock stock, guint32 number)
{
    const Frame *own = frames_first_own(origin->frames), *maker = origin_maker(origin);
    if (!own || stock.count >= HANDFUL)
        return g_strdup_printf("%u", number);
    return g_strdup_printf("%s %s %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, origin->type,
                           origin->call, own->file ? own->file : own->module,
                           own->file ? own->line : own->offset, maker == own ? 0 : maker->offset);
}

static void group_free(gpointer data)
{
    SiteGroup *group = data;
    g_array_unref(group->numbers);
    g_free(group);
}

void inventory_add_objects(GPtrArray *origins, const Process *process, SeriesId marker)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    for (guint32 number = 0; number < process->record->site_count; number++) {
        const ObjectSite *site = &process->record->sites[number];
        if (stock_of(process, site).count <= 0)
            continue;
        Origin *origin = origin_new();
        origin->type = g_strdup(object_type_names[site->type]);
        origin->call = g_strdup(call_names[site->call]);
        site_name_frames(origin, process, log_of(process, number));
        g_autofree char *key = key_of(origin, stock_of(process, site), number);
        SiteGroup *group = g_hash_table_lookup(by_key, key);
        if (group) {
            origin_free(origin);
        } else {
            group = g_memdup2(&(SiteGroup){origin, g_array_new(FALSE, FALSE, sizeof(guint32))},
                              sizeof *group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
            g_ptr_array_add(groups, group);
            g_ptr_array_add(origins, origin);
        }
        g_array_append_val(group->numbers, number);
    }
    for (guint i = 0; i < groups->len; i++)
        complete(groups->pdata[i], process, marker);
}
