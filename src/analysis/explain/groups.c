#include "analysis/explain/groups.h"

#include "present/words.h"

#include <string.h>

bool finding_stands_out(const ExplainedRecord *finding)
{
    return finding->record->kind == KIND_DEFINITE || finding->repeated;
}

static bool tells_more(const ExplainedRecord *finding, const ExplainedRecord *other)
{
    if (finding_stands_out(finding) != finding_stands_out(other))
        return finding_stands_out(finding);
    const LossRecord *a = finding->record, *b = other->record;
    return a->blocks != b->blocks ? a->blocks > b->blocks : a->bytes > b->bytes;
}

static void add_finding(Group *group, const RunFindings *run, const ExplainedRecord *finding,
                        bool lists_indirect)
{
    const LossRecord *record = finding->record;
    if (!group->example || tells_more(finding, group->example)) {
        group->run = run;
        group->example = finding;
    }
    group->records++;
    group->blocks += (double)record->blocks;
    group->bytes +=
        (double)(record->bytes - (lists_indirect ? MIN(record->indirect_bytes, record->bytes) : 0));
}

static Group *group_of(GArray *groups, GHashTable *places, const ExplainedRecord *finding)
{
    char *key =
        g_strdup_printf("%d %s %s", (int)finding->ground, words_or(finding->origin.call, ""),
                        words_or(finding->origin.library, ""));
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (count == 0) {
        count = groups->len + 1;
        g_array_set_size(groups, count);
    }
    g_hash_table_insert(places, key, GUINT_TO_POINTER(count));
    return &g_array_index(groups, Group, count - 1);
}

static int in_reading_order(gconstpointer a, gconstpointer b)
{
    const Group *left = a, *right = b;
    const int by_call = strcmp(words_or(left->example->origin.call, "~"),
                               words_or(right->example->origin.call, "~"));
    if (by_call != 0)
        return by_call;
    if (left->example->ground != right->example->ground)
        return left->example->ground < right->example->ground ? -1 : 1;
    return (left->bytes < right->bytes) - (left->bytes > right->bytes);
}

GArray *explanation_groups(const Explanation *explanation)
{
    GArray *groups = g_array_new(FALSE, TRUE, sizeof(Group));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint r = 0; r < explanation->runs->len; r++) {
        const RunFindings *run = explanation->runs->pdata[r];
        const bool lists_indirect = log_run_lists(run->run, KIND_INDIRECT);
        for (guint i = 0; i < run->findings->len; i++)
            add_finding(group_of(groups, places, finding_at(run, i)), run, finding_at(run, i),
                        lists_indirect);
    }
    g_array_sort(groups, in_reading_order);
    return groups;
}
