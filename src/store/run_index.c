#include "store/store.h"

#include "util/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *root;
    GHashTable *visited; /* real paths */
    GPtrArray *found;
    GPtrArray *accepted;
} RunSearch;

static void add_accepted(GPtrArray *all, const char *dir, const char *job)
{
    g_autoptr(StoredBaseline) stored = store_load_baseline(dir, MISSING_RUN_IS_FORGOTTEN, NULL);
    for (guint d = 0; stored && d < stored->baseline->devices->len; d++) {
        const DeviceBaseline *device = stored->baseline->devices->pdata[d];
        for (guint s = 0; s < device->scenarios->len; s++) {
            const ScenarioBaseline *scenario = device->scenarios->pdata[s];
            if (!scenario->accepted)
                continue;
            AcceptedResult *accepted = g_new(AcceptedResult, 1);
            *accepted = (AcceptedResult){
                g_strdup(job), result_copy(baseline_ending(scenario).result),
                g_strdup(scenario->accepted), g_strdup(scenario->note), g_strdup(scenario->until)};
            g_free(accepted->result->device);
            accepted->result->device = g_strdup(device->latest.result->device);
            g_ptr_array_add(all, accepted);
        }
    }
}

static void search_in(RunSearch *search, const char *relative, const char *job)
{
    g_autofree char *path = g_build_filename(search->root, relative, NULL);
    char *real = g_file_test(path, G_FILE_TEST_IS_DIR) ? realpath(path, NULL) : NULL;
    if (!real || !g_hash_table_add(search->visited, real))
        return;
    if (store_is_run(path) || nights_is_night(path)) {
        IndexedRun *indexed = g_new(IndexedRun, 1);
        *indexed = (IndexedRun){.path = g_steal_pointer(&path), .job = g_strdup(job)};
        g_ptr_array_add(search->found, indexed);
        return;
    }
    if (store_has_baseline(path)) {
        job = *relative ? relative : NULL;
        add_accepted(search->accepted, path, job);
    }
    g_autoptr(GPtrArray) names = list_dir(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *below = g_build_filename(relative, names->pdata[i], NULL);
        search_in(search, below, job);
    }
}

static void load(gpointer data, G_GNUC_UNUSED gpointer shared)
{
    IndexedRun *indexed = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_load_without_stacks(indexed->path, &error);
    if (run ? !store_check_comparable(run, &error) : store_is_run(indexed->path))
        indexed->problem = g_strdup(error->message);
    else if (!run || !run->complete)
        indexed->problem = g_strconcat(indexed->path, " is unfinished", NULL);
    else if (isnan(run_start_time(run)))
        indexed->problem = g_strconcat(indexed->path, " does not say when it started", NULL);
    else
        indexed->run = g_steal_pointer(&run);
    g_autofree char *again = g_build_filename(indexed->path, NIGHT_AGAIN, NULL);
    indexed->again = store_load_without_stacks(again, NULL);
    indexed->status = nights_status(indexed->path);
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const IndexedRun *left = *(const IndexedRun *const *)a, *right = *(const IndexedRun *const *)b;
    const double later = run_start_time(left->run) - run_start_time(right->run);
    return later == 0 ? strverscmp(left->path, right->path) : later > 0 ? 1 : -1;
}

RunIndex store_load_index(const char *root)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    RunIndex index = run_index_new();
    search_in(&(RunSearch){root, visited, found, index.accepted}, "", NULL);

    GThreadPool *pool = g_thread_pool_new(load, NULL, (int)g_get_num_processors(), TRUE, NULL);
    for (guint i = 0; i < found->len; i++)
        g_thread_pool_push(pool, found->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);

    for (guint i = 0; i < found->len; i++) {
        IndexedRun *indexed = found->pdata[i];
        g_ptr_array_add(indexed->run ? index.runs : index.skipped, indexed);
    }
    g_ptr_array_sort(index.runs, oldest_first);
    return index;
}
