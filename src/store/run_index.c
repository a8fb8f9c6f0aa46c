#include "store/run_index.h"

#include "base/files.h"
#include "store/baseline.h"
#include "store/nights.h"
#include "store/selection.h"
#include "store/skim.h"
#include "store/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double run_start_time(const Run *run)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time =
        run->started ? g_date_time_new_from_iso8601(run->started, utc) : NULL;
    return time ? (double)g_date_time_to_unix(time) +
                      (double)g_date_time_get_microsecond(time) / G_USEC_PER_SEC
                : NAN;
}

static void shelved_free(Shelved *shelved)
{
    g_free(shelved->path);
    g_free(shelved->job);
    run_free(shelved->run);
    g_free(shelved->problem);
    g_free(shelved);
}

typedef struct {
    const char *root;
    GHashTable *visited; /* real paths */
    GPtrArray *found;
} Search;

static void search_in(Search *search, const char *relative, const char *job)
{
    g_autofree char *path = g_build_filename(search->root, relative, NULL);
    char *real = g_file_test(path, G_FILE_TEST_IS_DIR) ? realpath(path, NULL) : NULL;
    if (!real || !g_hash_table_add(search->visited, real))
        return;
    if (store_is_run(path) || nights_is_night(path)) {
        Shelved *shelved = g_new(Shelved, 1);
        *shelved = (Shelved){g_steal_pointer(&path), g_strdup(job), .started = -INFINITY};
        g_ptr_array_add(search->found, shelved);
        return;
    }
    job = *relative && baseline_exists(path) ? relative : job;
    g_autoptr(GPtrArray) names = list_dir(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *below = g_build_filename(relative, names->pdata[i], NULL);
        search_in(search, below, job);
    }
}

static void load(gpointer data, G_GNUC_UNUSED gpointer shared)
{
    Shelved *shelved = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_skim(shelved->path, &error);
    const double started = run ? run_start_time(run) : NAN;
    if (run ? !store_check_comparable(run, &error) : store_is_run(shelved->path)) {
        shelved->problem = g_strdup(error->message);
    } else if (!run || !run->complete) {
        shelved->problem = g_strconcat(shelved->path, " is unfinished", NULL);
    } else if (isnan(started)) {
        shelved->problem = g_strconcat(shelved->path, " does not say when it started", NULL);
    } else {
        shelved->started = started;
        shelved->run = g_steal_pointer(&run);
    }
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const Shelved *left = *(const Shelved *const *)a, *right = *(const Shelved *const *)b;
    if (left->started != right->started)
        return left->started < right->started ? -1 : 1;
    return strverscmp(left->path, right->path);
}

GPtrArray *shelf_load(const char *root)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Search search = {root, visited, g_ptr_array_new_with_free_func((GDestroyNotify)shelved_free)};
    search_in(&search, "", NULL);

    GThreadPool *pool = g_thread_pool_new(load, NULL, (int)g_get_num_processors(), TRUE, NULL);
    for (guint i = 0; i < search.found->len; i++)
        g_thread_pool_push(pool, search.found->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    g_ptr_array_sort(search.found, oldest_first);
    return search.found;
}
