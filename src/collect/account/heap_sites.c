/* A process has thousands of sites on the heap. A result gets those that rose most often and those
 * that hold or have lost the most, and one more for the rest, so that its sites add up to its heap.
 * Descriptors and threads are logged as blocks, and a result gets only their sites that rose. */
#include "collect/account/account.h"

#include <math.h>

enum {
    MOST_RISING = 48,
    MOST_LARGE = 12,
    /* Fewer frames may be no more than an allocator and its wrapper. */
    FRAMES_OF_CONTAINER = 3,
};

/* The logs of one stack, which has several where it allocates several sizes. */
typedef struct {
    GPtrArray *logs;
    guint rises;      /* how often it gained for good, after the first iteration */
    guint late_rises; /* and in the second half of the loop, or later */
    int64_t bytes;    /* at the last work, or at most after it */
    int64_t lost;     /* the roots of lost structures */
} Group;

static void group_free(gpointer data)
{
    Group *group = data;
    g_ptr_array_unref(group->logs);
    g_free(group);
}

static const LoggedLevel *level_at(const SiteLog *log, guint index)
{
    return &g_array_index(log->levels, LoggedLevel, index);
}

static void add_log(Group *group, const SiteLog *log, const Timetable *times)
{
    guint end = 0;
    for (guint i = 0; i < log->levels->len; i++)
        if (level_at(log, i)->checkpoint <= times->last_work ||
            level_at(log, i)->held.bytes > level_at(log, end)->held.bytes)
            end = i;
    int64_t stays = level_at(log, end)->held.bytes;
    group->bytes += stays;
    group->lost += log->loss.roots;
    for (guint i = end + 1; i-- > 0 && stays > 0;) {
        const double at = times->iterations[MIN(level_at(log, i)->checkpoint, times->count - 1)];
        const int64_t before = i > 0 ? level_at(log, i - 1)->held.bytes : 0;
        const bool rises = before < stays && (at > 1 || at >= times->loop_end);
        group->rises += rises;
        group->late_rises += rises && at >= times->loop_end / 2;
        stays = MIN(stays, before);
    }
    g_ptr_array_add(group->logs, (gpointer)log);
}

/* Code that is loaded repeatedly may lie elsewhere each time, so its addresses are left out. */
static char *key_of(const Process *process, const SiteLog *log, uint32_t depth)
{
    GString *key = g_string_new(log->stack ? log->stack->script : "");
    g_string_append_printf(key, " %s %u %u", log->maker, log->place, log->stack ? 0 : log->number);
    for (uint32_t i = 0; log->stack && i < MIN(depth, log->stack->trace.depth); i++) {
        const uintptr_t address = log->stack->trace.address[i];
        g_string_append_printf(key, " %zx",
                               symbols_module_path(process->symbols, address - 1) ? address : 0);
    }
    return g_string_free(key, FALSE);
}

/* A container belongs to the stack that last made it grow, which may be another each time. Those
 * stacks have one block at most, and the same innermost frames. NULL for any other. */
static char *container_key(const Process *process, const SiteLog *log)
{
    for (guint i = 0; i < log->levels->len; i++)
        if (level_at(log, i)->held.count > 1)
            return NULL;
    return log->stack && !log->maker[0] ? key_of(process, log, FRAMES_OF_CONTAINER) : NULL;
}

static int64_t bytes_at_last_work(const SiteLog *log, const Timetable *times)
{
    guint count = log->levels->len;
    while (count > 0 && level_at(log, count - 1)->checkpoint > times->last_work)
        count--;
    return count > 0 ? level_at(log, count - 1)->held.bytes : 0;
}

static int largest_log_first(gconstpointer a, gconstpointer b, gpointer times)
{
    const SiteLog *one = *(SiteLog *const *)a, *other = *(SiteLog *const *)b;
    const int64_t x = bytes_at_last_work(one, times), y = bytes_at_last_work(other, times);
    return x != y ? (x < y) - (x > y)
                  : (one->number > other->number) - (one->number < other->number);
}

/* The largest come first, so a container's earlier stacks, which hold nothing, find its last. */
static char *key_in(GHashTable *containers, const Timetable *times, const SiteLog *log)
{
    g_autofree char *inner = container_key(times->process, log);
    const SiteLog *last = inner ? g_hash_table_lookup(containers, inner) : NULL;
    const bool holds_any = bytes_at_last_work(log, times) > 0;
    if (inner && !last && holds_any)
        g_hash_table_insert(containers, g_steal_pointer(&inner), (gpointer)log);
    return key_of(times->process, last && !holds_any ? last : log, TRACE_DEPTH);
}

