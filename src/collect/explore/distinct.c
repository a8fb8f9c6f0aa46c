#include "collect/explore/explore.h"

#include "analysis/causes.h"
#include "analysis/explore/finds.h"

#include <glib/gstdio.h>

bool shows_fault(const Run *run, const char *scenario)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (g_str_equal(result->scenario, scenario) && verdict_is_fault(result->verdict))
            return true;
    }
    return false;
}

typedef struct {
    Result *result;
    GPtrArray *causes;
    bool stays; /* it is no new find */
} Candidate;

static void candidate_clear(gpointer data)
{
    g_ptr_array_unref(((Candidate *)data)->causes);
}

static int plainest_first(gconstpointer a, gconstpointer b)
{
    const Candidate *one = a, *other = b;
    if (one->stays || other->stays)
        return other->stays - one->stays;
    if (one->causes->len != other->causes->len)
        return (int)one->causes->len - (int)other->causes->len;
    if (!*one->result->calls != !*other->result->calls) /* an empty iteration shows no call */
        return !*one->result->calls - !*other->result->calls;
    return (int)g_strv_length(one->result->calls) - (int)g_strv_length(other->result->calls);
}

static CallId call_of(const Cause *cause)
{
    return cause->verdict == VERDICT_LEAK && cause->call ? call_by_name(cause->call)
                                                         : IN_APPLICATION;
}

static bool follows_from_another(const Candidate *candidate, const Cause *cause)
{
    for (guint i = 0; i < candidate->causes->len; i++)
        if (leak_may_keep_alive(call_of(candidate->causes->pdata[i]), call_of(cause)))
            return true;
    return false;
}

/* One place in the driver serves all spellings of a call, which have an id each. */
static char *key_of(const Result *result, const Cause *cause)
{
    const Frame *frame = cause->stack && cause->call ? stack_culprit(cause->stack) : NULL;
    if (!frame || !signatures[call_of(cause)].makes ||
        signatures[call_of(cause)].action != ACTION_OTHER)
        return g_strjoin("\n", result->driver, result->device, cause->id, NULL);
    g_auto(GStrv) call = g_regex_split_simple("WithProperties|FromType|[23]D", cause->call, 0, 0);
    return g_strdup_printf("%s\n%s\n%s\n%" G_GINT64_MODIFIER "x", result->driver, result->device,
                           call[0], frame->offset);
}

/* Blocks that can still be reached may hang from those of a known leak. */
static bool may_hang_from_known(GHashTable *shown, const Candidate *candidate, const Cause *cause)
{
    for (guint i = 0; cause->stack && cause->stack->fate == FATE_HELD && i < candidate->causes->len;
         i++) {
        const Cause *other = candidate->causes->pdata[i];
        g_autofree char *key = key_of(candidate->result, other);
        if (call_of(other) && signatures[call_of(other)].action != ACTION_BUILD &&
            g_hash_table_contains(shown, key))
            return true;
    }
    return false;
}

/* The array borrows them. */
static GPtrArray *distinct_results(const Run *run, char *const *finds)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(all, candidate_clear);
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        const bool stays = !result->calls || (finds && !texts_contain(finds, result->scenario));
        if (verdict_is_fault(result->verdict) || stays)
            g_array_append_vals(all, &(Candidate){result, causes_of_result(run, result), stays}, 1);
    }
    g_array_sort(all, plainest_first);
    GPtrArray *kept = g_ptr_array_new();
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all->len; i++) {
        const Candidate *each = &g_array_index(all, Candidate, i);
        bool is_new = each->stays;
        for (guint k = 0; k < each->causes->len; k++) {
            const Cause *cause = each->causes->pdata[k];
            if (!follows_from_another(each, cause) && !may_hang_from_known(shown, each, cause))
                is_new |= g_hash_table_add(shown, key_of(each->result, cause));
        }
        if (is_new)
            g_ptr_array_add(kept, each->result);
    }
    return kept;
}

static void remove_file(const Run *run, const char *relative)
{
    g_autofree char *path = relative ? g_build_filename(run->dir, relative, NULL) : NULL;
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    if (path && g_unlink(path) == 0)
        g_rmdir(folder); /* only once it is empty */
}

/* An interrupted run keeps the sources, which may be all that is left of a suspect. */
void remove_result(Run *run, guint index)
{
    g_autoptr(Result) result = g_ptr_array_steal_index(run->results, index);
    remove_file(run, result->samples);
    remove_file(run, result->log);
    bool is_needed = !run->complete;
    for (guint i = 0; i < run->results->len; i++)
        is_needed |=
            g_str_equal(((const Result *)run->results->pdata[i])->scenario, result->scenario);
    if (!is_needed)
        remove_file(run, result->source);
}

void keep_distinct(Run *run, char *const *finds)
{
    g_autoptr(GPtrArray) kept = distinct_results(run, finds);
    for (guint i = run->results->len; i-- > 0;)
        if (!g_ptr_array_find(kept, run->results->pdata[i], NULL))
            remove_result(run, i);
}
