#include "collect/watch/loop_evidence.h"

#include "collect/watch/loop.h"

/* A count can rise too seldom to be fitted, while the memory that it pins already looks like a
 * leak. */
static bool rose_late(const GArray *rows, ObjectType type)
{
    int64_t early_most = INT64_MIN, late_least = INT64_MAX;
    for (guint i = 0; i < rows->len; i++) {
        const int64_t held = g_array_index(rows, WatchRow, i).held[type];
        if (i <= rows->len / 2)
            early_most = MAX(early_most, held);
        if (i + 1 >= rows->len - rows->len / 10)
            late_least = MIN(late_least, held);
    }
    return late_least > early_most;
}

static void find_new_code(const GArray *rows, GArray *new_code)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const WatchRow *row = &g_array_index(rows, WatchRow, i);
        const double iteration = (double)row->sample.iteration;
        if (g_hash_table_add(seen, GUINT_TO_POINTER(row->stack)) && i > 0)
            g_array_append_val(new_code, iteration);
    }
}

static bool freed_by_wait(const GArray *blocks, const GArray *growing)
{
    for (guint i = 0; i < growing->len; i++) {
        const Site *site = &g_array_index(growing, Site, i);
        if (site->place != IN_APPLICATION && site->drained.bytes >= site->at[LAST_CHECKPOINT].bytes)
            return false;
    }
    for (guint i = 0; i < blocks->len; i++) {
        const Site *site = &g_array_index(blocks, Site, i);
        if (site->place != IN_APPLICATION &&
            site->drained.count < site->at[LAST_CHECKPOINT].count / 2)
            return true;
    }
    return false;
}

void loop_add_evidence(Result *result, const Process *process, CallId marker, const GArray *growing)
{
    for (size_t type = 0; type < OBJECT_TYPES; type++) {
        Balance *balance = (Balance *)result_balance(result, object_type_names[type]);
        if (balance)
            balance->rose_late = rose_late(process->rows[marker], (ObjectType)type);
    }
    Evidence *evidence = result->evidence;
    find_new_code(process->rows[marker], evidence->new_code);
    const WatchRow *last = loop_last_row(process, marker);
    evidence->backlog = last->backlog;
    evidence->freed_by_wait = last->backlog && process->record->drained_ns >= last->time_ns &&
                              freed_by_wait(process->account->blocks, growing);
    for (guint i = 0; i < growing->len; i++) {
        const Site *site = &g_array_index(growing, Site, i);
        const bool kept = site->now.bytes > site->at[0].bytes;
        evidence->own_blocks_kept |= site->place == IN_APPLICATION && kept;
        evidence->own_blocks_freed |= site->place == IN_APPLICATION && !kept;
    }
}