static const char *type_of(const SiteLog *log)
{
    const MetricId id = g_str_equal(log->maker, THREAD_MAKER) ? METRIC_THREADS : METRIC_FDS;
    return log->maker[0] ? metric_table[id].name : SITE_HEAP;
}

static GPtrArray *groups_of(const Timetable *times, bool drivers, bool resources)
{
    g_autoptr(GPtrArray) logs = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, times->process->sites);
    for (SiteLog *log; g_hash_table_iter_next(&all, NULL, (gpointer *)&log);)
        if (log->number < HEAP_SITES && log->levels->len > 0 &&
            (log->place != IN_APPLICATION) == drivers && (log->maker[0] != '\0') == resources)
            g_ptr_array_add(logs, log);
    g_ptr_array_sort_with_data(logs, largest_log_first, (gpointer)times);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) containers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    for (guint i = 0; i < logs->len; i++) {
        g_autofree char *key = key_in(containers, times, logs->pdata[i]);
        Group *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_memdup2(&(Group){.logs = g_ptr_array_new()}, sizeof *group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
            g_ptr_array_add(groups, group);
        }
        add_log(group, logs->pdata[i], times);
    }
    return groups;
}

/* A driver's own destructors may free what it has leaked. So what it leaves is read before them,
 * where the program has released all its objects by then. */
static guint checkpoint_at_end(const Timetable *times, bool drivers)
{
    static const int64_t nothing[HOLDINGS];
    for (guint i = times->last_work; drivers && i < times->count; i++)
        if (times->checkpoints[i].at_exit &&
            memcmp(times->checkpoints[i].holdings, nothing, sizeof nothing) == 0)
            return i;
    return times->count - 1;
}

/* While a command is under way, the driver may still be allocating for it. One that waits for a
 * user event is not under way. */
static bool is_at_rest(const Checkpoint *checkpoint)
{
    return checkpoint->holdings_key && (checkpoint->holdings[HOLDING_COMMANDS] == 0 ||
                                        checkpoint->holdings[HOLDING_USER_EVENTS] > 0);
}

static void count_steps_at_same_holdings(Site *site, const Timetable *times, const Amount *levels)
{
    for (guint i = 1; i < times->count && times->iterations[i] < times->loop_end; i++) {
        const Checkpoint *now = &times->checkpoints[i];
        if (times->iterations[i] < times->loop_end / 4 || !is_at_rest(now))
            continue;
        guint back = 1;
        while (back <= MIN(i, NEIGHBOURS) && now->holdings_key != (now - back)->holdings_key)
            back++;
        if (back > MIN(i, NEIGHBOURS))
            continue;
        site->steps_up += levels[i].bytes > levels[i - back].bytes;
        site->steps_down += levels[i].bytes < levels[i - back].bytes;
    }
}

/* Counts the rounds in which the site gained blocks that it never gave back, up to those that are
 * lost. A round is an iteration, and outside the loop it is a command. */
static guint64 rounds_of_lost_blocks(int64_t lost, const Timetable *times, const Amount *levels)
{
    guint64 rounds = 0;
    int64_t stays = lost;
    double counted = NAN;
    for (guint i = times->count; i-- > 0;) {
        const double at = times->iterations[i];
        const double round =
            at > 0 && at < times->loop_end ? at : -(double)times->checkpoints[i].rounds;
        const int64_t before = i > 0 ? levels[i - 1].count : 0;
        if (before < stays && round != counted) {
            counted = round;
            rounds++;
        }
        stays = MIN(stays, before);
    }
    return rounds;
}

