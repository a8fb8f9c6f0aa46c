#include "analysis/reduce/reduce.h"

enum { MOST_WAYS = 8 };

/* Two uses are of one way if they have the same flags, leave out the same arguments, follow the
 * same call, and make what the same call releases. Sizes do not count. */
static char *way_of(const Recording *recording, guint index)
{
    const Sequence *calls = recording->calls;
    const CallStep *step = &calls->steps[index];
    const guint made = recorded_result(recording, index);
    const guint gone_at = made ? recorded_object(recording, made)->gone_at : G_MAXUINT;
    GString *way = g_string_new(NULL);
    g_string_printf(way, "%d %d %" G_GUINT64_FORMAT " ", index > 0 ? (int)step[-1].call : 0,
                    gone_at < calls->step_count ? (int)calls->steps[gone_at].call : 0,
                    step_argument(step, PARAM_FLAGS).number);
    const Parameter *parameters = signatures[step->call].parameters;
    for (size_t i = 0; parameters[i].kind; i++) {
        const Value *value = &step->arguments[i];
        const size_t fields = parameters[i].kind == PARAM_IMAGE_DESC ? value_count(value) : 1;
        for (size_t k = 0; k < fields; k++)
            g_string_append_c(
                way, value_is_null(fields > 1 ? value_at(calls, value, k) : *value) ? '0' : '1');
    }
    return g_string_free(way, FALSE);
}

static int most_uses_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(GArray *const *)b)->len - (int)(*(GArray *const *)a)->len;
}

GArray *recording_late_uses(const Recording *recording, CallId call)
{
    g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const guint count = (guint)recording->calls->step_count;
    for (guint i = 0; i < count; i++) {
        if (step_function(&recording->calls->steps[i]) != call)
            continue;
        char *way = way_of(recording, i);
        GArray *uses = g_hash_table_lookup(known, way);
        if (!uses)
            g_ptr_array_add(ways, uses = g_array_new(FALSE, FALSE, sizeof(guint)));
        g_hash_table_insert(known, way, uses);
        g_array_append_val(uses, i);
    }
    g_ptr_array_sort(ways, most_uses_first);
    GArray *late = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < MIN(ways->len, MOST_WAYS); i++) {
        const GArray *uses = ways->pdata[i];
        g_array_append_val(late, g_array_index(uses, guint, uses->len * 3 / 4));
    }
    if (late->len == 0)
        g_array_append_vals(late, &(guint){count / 4 * 3}, 1);
    return late;
}
