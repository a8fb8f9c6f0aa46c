#include "collect/explore/search.h"

#include "collect/explore/searcher.h"
#include "collect/run/progress.h"
#include "host/interrupt.h"
#include "host/trouble.h"

#include <math.h>

enum { TICK_US = 200 * 1000, MOST_SUSPECTS = 64, SHRINK_SECONDS = 20 };

typedef struct {
    Search search;
    gint running; /* threads */
} Team;

static gpointer work(gpointer data)
{
    Team *team = data;
    searcher_run(&team->search);
    g_atomic_int_dec_and_test(&team->running);
    return NULL;
}

static guint64 sequences_of(const Search *search)
{
    guint64 sum = 0;
    for (size_t kind = 0; kind < SEQUENCE_KINDS; kind++)
        sum += search->taken[kind];
    return sum;
}

static char *describe(Search *search)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&search->lock);
    guint functions = 0;
    for (size_t call = 0; call < CALL_IDS; call++)
        functions += search->called[call];
    return g_strdup_printf("%s, %.0f s: %" G_GUINT64_FORMAT " sequences, %u functions, %u suspects",
                           search->driver->driver->label,
                           (double)(g_get_monotonic_time() - search->began) / G_USEC_PER_SEC,
                           sequences_of(search), functions, search->finds->finds->len);
}

static void run_team(Team *team, guint count)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    team->running = (gint)count;
    for (guint i = 0; i < count; i++) {
        GThread *thread = g_thread_try_new("searcher", work, team, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
        else
            g_atomic_int_dec_and_test(&team->running);
    }
    while (g_atomic_int_get(&team->running) > 0) {
        g_autofree char *line = describe(&team->search);
        progress_line(line);
        g_usleep(TICK_US);
    }
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    progress_clear();
    if (threads->len == 0)
        fail(&team->search.error, STATUS_UNABLE, "cannot start a thread: %s", PROCESS_LIMIT);
}

static bool search_device(Search given, GPtrArray *suspects, bool called[CALL_IDS],
                          Explored *explored, GError **error)
{
    g_autoptr(Finds) finds = finds_new();
    Team team = {given, 0};
    Search *search = &team.search;
    search->finds = finds;
    g_mutex_init(&search->lock);
    run_team(&team, (guint)search->options->jobs);
    g_autofree char *line = describe(search);
    g_mutex_clear(&search->lock);
    if (search->error) {
        g_propagate_error(error, search->error);
        return false;
    }
    notice("%s", line);
    explored->sequences += sequences_of(search);
    for (size_t call = 0; call < CALL_IDS; call++)
        called[call] |= search->called[call];
    for (guint i = 0; i < MIN(finds->finds->len, MOST_SUSPECTS); i++)
        g_ptr_array_add(suspects, sequence_copy(find_shortest(finds->finds->pdata[i])));
    return true;
}

static char **names_of(const bool called[CALL_IDS])
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t call = 0; call < CALL_IDS; call++)
        if (called[call])
            g_strv_builder_add(names, call_names[call]);
    return g_strv_builder_end(names);
}

GPtrArray *search_devices(const Plan *plan, double seconds, Explored *explored, GError **error)
{
    g_autoptr(GPtrArray) suspects = g_ptr_array_new_with_free_func((GDestroyNotify)sequence_free);
    guint count = 0;
    for (guint i = 0; i < plan->drivers->len; i++)
        count += ((const FoundDriver *)plan->drivers->pdata[i])->driver->devices->len;
    const gint64 began = g_get_monotonic_time(),
                 each = (gint64)(seconds * G_USEC_PER_SEC / MAX(count, 1));
    bool called[CALL_IDS] = {false};
    for (guint i = 0; i < plan->drivers->len; i++) {
        const FoundDriver *found = plan->drivers->pdata[i];
        for (guint k = 0; k < found->driver->devices->len && !interrupted(); k++) {
            const gint64 now = g_get_monotonic_time();
            const Search search = {found,
                                   found->driver->devices->pdata[k],
                                   &plan->options,
                                   (guint32)explored->seed,
                                   now,
                                   .deadline = now + each,
                                   .longest_shrink = SHRINK_SECONDS};
            if (!search_device(search, suspects, called, explored, error))
                return NULL;
        }
    }
    explored->seconds = round((double)(g_get_monotonic_time() - began) / 1000) / 1000;
    explored->functions = names_of(called);
    return g_steal_pointer(&suspects);
}
