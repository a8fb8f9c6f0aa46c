#include "model/comparison.h"

static void indexed_run_free(IndexedRun *indexed)
{
    g_free(indexed->path);
    g_free(indexed->job);
    run_free(indexed->run);
    run_free(indexed->again);
    g_free(indexed->problem);
    g_clear_pointer(&indexed->notes, g_hash_table_unref);
    g_free(indexed->page);
    g_free(indexed);
}

RunIndex run_index_new(void)
{
    return (RunIndex){
        g_ptr_array_new_with_free_func((GDestroyNotify)indexed_run_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)indexed_run_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)baseline_free)};
}

void run_index_clear(RunIndex *index)
{
    g_ptr_array_unref(index->runs);
    g_ptr_array_unref(index->skipped);
    g_hash_table_unref(index->baselines);
}

static void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->entries);
    g_array_unref(timeline->episodes);
    g_ptr_array_unref(timeline->metrics);
    g_array_unref(timeline->good);
    g_free(timeline);
}

static void regression_free(Regression *regression)
{
    g_array_unref(regression->episodes);
    g_strfreev(regression->hosts);
    g_strfreev(regression->open_hosts);
    g_free(regression);
}

static void cause_history_free(CauseHistory *seen)
{
    g_strfreev(seen->hosts);
    g_free(seen);
}

History *history_new(void)
{
    History *history = g_new(History, 1);
    *history = (History){g_ptr_array_new_with_free_func((GDestroyNotify)cause_history_free),
                         g_ptr_array_new_with_free_func((GDestroyNotify)timeline_free),
                         g_array_new(FALSE, FALSE, sizeof(Episode)),
                         g_ptr_array_new_with_free_func((GDestroyNotify)regression_free)};
    return history;
}

void history_free(History *history)
{
    g_ptr_array_unref(history->causes);
    g_ptr_array_unref(history->timelines);
    g_array_unref(history->episodes);
    g_ptr_array_unref(history->regressions);
    g_free(history);
}

RunResult timeline_latest(const Timeline *timeline)
{
    return g_array_index(timeline->entries, RunResult, timeline->entries->len - 1);
}

bool timeline_driver_changed(const Timeline *timeline, guint index)
{
    return index > 0 && driver_changed(g_array_index(timeline->entries, RunResult, index - 1),
                                       g_array_index(timeline->entries, RunResult, index));
}