static Site *site_of(const GPtrArray *logs, const Timetable *times, bool drivers)
{
    Site *site = site_new();
    site->type = g_strdup(logs->len > 0 ? type_of(logs->pdata[0]) : SITE_HEAP);
    site->place = drivers ? PLACE_OPENCL : PLACE_APPLICATION;
    site->stacks = 1;
    g_autofree Amount *levels = g_new0(Amount, times->count);
    int64_t lost = 0;
    for (guint i = 0; i < logs->len; i++) {
        const SiteLog *log = logs->pdata[i];
        lost += log->loss.unreachable.count;
        site_log_add_levels(log, times, levels);
        site->calls += level_at(log, log->levels->len - 1)->calls;
        site->lost_bytes += (guint64)MAX(log->loss.unreachable.bytes, 0);
        site->roots += (guint64)MAX(log->loss.roots, 0);
        site->owned_bytes += (guint64)MAX(log->loss.owned_bytes, 0);
        site->lost_late += (guint64)MAX(log->loss.lost_late, 0);
    }
    if (drivers)
        count_steps_at_same_holdings(site, times, levels);
    else /* the blocks of one structure were lost at one time */
        site->unused_rounds = MIN(rounds_of_lost_blocks(lost, times, levels), site->roots);
    guint most = times->last_work;
    for (guint i = most; i < times->count; i++)
        most = levels[i].bytes > levels[most].bytes ? i : most;
    for (guint i = 0; i < times->count && site_is_resource(site); i++)
        levels[i].bytes = 0;
    const Amount held = levels[most], left = levels[checkpoint_at_end(times, drivers)];
    site->held = (guint64)MAX(held.count, 0);
    site->bytes = (guint64)MAX(held.bytes, 0);
    site->left = (guint64)MAX(left.count, 0);
    site->left_bytes = (guint64)MAX(left.bytes, 0);
    site_draw_curve(site, times, levels);
    return site;
}

static int most_rises_first(gconstpointer a, gconstpointer b)
{
    const Group *one = *(Group *const *)a, *other = *(Group *const *)b;
    const guint x = one->rises + one->late_rises, y = other->rises + other->late_rises;
    return x != y ? (x < y) - (x > y) : (one->bytes < other->bytes) - (one->bytes > other->bytes);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    const Group *one = *(Group *const *)a, *other = *(Group *const *)b;
    return (one->bytes < other->bytes) - (one->bytes > other->bytes);
}

static void add_site(Result *result, const Timetable *times, const Group *group)
{
    const SiteLog *log = group->logs->pdata[0];
    Site *site = site_of(group->logs, times, log->place != IN_APPLICATION);
    const bool made_directly = log->maker[0] && log->place == IN_APPLICATION;
    site->call = g_strdup(made_directly ? log->maker : call_names[log->place]);
    site_name_frames(site, times->process, log);
    g_ptr_array_add(result->sites, site);
}

/* A scenario is only traced for a leak that goes on, so its other sites go with the rest. */
static void move_rising(Result *result, const Timetable *times, GPtrArray *groups)
{
    const bool is_program = result->kind == RESULT_PROGRAM;
    g_ptr_array_sort(groups, most_rises_first);
    for (guint i = 0, added = 0; i < groups->len && added < MOST_RISING;) {
        const Group *group = groups->pdata[i];
        if (is_program ? group->rises < 2 : group->late_rises == 0 || group->bytes == 0) {
            i++;
            continue;
        }
        add_site(result, times, group);
        g_ptr_array_remove_index(groups, i);
        added++;
    }
}

static void add_part(Result *result, const Timetable *times, bool drivers)
{
    const bool is_program = result->kind == RESULT_PROGRAM;
    g_autoptr(GPtrArray) groups = groups_of(times, drivers, false);
    move_rising(result, times, groups);
    g_ptr_array_sort(groups, largest_first);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = 0, losing = 0; i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        const bool is_large = i < MOST_LARGE && group->bytes >= LEAST_LARGE_HEAP;
        const bool loses_several = !drivers && group->lost > 1 && losing++ < MOST_LARGE;
        if (is_program && (is_large || loses_several))
            add_site(result, times, group);
        else
            g_ptr_array_extend(rest, group->logs, NULL, NULL);
    }
    Site *site = site_of(rest, times, drivers);
    site->is_rest = true;
    site->stacks = rest->len;
    g_ptr_array_add(result->sites, site);
}

void account_add_blocks(Result *result, const Timetable *times)
{
    if (times->process->record->sees_heap) {
        add_part(result, times, false);
        add_part(result, times, true);
    }
    g_autoptr(GPtrArray) applications = groups_of(times, false, true);
    g_autoptr(GPtrArray) drivers = groups_of(times, true, true);
    move_rising(result, times, applications);
    move_rising(result, times, drivers);
}
