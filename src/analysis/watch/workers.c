#include "analysis/watch/watch.h"

/* In iterations. The last worker of a pool may get so few that its curves say nothing. */
enum { SHORT_LIFE = 60 };

static void append_text(GString *key, const char *text)
{
    g_string_append_printf(key, "%s\n", text ? text : "");
}

/* Python tells each of its workers which descriptors to use, in an argument of its own making. */
static void append_arguments(GString *key, char *const *arguments)
{
    for (; arguments && *arguments; arguments++)
        append_text(key, g_str_has_prefix(*arguments, "from multiprocessing") ? NULL : *arguments);
}

static void append_leaks(GString *key, const GPtrArray *sites)
{
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        const Frame *own = frames_first_own(site->frames);
        if (site_growth(site) != GROWTH_LEAK || site->place == PLACE_OPENCL ||
            (site_is_heap(site) && i > 0))
            continue;
        append_text(key, site->type);
        g_string_append_printf(key, "%" G_GUINT64_FORMAT "\n",
                               !own        ? 0
                               : own->file ? own->line
                                           : own->offset);
    }
}

static char *key_of(const Result *result)
{
    const Watched *watched = result->watched;
    const bool is_quiet =
        result->verdict <= VERDICT_ONE_TIME ||
        (result->verdict == VERDICT_INCONCLUSIVE && result->iterations < SHORT_LIFE);
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%" G_GUINT64_FORMAT " %d %d %g\n", watched->parent,
                    is_quiet ? VERDICT_FLAT : result->verdict,
                    is_quiet ? BLAME_NONE : result->blame,
                    watched->exit_status > 0 ? watched->exit_status : 0);
    const char *const texts[] = {result->driver,
                                 result->device,
                                 watched->rank,
                                 result->variant,
                                 result->culprit,
                                 watched->problem,
                                 result->failure ? result->failure->cause : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        append_text(key, texts[i]);
    append_arguments(key, watched->process);
    append_leaks(key, result->sites);
    return g_string_free(key, FALSE);
}

/* The one that stays takes the place, and so the plainer name, of the first. */
static void absorb(GPtrArray *results, guint kept, guint other)
{
    Result *first = results->pdata[kept], *later = results->pdata[other];
    const guint64 workers = MAX(first->watched->workers, 1) + 1;
    if (later->iterations > first->iterations) {
        results->pdata[kept] = later;
        results->pdata[other] = first;
        char *name = first->scenario;
        first->scenario = later->scenario;
        later->scenario = name;
    }
    ((Result *)results->pdata[kept])->watched->workers = workers;
}

GPtrArray *workers_merge(GPtrArray *results, guint first)
{
    GPtrArray *merged = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = first; i < results->len;) {
        g_autofree char *key = key_of(results->pdata[i]);
        gpointer place;
        if (g_hash_table_lookup_extended(places, key, NULL, &place)) {
            absorb(results, GPOINTER_TO_UINT(place), i);
            g_ptr_array_add(merged, g_ptr_array_steal_index(results, i));
        } else {
            g_hash_table_insert(places, g_steal_pointer(&key), GUINT_TO_POINTER(i++));
        }
    }
    return merged;
}
