#include "collect/watch/inventory.h"
#include "collect/watch/origin_curve.h"
#include "collect/watch/site_frames.h"

#include <string.h>

/* A process has thousands of sites. Those are kept that grew the most, and those that hold the
 * most. */
enum { MOST_GROWING = 48, MOST_LARGE = 12, FEWEST_LEVELS = 3 };

typedef struct {
    const SiteLog *site;
    guint number;
    int64_t bytes;
    int64_t growth; /* in the second half of the loop, or since */
} Candidate;

/* Its highest level after the last work. Clean-up frees, and a leak may go on. */
static guint last_point(const Process *process, const GPtrArray *sites, guint at_work)
{
    guint last = at_work;
    for (guint i = at_work + 1; i < process->checkpoints->len; i++)
        if (sites_level_at(sites, i).held.bytes > sites_level_at(sites, last).held.bytes)
            last = i;
    return last;
}

static guint middle_checkpoint(const Process *process, SeriesId marker, guint at_work)
{
    const Checkpoint *all = (const Checkpoint *)process->checkpoints->data;
    guint middle = 0;
    while (middle < at_work && all[middle + 1].calls[marker] <= all[at_work].calls[marker] / 2)
        middle++;
    return middle;
}

static Candidate candidate_of(const SiteLog *site, guint number, guint middle, guint at_work)
{
    Candidate candidate = {site, number, site_level_at(site, at_work).held.bytes, 0};
    const int64_t halfway = site_level_at(site, middle).held.bytes;
    guint late_rises = 0;
    for (guint i = 1; i < site->levels->len; i++) {
        const LoggedLevel *level = &g_array_index(site->levels, LoggedLevel, i);
        late_rises += level->checkpoint > middle && level->held.bytes > level[-1].held.bytes;
        if (level->checkpoint > at_work)
            candidate.bytes = MAX(candidate.bytes, level->held.bytes);
    }
    if (late_rises > 0 && site->levels->len >= FEWEST_LEVELS)
        candidate.growth = MAX(candidate.bytes - halfway, 0) * MIN(late_rises, FEWEST_LEVELS);
    return candidate;
}

static int in_order(int64_t one, int64_t other, const Candidate *a, const Candidate *b)
{
    return one != other ? (one < other) - (one > other)
                        : (a->number > b->number) - (a->number < b->number);
}

static int by_growth(gconstpointer a, gconstpointer b)
{
    return in_order(((const Candidate *)a)->growth, ((const Candidate *)b)->growth, a, b);
}

static int by_bytes(gconstpointer a, gconstpointer b)
{
    return in_order(((const Candidate *)a)->bytes, ((const Candidate *)b)->bytes, a, b);
}

/* The driver and the application each get their number, so that neither crowds the other out. */
static void choose_sites(GPtrArray *chosen, GArray *candidates, bool drivers)
{
    g_array_sort(candidates, by_growth);
    for (guint i = 0, count = 0; i < candidates->len && count < MOST_GROWING; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->growth > 0 && (candidate->site->place != IN_APPLICATION) == drivers &&
            ++count)
            g_ptr_array_add(chosen, (gpointer)candidate->site);
    }
    g_array_sort(candidates, by_bytes);
    for (guint i = 0, count = 0; i < candidates->len && count < MOST_LARGE; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->bytes >= LEAST_LARGE_HEAP &&
            (candidate->site->place != IN_APPLICATION) == drivers && ++count &&
            !g_ptr_array_find(chosen, candidate->site, NULL))
            g_ptr_array_add(chosen, (gpointer)candidate->site);
    }
}

/* One stack is several sites where it allocates several sizes. */
static bool same_stack(const SiteLog *one, const SiteLog *other)
{
    const SiteStack *a = one->stack, *b = other->stack;
    return a && b && one->place == other->place && a->trace.depth == b->trace.depth &&
           memcmp(a->trace.address, b->trace.address, a->trace.depth * sizeof *a->trace.address) ==
               0 &&
           g_str_equal(a->script, b->script);
}

/* Each phase gets what the origin gained while the program was in it. */
static void add_phases(Origin *origin, const Process *process, const GPtrArray *sites, guint last)
{
    g_autofree Holding *gained = g_new0(Holding, process->phases->len + 1);
    Holding before = {0};
    for (guint i = 0; i <= last && process->phases->len > 0; i++) {
        const Holding level = sites_level_at(sites, i).held;
        const guint32 phase = g_array_index(process->checkpoints, Checkpoint, i).phase;
        Holding *sum = &gained[phase <= process->phases->len ? phase : 0];
        *sum = (Holding){sum->count + level.count - before.count,
                         sum->bytes + level.bytes - before.bytes};
        before = level;
    }
    for (guint32 phase = 1; phase <= process->phases->len; phase++)
        origin_add_to_phase(origin, process, phase, gained[phase]);
    origin_sort_phases(origin);
}

static Origin *origin_of(const Process *process, const GPtrArray *sites, SeriesId marker,
                         guint at_work)
{
    const SiteLog *first = sites->pdata[0];
    const guint last = last_point(process, sites, at_work);
    const LoggedLevel level = sites_level_at(sites, last);
    Origin *origin = origin_new();
    origin->type = g_strdup(ORIGIN_HEAP);
    origin->call = g_strdup(call_names[first->place]);
    origin->place = first->place == IN_APPLICATION ? PLACE_APPLICATION : PLACE_OPENCL;
    origin->stacks = 1;
    origin->calls = level.calls;
    origin->held = (guint64)MAX(level.held.count, 0);
    origin->bytes = (guint64)MAX(level.held.bytes, 0);
    origin->left = (guint64)MAX(sites_level_at(sites, process->checkpoints->len - 1).held.count, 0);
    site_name_frames(origin, process, first);
    origin_draw_curve(origin, process, sites, marker, last);
    add_phases(origin, process, sites, last);
    return origin;
}

void inventory_add_heap(GPtrArray *origins, const Process *process, SeriesId marker)
{
    if (process->checkpoints->len == 0 || process->record->heap_problem[0])
        return;
    const guint at_work = last_checkpoint_at_work(process);
    const guint middle = middle_checkpoint(process, marker, at_work);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    GHashTableIter sites;
    g_hash_table_iter_init(&sites, process->heap_sites);
    for (gpointer number, site; g_hash_table_iter_next(&sites, &number, &site);) {
        const Candidate candidate = candidate_of(site, GPOINTER_TO_UINT(number), middle, at_work);
        g_array_append_val(candidates, candidate);
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    choose_sites(chosen, candidates, false);
    choose_sites(chosen, candidates, true);
    while (chosen->len > 0) {
        g_autoptr(GPtrArray) same = g_ptr_array_new();
        g_ptr_array_add(same, g_ptr_array_remove_index(chosen, 0));
        for (guint i = chosen->len; i-- > 0;)
            if (same_stack(same->pdata[0], chosen->pdata[i]))
                g_ptr_array_add(same, g_ptr_array_remove_index(chosen, i));
        g_ptr_array_add(origins, origin_of(process, same, marker, at_work));
    }
}
