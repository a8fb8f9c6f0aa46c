#include "collect/explore/confirm.h"

#include "analysis/blame/blame.h"
#include "base/files.h"
#include "collect/explore/distinct.h"
#include "collect/explore/screener.h"
#include "model/sequence/naming.h"
#include "store/sequence/scenario_file.h"

/* Returns its path, and enters its calls and listing under its name. */
static char *write_scenario(const Sequence *sequence, const char *dir, GHashTable *made,
                            GError **error)
{
    g_autofree char *stem = sequence_name(sequence);
    char *name = g_strdup(stem);
    for (unsigned twin = 2; g_hash_table_contains(made, name); twin++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, twin);
    }
    Result *known = result_new();
    known->calls = sequence_calls(sequence);
    known->listing = scenario_file_listing(sequence);
    g_hash_table_insert(made, name, known);
    g_autofree char *summary = sequence_summary(sequence);
    g_autofree char *text = scenario_file_text(sequence, summary);
    g_autofree char *path = g_strdup_printf("%s/%s.c", dir, name);
    g_autofree char *module = g_strdup_printf("%s/%s" SEQUENCE_MODULE, dir, name);
    g_autoptr(GByteArray) encoded = screener_encode(sequence, (ScreenPlan){0});
    return write_file(path, text, -1, error) &&
                   write_file(module, (const char *)encoded->data, encoded->len, error)
               ? g_steal_pointer(&path)
               : NULL;
}

static bool add_scenarios(Plan *plan, const GPtrArray *sequences, GHashTable *made, GError **error)
{
    plan->modules = plan->modules ? plan->modules : make_temp_dir(error);
    plan->replays = !scenario_has_compiler();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; plan->modules && i < sequences->len; i++) {
        g_autofree char *path = write_scenario(sequences->pdata[i], plan->modules, made, error);
        if (!path)
            return false;
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    return plan->modules && plan_set_scenarios(plan, paths, error);
}

void confirm_mark_sequences(Run *run, GHashTable *made)
{
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        const Result *known = g_hash_table_lookup(made, result->scenario);
        if (!known)
            continue;
        result->calls = g_strdupv(known->calls);
        result->listing = g_strdup(known->listing);
        g_ptr_array_set_size(result->findings, 0);
        blame_assign(result, run);
    }
}

Run *confirm_sequences(Plan *plan, const GPtrArray *sequences, const char *dir, guint64 *dismissed,
                       GError **error)
{
    g_autoptr(GHashTable) made =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)result_free);
    Run *run = add_scenarios(plan, sequences, made, error) ? measure(plan, dir, error) : NULL;
    if (!run)
        return NULL;
    confirm_mark_sequences(run, made);
    for (guint i = 0; i < plan->scenarios->len; i++)
        *dismissed += !shows_fault(run, ((const Scenario *)plan->scenarios->pdata[i])->name);
    return run;
}
