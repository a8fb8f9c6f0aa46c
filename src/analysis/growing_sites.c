#include "analysis/growing_sites.h"

#include <math.h>
#include <string.h>

/* A container that doubles grows unevenly, even over windows that double too. A stack whose
 * windows differ by more than this caught a single step in one of them, and noise in the rest. */
static const double WIDEST_SPREAD = 16;

/* Fewer frames may be no more than an allocator and its wrapper. */
enum { FEWEST_SHARED_FRAMES = 3, MOST_CONTAINERS_TRIED = 16 };

Holding site_growth(const Site *site)
{
    const Holding first = site->at[0], last = site->at[LAST_CHECKPOINT];
    return (Holding){last.count - first.count, last.bytes - first.bytes};
}

Fate site_fate(const Site *site, bool searched)
{
    const int64_t half = site_growth(site).bytes / 2;
    if (site->now.bytes < half)
        return FATE_RELEASED;
    return !searched ? FATE_UNKNOWN : site->lost.bytes > half ? FATE_LOST : FATE_HELD;
}

static void add_holding(Holding *sum, Holding more)
{
    sum->count += more.count;
    sum->bytes += more.bytes;
}

static void add_site(Site *sum, const Site *more)
{
    add_holding(&sum->now, more->now);
    add_holding(&sum->lost, more->lost);
    for (size_t i = 0; i < CHECKPOINTS; i++)
        add_holding(&sum->at[i], more->at[i]);
}

static int compare_frames(const Site *one, const Site *other, uint32_t depth)
{
    return memcmp(one->trace.address, other->trace.address, depth * sizeof(uintptr_t));
}

static int by_stack(gconstpointer a, gconstpointer b)
{
    const Site *one = a, *other = b;
    if (one->place != other->place)
        return one->place < other->place ? -1 : 1;
    if (one->trace.depth != other->trace.depth)
        return one->trace.depth < other->trace.depth ? -1 : 1;
    return compare_frames(one, other, one->trace.depth);
}

/* One stack is several sites where it allocates several sizes, or runs through code that has been
 * loaded at several addresses. */
static GArray *merge_by_stack(const GArray *sites)
{
    GArray *merged = g_array_copy((GArray *)sites);
    g_array_sort(merged, by_stack);
    Site *all = (Site *)merged->data;
    guint count = 0;
    for (guint i = 0; i < merged->len; i++) {
        if (count > 0 && all[i].trace.depth > 0 && by_stack(&all[count - 1], &all[i]) == 0)
            add_site(&all[count - 1], &all[i]);
        else
            all[count++] = all[i];
    }
    return g_array_set_size(merged, count);
}

static bool grew_in_every_window(const Site *site, const double *iterations)
{
    double slowest = INFINITY, fastest = 0;
    for (size_t i = 1; i < CHECKPOINTS; i++) {
        const double rate = (double)(site->at[i].bytes - site->at[i - 1].bytes) /
                            fmax(iterations[i] - iterations[i - 1], 1);
        slowest = fmin(slowest, rate);
        fastest = fmax(fastest, rate);
    }
    return slowest > 0 && fastest <= WIDEST_SPREAD * slowest;
}

/* Its steps can lie a little further apart than the windows, and miss one. */
static bool is_one_block_that_grew_again(const Site *site)
{
    const Holding *last = &site->at[LAST_CHECKPOINT];
    return last[0].count == 1 && last[-1].count == 1 && last[0].bytes > last[-1].bytes &&
           last[-1].bytes > site->at[0].bytes;
}

/* A container belongs to the stack that last made it grow, which may be another each time. It shows
 * under the innermost frames that those share, as one block of ever more bytes. Where `site` is
 * one, it gets the holdings of them all. */
static bool gather_container(const GArray *sites, Site *site)
{
    for (uint32_t depth = FEWEST_SHARED_FRAMES; depth <= site->trace.depth; depth++) {
        Site sum = {.place = site->place, .trace = site->trace};
        for (guint i = 0; i < sites->len; i++) {
            const Site *other = &g_array_index(sites, Site, i);
            if (other->trace.depth >= depth && compare_frames(site, other, depth) == 0)
                add_site(&sum, other);
        }
        if (is_one_block_that_grew_again(&sum)) {
            *site = sum;
            return true;
        }
    }
    return false;
}

static int fastest_first(gconstpointer a, gconstpointer b)
{
    const int64_t one = site_growth(a).bytes, other = site_growth(b).bytes;
    return (one < other) - (one > other);
}

GArray *growing_sites(const GArray *sites, const double iterations[CHECKPOINTS])
{
    GArray *growing = g_array_new(FALSE, FALSE, sizeof(Site));
    if (iterations[LAST_CHECKPOINT] <= iterations[0])
        return growing;
    g_autoptr(GArray) merged = merge_by_stack(sites);
    g_array_sort(merged, fastest_first);
    for (guint i = 0, tried = 0; i < merged->len; i++) {
        Site site = g_array_index(merged, Site, i);
        const bool just_grew = site.at[LAST_CHECKPOINT].bytes > site.at[LAST_CHECKPOINT - 1].bytes;
        if (grew_in_every_window(&site, iterations) ||
            (just_grew && tried++ < MOST_CONTAINERS_TRIED && gather_container(merged, &site)))
            g_array_append_val(growing, site);
    }
    g_array_sort(growing, fastest_first);
    return growing;
}
