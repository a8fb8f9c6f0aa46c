#include "collect/explore/explore.h"

#include "analysis/causes.h"

enum {
    NAMED_FRAMES = 12, /* the rest of a stack does not change its place */
    /* After so many sequences that left descriptors or mappings, it may soon run out of them. */
    MOST_RESOURCE_LEAKS = 16,
    MOST_SEQUENCES = 20000,
    STUCK_WAIT_SECONDS = 30,
    /* A compiler is slow, but not asleep. A patient look tells a deadlock from a busy GPU. */
    DEADLOCK_US = G_USEC_PER_SEC,
};

static void stop_worker(Screener *screener)
{
    g_clear_pointer(&screener->session, session_free);
    g_clear_pointer(&screener->symbols, symbols_free);
    screener->sequences = screener->resource_leaks = 0;
}

/* A worker that was killed may only be slow to give up its device. */
static bool device_is_free(Screener *screener)
{
    const gint64 end = g_get_monotonic_time() + (gint64)STUCK_WAIT_SECONDS * G_USEC_PER_SEC;
    while ((screener->is_stuck = worker_is_stuck(&screener->job)) && !interrupted() &&
           g_get_monotonic_time() < end)
        g_usleep(G_USEC_PER_SEC / 10);
    if (screener->is_stuck)
        notice("a worker on %s is still there, so nothing more is started on its device",
               screener->driver->driver->label);
    return !screener->is_stuck;
}

static bool start_worker(Screener *screener)
{
    Session *session = screener->session =
        session_start(&screener->job, screener->sandbox, screener->options, NULL, &screener->error);
    if (session)
        session->entry_points = screener->driver->entry_points;
    for (const Message *message; session && (message = session_next(session));)
        if (message->type == MESSAGE_CAPABILITIES) {
            screener->capabilities = message->capabilities;
            return true;
        }
    if (session && !interrupted())
        fail(&screener->error, STATUS_UNABLE, "cannot explore %s: %s",
             screener->driver->driver->label,
             session_problem(session) ? session_problem(session) : "its worker ended");
    stop_worker(screener);
    return false;
}

Screener *screener_new(const FoundDriver *driver, const Device *device, const Options *options,
                       const Sandbox *sandbox, GError **error)
{
    g_autoptr(Screener) screener = g_new0(Screener, 1);
    screener->driver = driver;
    screener->options = options;
    screener->job = device_job(JOB_SCREEN, driver, device, options);
    screener->sandbox = sandbox;
    if (sandbox && !start_worker(screener) && screener->error)
        g_propagate_error(error, g_steal_pointer(&screener->error));
    return screener->session ? g_steal_pointer(&screener) : NULL;
}

void screener_free(Screener *screener)
{
    if (!screener)
        return;
    stop_worker(screener);
    g_clear_error(&screener->error);
    g_free(screener);
}

bool screener_has_ended(const Screener *screener)
{
    return screener->error || screener->is_stuck;
}

void observation_clear(Observation *observation)
{
    g_array_unref(observation->causes);
}

static void add_cause(Observation *observation, SeenCause cause, const char *place)
{
    cause.place = g_quark_from_string(place);
    if (!seen_causes_include(observation->causes, cause.place))
        g_array_append_val(observation->causes, cause);
}

static void add_site(Screener *screener, Observation *observation, const GrowingSite *site,
                     bool by_call)
{
    Trace trace = site->trace;
    trace.depth = MIN(trace.depth, NAMED_FRAMES);
    for (uint32_t i = 0; i < trace.depth; i++)
        if (screener->symbols && !symbols_module_path(screener->symbols, trace.address[i] - 1))
            g_clear_pointer(&screener->symbols, symbols_free); /* a library was loaded since */
    if (!screener->symbols)
        screener->symbols = session_symbols(screener->session);
    g_autoptr(Stack) stack = trace_named(screener->symbols, &trace, site->place % CALL_IDS, NULL);
    g_autofree char *place =
        stack_place(stack, VERDICT_LEAK, screener->driver->driver->library.path);
    g_autofree char *key = g_strdup_printf("%s %u", place, by_call ? site->place : 0);
    add_cause(observation, (SeenCause){SEEN_HEAP, .has_stack = true, .call = site->place}, key);
}

