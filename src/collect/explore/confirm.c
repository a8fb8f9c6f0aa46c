#include "collect/explore/explore.h"

#include "store/sequence/sequence.h"
#include "store/store.h"

enum { LARGEST_SOURCE = 64 << 20 };

static char *text_of(const Sequence *sequence, bool with_own_kernels)
{
    g_autoptr(Result) facts = result_new();
    facts->calls = sequence_calls(sequence);
    facts->premise = sequence_premise(sequence);
    facts->listing = scenario_file_listing(sequence);
    facts->has_own_kernels = with_own_kernels && strstr(facts->listing, "clCreateProgramWith");
    g_autofree char *summary = sequence_summary(sequence);
    g_autofree char *code = scenario_file_text(sequence, summary);
    return source_with_facts(code, facts);
}

/* Returns its path, and adds its name to the set. */
static char *write_scenario(const Sequence *sequence, bool with_own_kernels, const char *dir,
                            GHashTable *made, GError **error)
{
    g_autofree char *stem = sequence_name(sequence);
    char *name = text_unique(stem, "-", name_is_key, made);
    g_hash_table_add(made, name);
    g_autofree char *text = text_of(sequence, with_own_kernels);
    g_autofree char *path = g_strdup_printf("%s/%s.c", dir, name);
    g_autofree char *module = g_strdup_printf("%s/%s" SEQUENCE_MODULE, dir, name);
    g_autoptr(GByteArray) encoded = screener_encode(sequence, (ScreenPlan){0});
    return write_file(path, text, -1, error) &&
                   write_file(module, (const char *)encoded->data, encoded->len, error)
               ? g_steal_pointer(&path)
               : NULL;
}

static bool add_scenarios(Plan *plan, const GPtrArray *sequences, guint with_own_kernels,
                          GHashTable *made, GError **error)
{
    plan->modules = plan->modules ? plan->modules : make_temp_dir(error);
    plan->replays = !scenario_has_compiler();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; plan->modules && i < sequences->len; i++) {
        g_autofree char *path =
            write_scenario(sequences->pdata[i], i >= sequences->len - with_own_kernels,
                           plan->modules, made, error);
        if (!path)
            return false;
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    if (!plan->modules)
        return false;
    if (plan_set_scenarios(plan, paths, error))
        return true;
    if (!time_is_up())
        return false;
    g_clear_error(error); /* the time was up before they were all compiled */
    return plan_set_scenarios(plan, (char *[]){NULL}, error);
}

static bool is_cleared(const Run *run, const char *scenario)
{
    guint missing = 0;
    for (guint i = 0; i < run->drivers->len; i++)
        missing += ((const Driver *)run->drivers->pdata[i])->devices->len;
    for (guint i = 0; i < run->results->len; i++)
        missing -= g_str_equal(((const Result *)run->results->pdata[i])->scenario, scenario);
    return missing == 0;
}

static bool keep_suspect(const Plan *plan, const Run *run, const char *name, GStrvBuilder *files,
                         GError **error)
{
    g_autofree char *from = g_strdup_printf("%s/%s.c", plan->modules, name);
    g_autofree char *relative = g_strdup_printf("suspects/%s.c", name);
    g_autofree char *to = g_build_filename(run->dir, relative, NULL);
    g_autofree char *text = read_file(from, LARGEST_SOURCE, NULL, error);
    g_strv_builder_add(files, relative);
    return text && write_file(to, text, -1, error);
}

static bool account_for(const Plan *plan, Run *run, GHashTable *made, Explored *explored,
                        GError **error)
{
    for (guint i = run->results->len; i-- > 0;)
        if (((const Result *)run->results->pdata[i])->stop_reason == STOP_INTERRUPTED)
            remove_result(run, i);
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(made), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name; name = name->next) {
        if (shows_fault(run, name->data))
            continue;
        if (is_cleared(run, name->data))
            explored->unconfirmed++;
        else if (!keep_suspect(plan, run, name->data, files, error))
            return false;
    }
    explored->suspects = g_strv_builder_end(files);
    return true;
}

Run *confirm_sequences(Plan *plan, const GPtrArray *sequences, guint with_own_kernels,
                       const char *dir, Explored *explored, GError **error)
{
    g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Run) run = add_scenarios(plan, sequences, with_own_kernels, made, error)
                             ? measure(plan, dir, error)
                             : NULL;
    if (!run || (explored && !account_for(plan, run, made, explored, error)))
        return NULL;
    return g_steal_pointer(&run);
}
