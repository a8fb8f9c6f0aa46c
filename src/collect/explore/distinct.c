#include "collect/explore/explore.h"

#include "analysis/causes.h"

#include <glib/gstdio.h>

/* Where the second worker did not live to say where a leak is, nothing shows that it is a new one.
 */
static bool is_find(const Result *result)
{
    return verdict_is_fault(result->verdict) &&
           !(result->blame == BLAME_UNKNOWN && result->stacks_note);
}

bool shows_fault(const Run *run, const char *scenario)
{
    for (guint i = 0; i < run->results->len; i++) {
        const Result *result = run->results->pdata[i];
        if (g_str_equal(result->scenario, scenario) && is_find(result))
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

/* The array borrows them. */
static GPtrArray *distinct_results(const Run *run, char *const *finds)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(all, candidate_clear);
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        const bool stays = !result->calls || (finds && !texts_contain(finds, result->scenario));
        if (is_find(result) || stays)
            g_array_append_vals(all, &(Candidate){result, causes_of_result(run, result), stays}, 1);
    }
    g_array_sort(all, plainest_first);
    GPtrArray *kept = g_ptr_array_new();
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all->len; i++) {
        const Candidate *each = &g_array_index(all, Candidate, i);
        bool is_new = each->stays;
        g_autofree char *device = g_strjoin("\n", each->result->driver, each->result->device, NULL);
        for (guint k = 0; k < each->causes->len; k++) {
            g_auto(GStrv) ids = cause_part_ids(run, each->result, each->causes->pdata[k]);
            bool is_shown = false;
            for (char **id = ids; *id; id++) {
                g_autofree char *key = g_strconcat(device, *id, NULL);
                is_shown |= g_hash_table_contains(shown, key);
            }
            is_new |= !is_shown;
            g_hash_table_add(shown, g_strconcat(device, ids[0], NULL));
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
