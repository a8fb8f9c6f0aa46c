#include "analysis/compare/compare.h"

static void add_sighting(CauseHistory *seen, const Run *run, const Cause *cause)
{
    seen->cause = cause;
    seen->first = seen->first ? seen->first : run;
    seen->latest = run;
    seen->runs++;
    char *host = run->machine.label;
    if (host && !g_ptr_array_find_with_equal_func(seen->hosts, host, g_str_equal, NULL))
        g_ptr_array_add(seen->hosts, host);
}

static int current_then_newest_first(gconstpointer a, gconstpointer b)
{
    const CauseHistory *one = *(const CauseHistory *const *)a,
                       *other = *(const CauseHistory *const *)b;
    return one->current != other->current ? other->current - one->current
                                          : g_strcmp0(other->first->started, one->first->started);
}

void history_follow_causes(History *history, const RunIndex *index)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < index->runs->len; r++) {
        const Run *run = ((const IndexedRun *)index->runs->pdata[r])->run;
        for (guint i = 0; i < run->causes->len; i++) {
            const Cause *cause = run->causes->pdata[i];
            CauseHistory *seen = g_hash_table_lookup(by_id, cause->id);
            if (!seen) {
                seen = g_new0(CauseHistory, 1);
                seen->hosts = g_ptr_array_new();
                g_hash_table_insert(by_id, cause->id, seen);
                g_ptr_array_add(history->causes, seen);
            }
            add_sighting(seen, run, cause);
        }
    }
    for (guint t = 0; t < history->timelines->len; t++) {
        char **ids = timeline_latest(history->timelines->pdata[t]).result->causes;
        for (; ids && *ids; ids++) {
            CauseHistory *seen = g_hash_table_lookup(by_id, *ids);
            if (seen)
                seen->current = true;
        }
    }
    g_ptr_array_sort(history->causes, current_then_newest_first);
}
