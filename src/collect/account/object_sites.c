/* The sites that held references when the program had done its last work. */
#include "collect/account/account.h"

/* A stack that holds fewer shows no pattern by itself. */
enum { FEWEST_FOR_OWN_SITE = 3 };

/* The stacks of one site. */
typedef struct {
    Site *site;
    GArray *numbers; /* guint32 */
    guint64 last_round, longest_life;
    GHashTable *unused_rounds;
    guint64 newest;   /* the references that are too young to tell */
    guint64 retained; /* those that are left of objects which were retained and released since */
    const Reference *first_retained;
} Group;

static void group_free(gpointer data)
{
    Group *group = data;
    g_array_unref(group->numbers);
    g_hash_table_unref(group->unused_rounds);
    g_free(group);
}

static Amount held_at_last_work(const Record *record, const ObjectSite *stack)
{
    const Amount since = stack->released_after == record->work ? stack->released : (Amount){0};
    return (Amount){stack->held.count + since.count, stack->held.bytes + since.bytes};
}

static void add_stack(Group *group, const Process *process, guint32 number)
{
    const ObjectSite *stack = &process->record->sites[number];
    const SiteLog *log = object_log(process, number);
    const Amount held = held_at_last_work(process->record, stack);
    Site *site = group->site;
    site->stacks++;
    site->calls += stack->calls;
    site->held += (guint64)held.count;
    site->bytes += (guint64)MAX(held.bytes, 0);
    site->left += (guint64)MAX(stack->held.count, 0);
    site->left_bytes += (guint64)MAX(stack->held.bytes, 0);
    site->handed_over |= process_is_own_code(process, stack->last_user) ||
                         (log && log->stack && process_is_own_code(process, log->stack->receiver));
    group->last_round = MAX(group->last_round, stack->last_round);
    group->longest_life = MAX(group->longest_life, stack->longest_life);
    g_array_append_val(group->numbers, number);
}

/* Stacks that hold few are taken together where they share the user's line, as when each test of a
 * suite calls one helper. */
static char *key_of(const Site *site, Amount held, guint32 number)
{
    const Frame *own = frames_first_own(site->frames), *maker = site_maker(site);
    if (!own || held.count >= FEWEST_FOR_OWN_SITE)
        return g_strdup_printf("%u", number);
    return g_strdup_printf("%s %s %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, site->type,
                           site->call, own->file ? own->file : own->module,
                           own->file ? own->line : own->offset, maker == own ? 0 : maker->offset);
}

static Group *group_for(GHashTable *groups, Result *result, const Process *process, guint32 number)
{
    const ObjectSite *stack = &process->record->sites[number];
    g_autoptr(Site) site = site_new();
    site->type = g_strdup(object_type_names[stack->type]);
    site->call = g_strdup(call_names[stack->call]);
    site_name_frames(site, process, object_log(process, number));
    g_autofree char *key = key_of(site, held_at_last_work(process->record, stack), number);
    Group *group = g_hash_table_lookup(groups, key);
    if (group)
        return group;
    group = g_new(Group, 1);
    *group = (Group){.site = site,
                     .numbers = g_array_new(FALSE, FALSE, sizeof(guint32)),
                     .unused_rounds = g_hash_table_new(g_int64_hash, g_int64_equal)};
    g_hash_table_insert(groups, g_steal_pointer(&key), group);
    g_ptr_array_add(result->sites, g_steal_pointer(&site));
    return group;
}

/* What a ring or a batch holds at the end is no older than what it gave back before. An object is
 * used on where a call was given it after the site's last round, or in the later half of its life.
 * Where the clean-up has missed some of a site's references, only those count. If it has released
 * most, the program has lost track of them, unless they are only the last few of a ring. */
static void note_reference(Group *group, const Record *record, const Reference *reference)
{
    const Reference *object = &record->references[reference->object];
    const guint64 taken = reference->taken;
    const guint64 used = MAX(object->used, object->asked < record->rounds ? object->asked : 0);
    const bool is_used_on = used > MIN(group->last_round, taken + (record->rounds - taken) / 2);
    if (reference->retained_at && !reference->released_after && group->retained++ == 0)
        group->first_retained = reference;
    if (reference->released_after && group->site->left > 0)
        return;
    const bool is_passed_over =
        !reference->released_after && 2 * group->site->left < group->site->held;
    const guint64 age = group->last_round - taken;
    if (!is_used_on && (age > 2 * group->longest_life || (is_passed_over && age > taken))) {
        group->site->unused++;
        g_hash_table_add(group->unused_rounds, (gpointer)&reference->taken);
    } else if (age == 0 || (is_passed_over && !is_used_on)) {
        group->newest++;
    }
}

static char *function_at(const Process *process, const SiteLog *log, uintptr_t address)
{
    address = log && log->stack ? log->stack->trace.address[0] : address;
    g_autoptr(Frame) frame = symbols_frame(process->symbols, MAX(address, 1) - 1);
    return g_strdup(frame->function);
}

/* A function that retains and releases an object from elsewhere has done nothing wrong. */
static void name_retain(const Group *group, const Process *process)
{
    const Reference *object = group->first_retained;
    if (2 * group->retained <= group->site->left)
        return;
    const SiteLog *retain = object_log(process, object->retained_at - 1);
    g_autofree char *maker = function_at(process, object_log(process, object->site), 0);
    g_autofree char *retainer = function_at(process, retain, 0);
    g_autofree char *releaser = function_at(process, NULL, object->released_by);
    if (g_strcmp0(retainer, releaser) == 0 && g_strcmp0(retainer, maker) != 0)
        return;
    g_ptr_array_unref(group->site->retained_at);
    group->site->retained_at = process_frames(process, retain);
}

/* Nothing can show what becomes of a site's youngest references, so they go with the rest. */
static void complete(const Group *group, const Timetable *times)
{
    Site *site = group->site;
    const bool counts_newest = site->unused > 0 && group->newest > 0;
    site->unused += counts_newest ? group->newest : 0;
    site->unused_rounds = g_hash_table_size(group->unused_rounds) + counts_newest;
    g_autofree Amount *levels = g_new0(Amount, times->count + 1);
    for (guint i = 0; i < group->numbers->len; i++)
        site_log_add_levels(object_log(times->process, g_array_index(group->numbers, guint32, i)),
                            times, levels);
    site_draw_curve(site, times, levels);
    name_retain(group, times->process);
}

void account_add_objects(Result *result, const Timetable *times)
{
    const Record *record = times->process->record;
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free);
    g_autofree Group **of_stack = g_new0(Group *, record->site_count + 1);
    for (guint32 number = 0; number < record->site_count; number++) {
        if (held_at_last_work(record, &record->sites[number]).count <= 0)
            continue;
        of_stack[number] = group_for(groups, result, times->process, number);
        add_stack(of_stack[number], times->process, number);
    }
    for (guint32 i = 1; i <= record->reference_count; i++) {
        const Reference *reference = &record->references[i];
        if ((!reference->released_after || reference->released_after == record->work) &&
            reference->object <= record->reference_count && reference->site < record->site_count &&
            of_stack[reference->site])
            note_reference(of_stack[reference->site], record, reference);
    }
    GHashTableIter all;
    g_hash_table_iter_init(&all, groups);
    for (gpointer group; g_hash_table_iter_next(&all, NULL, &group);)
        complete(group, times);
}
