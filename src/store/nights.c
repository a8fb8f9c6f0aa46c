/* A nightly directory's nights, and the index of all runs under a directory. */
#include "store/store.h"

#include "store/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { LOCK_RETRY_US = 50 * 1000 };
static const char OUTCOME_FILE[] = "night.json";
static const double SECONDS_PER_DAY = 24 * 60 * 60;

static bool take_lock(NightsLock *lock, const char *dir, bool (*gives_up)(void))
{
    for (bool first = true; flock(fileno(lock), LOCK_EX | LOCK_NB) != 0; first = false) {
        if (errno != EWOULDBLOCK)
            return false;
        if (gives_up()) {
            errno = EINTR;
            return false;
        }
        if (first)
            notice("waiting for the other clleak that is using %s", dir);
        g_usleep(LOCK_RETRY_US);
    }
    return true;
}

/* Closed on exec, so that a worker which outlives a killed night does not hold the lock. */
NightsLock *nights_lock(const char *dir, bool (*gives_up)(void), GError **error)
{
    g_autofree char *path = g_build_filename(dir, ".lock", NULL);
    g_autoptr(NightsLock) lock = fopen(path, "ae");
    if (lock && take_lock(lock, dir, gives_up))
        return g_steal_pointer(&lock);
    fail(error, STATUS_UNABLE, "cannot lock %s: %s", path,
         errno == EINTR ? "interrupted" : g_strerror(errno));
    return NULL;
}

bool nights_finish(const char *night, const char *outcome, GError **error)
{
    g_autofree char *path = g_build_filename(night, OUTCOME_FILE, NULL);
    return write_file(path, outcome, -1, error);
}

char *nights_begin(const char *dir, GError **error)
{
    g_autofree char *night = store_create_in(dir, error);
    g_autofree char *undecided =
        store_json_dump(JSON_ADD(store_json_document(), {"status", json_null()}));
    return night && nights_finish(night, undecided, error) ? g_steal_pointer(&night) : NULL;
}

bool nights_is_night(const char *path)
{
    g_autofree char *outcome = g_build_filename(path, OUTCOME_FILE, NULL);
    return g_file_test(outcome, G_FILE_TEST_IS_REGULAR);
}

static char *text_in(json_t *object, const char *key)
{
    return (char *)json_string_value(json_object_get(object, key));
}

/* Sets the status and the notes, which only a night has. */
static void read_outcome(IndexedRun *night)
{
    g_autofree char *path = g_build_filename(night->path, OUTCOME_FILE, NULL);
    json_auto_t *outcome = nights_is_night(night->path) ? json_load_file(path, 0, NULL) : NULL;
    const json_int_t status = json_integer_value(json_object_get(outcome, "status"));
    night->status = (Status)CLAMP(status, STATUS_DONE, STATUS_UNABLE);
    night->notes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    json_t *changes = json_object_get(outcome, "changes");
    for (size_t c = 0; night->run && c < json_array_size(changes); c++) {
        json_t *change = json_array_get(changes, c), *side = json_object_get(change, "new");
        const char *note = text_in(change, "note");
        const Result named = {.driver = text_in(side, "driver"),
                              .device = text_in(side, "device"),
                              .scenario = text_in(change, "scenario"),
                              .variant = text_in(change, "variant")};
        for (guint i = 0; note && i < night->run->results->len; i++) {
            Result *result = night->run->results->pdata[i];
            if (same_scenario(result, &named) && same_device(result, &named))
                g_hash_table_insert(night->notes, result, g_strdup(note));
        }
    }
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *nights_list(const char *dir)
{
    GPtrArray *names = list_dir(dir);
    for (guint i = names->len; i-- > 0;) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !nights_is_night(path))
            g_ptr_array_remove_index(names, i);
    }
    g_ptr_array_sort(names, by_time);
    return names;
}

static bool pack_result(const Run *run, const Result *result, GError **error)
{
    g_autofree char *samples = result->samples ? store_path(run, result->samples, NULL) : NULL;
    g_autofree char *log = result->log ? store_path(run, result->log, NULL) : NULL;
    for (const char *const *type = (const char *[]){"svg", "png", NULL}; samples && *type; type++) {
        g_autofree char *plot = store_plot_path(run, result, *type, NULL);
        if (plot)
            remove(plot);
    }
    return (!samples || archive_pack(samples, error)) && (!log || archive_pack(log, error));
}

bool nights_pack(const char *night, GError **error)
{
    static const char *const runs[] = {".", NIGHT_AGAIN, NIGHT_SEARCH};
    for (size_t r = 0; r < G_N_ELEMENTS(runs); r++) {
        g_autofree char *path = g_build_filename(night, runs[r], NULL);
        g_autoptr(Run) run = g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                 ? NULL
                                 : store_load_without_stacks(path, NULL);
        for (guint i = 0; run && i < run->results->len; i++)
            if (!pack_result(run, run->results->pdata[i], error))
                return false;
    }
    return true;
}

/* A night that was killed early has no run to ask. */
static double started_at(const char *night)
{
    g_autoptr(Run) run = store_load(night, NULL);
    const double started = run ? run_start_time(run) : NAN;
    g_autofree char *outcome = g_build_filename(night, OUTCOME_FILE, NULL);
    struct stat info;
    return isnan(started) && stat(outcome, &info) == 0 ? (double)info.st_mtime : started;
}

bool nights_prune(const char *dir, double days, GHashTable *kept, GError **error)
{
    const double oldest = (double)g_get_real_time() / G_USEC_PER_SEC - days * SECONDS_PER_DAY;
    g_autoptr(GPtrArray) names = nights_list(dir);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        if (g_hash_table_contains(kept, names->pdata[i]) || !(started_at(path) < oldest))
            continue;
        if (!remove_tree(path))
            return fail(error, STATUS_UNABLE, "cannot remove %s: %s", path, g_strerror(errno));
        notice("removed the night %s", (const char *)names->pdata[i]);
    }
    return true;
}

typedef struct {
    const char *root;
    GHashTable *visited; /* real paths */
    GPtrArray *found;
    GHashTable *baselines;
} RunSearch;

static char *page_of(const char *root, const char *run)
{
    for (const char *const *name = (const char *[]){NIGHT_PAGE, "report.html", NULL}; *name;
         name++) {
        g_autofree char *path = g_build_filename(root, run, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_build_filename(run, *name, NULL);
    }
    return NULL;
}

static void search_in(RunSearch *search, const char *relative, const char *job)
{
    g_autofree char *path = g_build_filename(search->root, relative, NULL);
    char *real = g_file_test(path, G_FILE_TEST_IS_DIR) ? realpath(path, NULL) : NULL;
    if (!real || !g_hash_table_add(search->visited, real))
        return;
    if (store_is_run(path) || nights_is_night(path)) {
        IndexedRun *indexed = g_new(IndexedRun, 1);
        *indexed = (IndexedRun){.path = g_steal_pointer(&path),
                                .job = g_strdup(job),
                                .page = page_of(search->root, relative)};
        g_ptr_array_add(search->found, indexed);
        return;
    }
    if (store_has_baseline(path)) {
        job = *relative ? relative : NULL;
        g_hash_table_insert(search->baselines, g_strdup(relative),
                            store_load_baseline(path, BASELINE_TO_SHOW, NULL));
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
    read_outcome(indexed);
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
    search_in(&(RunSearch){root, visited, found, index.baselines}, "", NULL);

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
