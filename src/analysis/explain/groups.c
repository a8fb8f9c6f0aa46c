#include "analysis/explain/explain.h"

bool record_stands_out(const LossRecord *record)
{
    return record->kind == KIND_DEFINITE || record->repeated;
}

static bool is_better_example(const LossRecord *record, const LossRecord *other)
{
    if (record_stands_out(record) != record_stands_out(other))
        return record_stands_out(record);
    return record->blocks != other->blocks ? record->blocks > other->blocks
                                           : record->bytes > other->bytes;
}

static void add_record(RecordGroup *group, const LogRun *run, const LossRecord *record,
                       bool lists_indirect)
{
    if (!group->example || is_better_example(record, group->example)) {
        group->run = run;
        group->example = record;
    }
    group->records++;
    group->blocks += (double)record->blocks;
    group->bytes +=
        (double)(record->bytes - (lists_indirect ? MIN(record->indirect_bytes, record->bytes) : 0));
}

static RecordGroup *group_of(GArray *groups, GHashTable *places, const LossRecord *record)
{
    const StackOrigin *origin = &record->stack->origin;
    char *key =
        g_strdup_printf("%d %d %d %d %s %s", record->kind == KIND_DEFINITE, (int)record->likely,
                        (int)record->reason, (int)record->blame, origin->call ? origin->call : "",
                        origin->library ? origin->library : "");
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (count == 0) {
        count = groups->len + 1;
        g_array_set_size(groups, count);
    }
    g_hash_table_insert(places, key, GUINT_TO_POINTER(count));
    return &g_array_index(groups, RecordGroup, count - 1);
}

static int in_reading_order(gconstpointer a, gconstpointer b)
{
    const RecordGroup *left = a, *right = b;
    if (group_is_lost(left) != group_is_lost(right))
        return group_is_lost(left) ? -1 : 1;
    const char *left_call = left->example->stack->origin.call;
    const char *right_call = right->example->stack->origin.call;
    if (left_call != right_call) /* those without a call come last */
        return left_call && right_call ? g_strcmp0(left_call, right_call) : left_call ? -1 : 1;
    if (left->example->reason != right->example->reason)
        return left->example->reason < right->example->reason ? -1 : 1;
    return (left->bytes < right->bytes) - (left->bytes > right->bytes);
}

GArray *explanation_groups(const Explanation *explanation)
{
    GArray *groups = g_array_new(FALSE, TRUE, sizeof(RecordGroup));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint r = 0; r < explanation->log->runs->len; r++) {
        const LogRun *run = explanation->log->runs->pdata[r];
        const bool lists_indirect = log_run_lists(run, KIND_INDIRECT);
        for (guint i = 0; i < run->records->len; i++)
            add_record(group_of(groups, places, record_at(run, i)), run, record_at(run, i),
                       lists_indirect);
    }
    g_array_sort(groups, in_reading_order);
    return groups;
}
