#include "collect/explore/explore.h"

#include "host/drivers.h"
#include "host/process.h"
#include "store/store.h"

/* Seconds. No sequence needs longer for an iteration, and each hang costs this much twice. */
enum { CONFIRMING_TIMEOUT = 15 };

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