static void add_sites(Screener *screener, Observation *observation, const GArray *sites,
                      bool by_call)
{
    for (guint i = 0; i < sites->len; i++) {
        const GrowingSite *site = &g_array_index(sites, GrowingSite, i);
        bool follows = false;
        for (guint k = 0; !by_call && k < sites->len; k++)
            follows |= leak_may_keep_alive(g_array_index(sites, GrowingSite, k).place % CALL_IDS,
                                           site->place % CALL_IDS);
        if (!follows)
            add_site(screener, observation, site, by_call);
    }
}

/* Where a thread hangs differs from one look to the next. */
static void add_failure(const Session *session, Observation *observation)
{
    const GPtrArray *backtraces = session->failure->backtraces;
    const bool hangs = session->verdict == VERDICT_TIMEOUT;
    const Stack *stack = backtraces->len > 0 && !hangs ? backtraces->pdata[0] : NULL;
    g_autofree char *place = stack ? stack_place(stack, session->verdict, NULL) : NULL;
    g_autofree char *key = g_strconcat(verdict_names[session->verdict], " ", place, NULL);
    const CallId call = stack && stack->call ? call_by_name(stack->call) : IN_APPLICATION;
    add_cause(observation,
              (SeenCause){hangs ? SEEN_HANG : SEEN_CRASH,
                          .has_stack = place && !g_str_equal(place, "\n"), .call = call},
              key);
}

/* Resident memory rises for too many reasons. */
static void add_resources(Screener *screener, Observation *observation)
{
    for (size_t id = 0; id < METRICS; id++)
        if (observation->screening.grew[id] && id != METRIC_HEAP && id != METRIC_RSS)
            add_cause(observation, (SeenCause){.kind = SEEN_RESOURCE}, metric_table[id].name);
    screener->resource_leaks += observation->causes->len > 0;
}

GByteArray *screener_encode(const Sequence *sequence, ScreenPlan plan)
{
    const ScreenOrder order = {plan.window,         plan.all_metrics,     plan.traced,
                               plan.patient,        sequence->step_count, sequence->item_count,
                               sequence->byte_count};
    GByteArray *data = g_byte_array_new();
    g_byte_array_append(data, (const guint8 *)&order, sizeof order);
    g_byte_array_append(data, (const guint8 *)sequence->bytes, sequence->byte_count);
    g_byte_array_append(data, (const guint8 *)sequence->items,
                        sequence->item_count * sizeof(Value));
    return g_byte_array_append(data, (const guint8 *)sequence->steps,
                               sequence->step_count * sizeof(CallStep));
}

static bool is_worn(const Screener *screener)
{
    return screener->resource_leaks >= MOST_RESOURCE_LEAKS || screener->sequences >= MOST_SEQUENCES;
}

Observation screener_observe(Screener *screener, const Sequence *sequence, ScreenPlan plan)
{
    Observation observation = {.causes = g_array_new(FALSE, FALSE, sizeof(SeenCause))};
    if (is_worn(screener))
        stop_worker(screener);
    if (screener_has_ended(screener) ||
        (!screener->session && !(device_is_free(screener) && start_worker(screener))))
        return observation;
    Session *session = screener->session;
    session->timeout_us = (gint64)(plan.timeout * G_USEC_PER_SEC);
    session->sleep_timeout_us = plan.patient ? 0 : DEADLOCK_US;
    screener->sequences++;
    g_autoptr(GByteArray) order = screener_encode(sequence, plan);
    worker_send(session->worker, order->data, order->len);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(GrowingSite));
    for (const Message *message; (message = session_next(session));) {
        if (message->type == MESSAGE_SITE)
            g_array_append_val(sites, message->site);
        if (message->type != MESSAGE_SCREENING)
            continue;
        observation.screening = message->screening;
        add_resources(screener, &observation);
        add_sites(screener, &observation, sites, plan.by_call);
        return observation;
    }
    if (session->ending == ENDING_FAILED)
        add_failure(session, &observation);
    stop_worker(screener);
    return observation;
}
