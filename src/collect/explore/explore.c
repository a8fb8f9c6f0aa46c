#include "collect/explore/explore.h"

#include "store/store.h"

#include <math.h>

enum {
    TICK_US = 50 * 1000,
    SHRINK_SECONDS = 20,
    RESTART_US = G_USEC_PER_SEC / 2,
    CONFIRMING_US = 8 * G_USEC_PER_SEC, /* what a leak usually takes on a real driver */
    FEW_SEQUENCES = 200,                /* they do not even call each function */
};

/* Of a device's seconds: the least that it is searched for, and how long shrinking may go on. */
static const double LEAST_SEARCHED = 0.5, LAST_SHRINK = 0.1;

/* The rest of one and a half times the seconds is for ending workers and for the report. */
static const double CONFIRMED_BY = 1.4;

/* Seconds. No sequence needs longer for an iteration, and each hang costs this much twice. */
enum { CONFIRMING_TIMEOUT = 15 };

typedef struct {
    Search search;
    Budget budget; /* this device's part */
    guint workers;
    gint running; /* threads */
} Team;

static gpointer work(gpointer data)
{
    Team *team = data;
    searcher_run(&team->search);
    g_atomic_int_dec_and_test(&team->running);
    return NULL;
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
                           search_sequences(search), functions, search->suspects->suspects->len);
}

/* Each new suspect may bring the deadline forward, so that there is time to confirm it. */
static void set_deadline(Team *team)
{
    Search *search = &team->search;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&search->lock);
    const double time = team->budget.seconds * G_USEC_PER_SEC;
    double confirming = 0;
    for (guint i = 0; i < search->suspects->suspects->len; i++) {
        const Suspect *suspect = search->suspects->suspects->pdata[i];
        confirming += (suspect->cause.kind == SEEN_CRASH ? RESTART_US : CONFIRMING_US) /
                      (double)team->workers;
    }
    const double left = time * (CONFIRMED_BY - LAST_SHRINK) - confirming;
    const double length = team->budget.is_bounded ? CLAMP(left, time * LEAST_SEARCHED, time) : time;
    search->deadline = time > 0 ? search->began + (gint64)length : G_MAXINT64;
    if (team->budget.is_bounded)
        interrupt_at(search->deadline + (gint64)(time * LAST_SHRINK));
}

static void run_team(Team *team)
{
    const guint count = team->workers;
    set_deadline(team);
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
        set_deadline(team);
    }
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    interrupt_at(0);
    progress_line("");
    if (threads->len == 0)
        fail(&team->search.error, STATUS_UNABLE, "cannot start a thread: %s", PROCESS_LIMIT);
}

