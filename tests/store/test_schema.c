#include "store/store.h"
#include "support/check.h"

#include <math.h>

TEST(a_new_struct_has_its_defaults_and_empty_arrays)
{
    g_autoptr(Result) result = result_new();
    CHECK_STR(result->per, "iteration");
    CHECK(result->verdict == VERDICT_INCONCLUSIVE && isnan(result->phases.load));
    CHECK(result->metrics->len == 0 && !result->failure);
    g_autoptr(Site) site = site_new();
    CHECK_INT(site_points(site), 0);
}

static Run *run_with_a_site(void)
{
    Run *run = run_new();
    run->dir = g_strdup("not stored");
    run->options.env = g_strsplit("A=1 B=2", " ", -1);
    Result *result = result_new();
    g_ptr_array_add(run->results, result);
    result->scenario = g_strdup("build");
    result->watched = watched_new();
    result->watched->rank = g_strdup("3");
    Metric *metric = metric_new();
    g_ptr_array_add(result->metrics, metric);
    metric->name = g_strdup("heap");
    Site *site = site_new();
    g_ptr_array_add(result->sites, site);
    site->type = g_strdup("cl_mem");
    g_array_append_vals(site->curve.held, (double[]){1, 2}, 2);
    return run;
}

TEST(a_copy_is_whole_and_shares_nothing)
{
    Run *run = run_with_a_site();
    const char *json = test_keep(store_run_json(run));
    g_autoptr(Run) copy = run_copy(run);
    const Result *result = run->results->pdata[0];
    *run->dir = *run->options.env[1] = *result->watched->rank = 'x';
    *((Metric *)result->metrics->pdata[0])->name = 'x';
    g_array_set_size(((Site *)result->sites->pdata[0])->curve.held, 0);
    run_free(run);
    CHECK_STR(test_keep(store_run_json(copy)), json);
    CHECK_STR(copy->dir, "not stored");
}

TEST(a_member_that_is_never_stored_is_neither_written_nor_read)
{
    g_autoptr(Run) run = run_with_a_site();
    CHECK(!strstr(test_keep(store_run_json(run)), "not stored"));
    const char *text = "{\"format\": 1, \"options\": {\"directory\": \"/\"}, \"results\": []}";
    g_autoptr(Run) loaded = store_load(test_file("run.json", text), NULL);
    CHECK(loaded && !loaded->options.directory);
}