static bool search_device(Team *team, GPtrArray *shrunk, bool called[CALL_IDS], GError **error)
{
    g_autoptr(Suspects) suspects = suspects_new();
    Search *search = &team->search;
    g_autoptr(Sandbox) sandbox = sandbox_new(search->driver, search->options->env, error);
    if (!sandbox)
        return false;
    search->sandbox = sandbox;
    search->suspects = suspects;
    g_mutex_init(&search->lock);
    run_team(team);
    g_autofree char *line = describe(search);
    g_mutex_clear(&search->lock);
    if (search->error) {
        g_propagate_error(error, search->error);
        return false;
    }
    notice("%s", line);
    for (size_t call = 0; call < CALL_IDS; call++)
        called[call] |= search->called[call];
    /* A crash is confirmed at once, so it goes first. */
    for (guint i = 0; i < suspects->suspects->len; i++) {
        const Suspect *suspect = suspects->suspects->pdata[i];
        g_ptr_array_insert(shrunk, suspect->cause.kind == SEEN_CRASH ? 0 : -1,
                           sequence_copy(suspect_shortest(suspect)));
    }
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

/* Returns a shrunk Sequence for each suspect, and fills in the rest of `explored`, which has its
 * seed. The seconds count from `began`, in microseconds. Ctrl-C ends it early. */
static GPtrArray *search_devices(const Plan *plan, Budget budget, gint64 began, Explored *explored,
                                 GError **error)
{
    g_autoptr(GPtrArray) shrunk = g_ptr_array_new_with_free_func((GDestroyNotify)sequence_free);
    guint count = 0;
    for (guint i = 0; i < plan->drivers->len; i++)
        count += ((const FoundDriver *)plan->drivers->pdata[i])->driver->devices->len;
    budget.seconds /= MAX(count, 1);
    budget.sequences = (budget.sequences + count - 1) / MAX(count, 1);
    bool called[CALL_IDS] = {false};
    g_autoptr(GStrvBuilder) hardly_searched = g_strv_builder_new();
    gint64 turn = began;
    for (guint i = 0; i < plan->drivers->len; i++) {
        const FoundDriver *found = plan->drivers->pdata[i];
        for (guint k = 0; k < found->driver->devices->len; k++, turn = g_get_monotonic_time()) {
            const Device *device = found->driver->devices->pdata[k];
            const bool is_shared = plan->shares_gpus || g_strcmp0(device->type, "cpu") == 0;
            g_autoptr(GHashTable) mistakes = g_hash_table_new(NULL, NULL);
            Team team = {{found, device, &plan->options, .seed = (guint32)explored->seed,
                          .began = turn, .most_sequences = budget.sequences,
                          .longest_shrink = SHRINK_SECONDS, .mistakes = mistakes},
                         budget,
                         .workers = is_shared ? (guint)plan->options.jobs : 1};
            if (!interrupted() && !search_device(&team, shrunk, called, error))
                return NULL;
            explored->sequences += search_sequences(&team.search);
            explored->mistakes += g_hash_table_size(mistakes);
            explored->mistakes_offered += team.search.mistakes_offered;
            g_autofree char *name = g_strconcat(device->name, " of ", found->driver->label, NULL);
            if (search_sequences(&team.search) < FEW_SEQUENCES)
                g_strv_builder_add(hardly_searched, name);
        }
    }
    explored->hardly_searched = g_strv_builder_end(hardly_searched);
    explored->seconds = round((double)(g_get_monotonic_time() - began) / 1000) / 1000;
    explored->functions = names_of(called);
    return g_steal_pointer(&shrunk);
}

Run *explore(const ExploreOrder *order, GError **error)
{
    const gint64 began = g_get_monotonic_time();
    Options options = *order->options;
    options.scenarios = NULL;
    options.time = options.min_time = 0;
    options.iterations = order->iterations;
    options.no_stacks = options.fresh_context = false;
    options.timeout = options.timeout > 0 ? options.timeout : CONFIRMING_TIMEOUT;
    g_autoptr(Plan) plan = plan_without_scenarios(&options, error);
    g_autofree char *dir = plan ? store_create(order->output, error) : NULL;
    if (!dir)
        return NULL;
    plan->spares_stuck = true;
    g_autoptr(Run) beginning = provenance_begin(&plan->options, dir);
    g_autoptr(Explored) explored = explored_new();
    explored->seed = order->seed;
    g_autoptr(GPtrArray) suspects = search_devices(plan, order->budget, began, explored, error);
    if (!suspects)
        return NULL;
    const bool cut_short = interrupted();
    if (cut_short)
        notice("confirming what was found so far; Ctrl-C again stops that");
    interrupt_forget();
    if (order->budget.is_bounded)
        interrupt_at(began + (gint64)(order->budget.seconds * CONFIRMED_BY * G_USEC_PER_SEC));
    g_autoptr(Run) run = confirm_sequences(plan, suspects, 0, dir, explored, error);
    interrupt_at(0);
    if (!run)
        return NULL;
    keep_distinct(run, NULL);
    g_free(run->started);
    run->started = g_steal_pointer(&beginning->started);
    run->complete = !interrupted() && !cut_short;
    run->explored = g_steal_pointer(&explored);
    run->complete = store_save(run, NULL) && run->complete;
    return g_steal_pointer(&run);
}
