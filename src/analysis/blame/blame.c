#include "analysis/blame/blame.h"

#include "analysis/verdict/verdict.h"

#include <math.h>

/* What has been found out about one result so far. */
typedef struct {
    Result *result;
    const Evidence *evidence;
    const char *driver_library; /* its file name, or NULL */
    bool objects_pile_up;
    bool application; /* has been shown to leak */
    bool driver;
} Attribution;

/* The leaking sites that have one owner and one reason. */
typedef struct {
    double rate, bytes;
    bool in_phase; /* all of them */
    const Site *largest;
} Share;

static void add_to_share(Share *share, const Site *site)
{
    share->in_phase = site->in_phase && (share->in_phase || !share->largest);
    share->largest = share->largest ? share->largest : site;
    share->rate += site->rate;
    share->bytes += site->leaked;
}

static Finding *add_share(Result *result, FindingKind kind, const char *subject, Share share)
{
    Finding *finding = result_add_finding(result, kind, subject, share.in_phase ? NAN : share.rate);
    finding->bytes = share.bytes > 0 ? round(share.bytes) : NAN;
    return finding;
}

static void name_culprit(Result *result, const char *library)
{
    if (!result->culprit)
        result->culprit = g_strdup(library);
}

static const char *library_of(Share share)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = share.largest->frames});
    return frame ? frame->module : NULL;
}

/* Adds the finding where `applies`, and returns that. */
static bool doubt(Result *result, bool applies, FindingKind kind, const char *subject)
{
    if (applies)
        result_add_finding(result, kind, subject, NAN);
    return applies;
}

static const char *first_layer(const Evidence *evidence)
{
    return evidence && evidence->layers ? evidence->layers[0] : NULL;
}

/* Whether the place where a block was allocated may not say whose it is. */
static bool doubt_places(const Attribution *found)
{
    return doubt(found->result, found->evidence->second_loader, FINDING_SECOND_LOADER, NULL) ||
           doubt(found->result, found->evidence->too_many_functions, FINDING_TOO_MANY_FUNCTIONS,
                 NULL);
}

/* A proof holds only where all that the application holds was counted. */
static bool doubt_proof(const Attribution *found)
{
    const Evidence *evidence = found->evidence;
    if (doubt(found->result, first_layer(evidence), FINDING_THROUGH_LAYER, first_layer(evidence)))
        return true;
    return !result_is_known_legal(found->result) &&
           (doubt(found->result, found->result->misuses->len > 0, FINDING_AFTER_MISUSE, NULL) ||
            doubt(found->result, evidence->uncounted_extension, FINDING_UNCOUNTED_EXTENSION,
                  evidence->uncounted_extension) ||
            doubt(found->result, evidence->too_many_references, FINDING_UNSETTLED_COUNT,
                  "reference") ||
            doubt_places(found));
}

static Role role_of(const Attribution *found, const Frame *frame, const Site *site)
{
    char **layers = found->evidence->layers;
    g_autofree char *scenario = g_strconcat(found->result->scenario, ".so", NULL);
    if (!frame->module || frame_is(frame, FRAME_RUNTIME))
        return ROLE_RUNTIME;
    if (g_strcmp0(frame->module, found->driver_library) == 0) /* it may be a libOpenCL.so */
        return ROLE_DRIVER;
    if (layers && g_strv_contains((const char *const *)layers, frame->module))
        return ROLE_LAYER;
    if (frame_is(frame, FRAME_LOADER))
        return ROLE_LOADER;
    /* Any library may be a user's, but a built-in scenario has none. */
    const bool is_users = site->place == PLACE_APPLICATION && !result_is_known_legal(found->result);
    return is_users || strcmp(frame->module, scenario) == 0 ? ROLE_APPLICATION : ROLE_OTHER;
}

Ownership stack_ownership(const Role *roles, size_t count, Role otherwise)
{
    size_t site = 0;
    while (site < count && roles[site] == ROLE_RUNTIME)
        site++;
    size_t known = site;
    while (known < count && (roles[known] == ROLE_OTHER || roles[known] == ROLE_RUNTIME))
        known++;
    if (known == count)
        return (Ownership){otherwise, site};

    /* A driver may be several libraries, and its entry point may jump to another without leaving
     * a frame. That library then seems to be called by whatever called the driver. */
    const bool in_call =
        otherwise == ROLE_DRIVER || roles[known] == ROLE_LOADER || roles[known] == ROLE_LAYER;
    return (Ownership){known > site && in_call ? ROLE_DRIVER : roles[known], site};
}

static Role owner_of(const Attribution *found, const Site *site)
{
    const Frame *culprit = stack_culprit(&(Stack){.frames = site->frames});
    const bool is_unnamed = culprit ? !culprit->module : result_is_known_legal(found->result);
    if (site->place != PLACE_OPENCL && is_unnamed)
        return ROLE_OTHER; /* unloaded code could be anyone's */
    g_autofree Role *roles = g_new(Role, site->frames->len);
    for (guint i = 0; i < site->frames->len; i++)
        roles[i] = role_of(found, site->frames->pdata[i], site);
    const Role by_place = site->place == PLACE_APPLICATION            ? ROLE_APPLICATION
                          : site->place == PLACE_OPENCL || site->call ? ROLE_DRIVER
                                                                      : ROLE_OTHER;
    return stack_ownership(roles, site->frames->len, by_place).owner;
}

/* The user's program or script, or the library that keeps the memory by itself. */
static const char *culprit_of(const Site *site, const Result *result)
{
    const char *library = site_leaking_library(site, result);
    const Frame *own = frames_first_own(site->frames), *frame = own ? own : site_maker(site);
    if (!library && !own && result->kind == RESULT_PROGRAM)
        return result->scenario;
    return library ? library : frame ? frame->module : NULL;
}

/* A sequence of calls releases all that it makes. Only a release that the driver refuses leaves
 * any. */
static void blame_references(Attribution *found)
{
    Result *result = found->result;
    for (guint i = 0; i < result->balances->len && !result->calls; i++) {
        const char *type = ((const Balance *)result->balances->pdata[i])->type;
        Share share = {0};
        for (guint k = 0; k < result->sites->len; k++) {
            const Site *site = result->sites->pdata[k];
            if (site_leaks_itself(site) && g_str_equal(site->type, type))
                add_to_share(&share, site);
        }
        if (!share.largest)
            continue;
        /* The total's rate is not the leak's where a clean-up has released half or more. */
        const Metric *metric = result_metric(result, type);
        if (metric && metric_counts(metric) && metric->fit.verdict == GROWTH_LEAK &&
            2 * site_leaked_count(share.largest) > share.largest->held)
            share = (Share){metric->fit.rate, share.bytes, false, share.largest};
        add_share(result, FINDING_KEPT_REFERENCES, type, share);
        found->objects_pile_up |= signatures[site_call(share.largest)].action != ACTION_RETAIN &&
                                  !result_took_back(result, share.largest);
        found->application = true;
    }
    found->application = found->application && !doubt(result, found->evidence->second_loader,
                                                      FINDING_SECOND_LOADER, NULL);
}

static void blame_applications_heap(Attribution *found, Share share)
{
    const char *library = site_leaking_library(share.largest, found->result);
    Finding *growth =
        add_share(found->result, library ? FINDING_LIBRARY_HEAP : FINDING_OWN_HEAP, library, share);
    if (doubt_places(found))
        growth->kind = FINDING_OUTSIDE_CALLS;
    else
        found->application = true;
}

/* Without objects that leak, it is commands or callbacks that pin the memory. */
static void blame_pinned_heap(Attribution *found, Share share)
{
    Result *result = found->result;
    if (!found->objects_pile_up) {
        add_share(result,
                  call_adds_callback(site_call(share.largest)) ? FINDING_KEPT_CALLBACKS
                                                               : FINDING_QUEUED_COMMANDS,
                  NULL, share);
        found->application |= !result_is_known_legal(result);
    }
    add_share(result, FINDING_PINNED_HEAP, NULL, share);
}

static void blame_proven_heap(Attribution *found, Share share)
{
    const Proof proof = share.largest->proof;
    Finding *growth = add_share(found->result, FINDING_INSIDE_DRIVER, NULL, share);
    if (doubt_proof(found))
        return;
    growth->kind = proof == PROOF_OUTLIVES_PROGRAMS ? FINDING_UNPINNED_BUILDS : FINDING_DRIVER_HEAP;
    growth->subject = g_strdup(proof_names[proof]);
    found->driver = true;
}

/* Returns the rate of all the heap that has an owner. */
static double blame_heap(Attribution *found)
{
    Result *result = found->result;
    Share of[ROLE_DRIVER + 1] = {0}, pinned = {0}, unproven = {0};
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        const bool is_wrapper = site->state == SITE_PINNED && site->place == PLACE_APPLICATION;
        if (!site_is_heap(site) || site_growth(site) != GROWTH_LEAK || is_wrapper)
            continue;
        const Role owner = owner_of(found, site);
        add_to_share(owner != ROLE_DRIVER         ? &of[owner]
                     : site->state == SITE_PINNED ? &pinned
                     : site->proof                ? &of[owner]
                                                  : &unproven,
                     site);
    }
    if (of[ROLE_APPLICATION].largest)
        blame_applications_heap(found, of[ROLE_APPLICATION]);
    if (pinned.largest)
        blame_pinned_heap(found, pinned);
    if (of[ROLE_DRIVER].largest)
        blame_proven_heap(found, of[ROLE_DRIVER]);
    if (unproven.largest) {
        add_share(result, FINDING_INSIDE_DRIVER, NULL, unproven);
        if (!doubt(result, found->evidence->backlog, FINDING_BACKLOG, NULL))
            doubt(result, true, FINDING_UNSETTLED_COUNT, "object");
    }
    for (guint i = 0; found->application && i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site_leaks_itself(site) && site->place != PLACE_OPENCL)
            name_culprit(result, culprit_of(site, result));
    }
    /* A layer or the loader is named as the culprit, but the blame has no word for them. */
    for (Role owner = ROLE_LAYER; owner >= ROLE_LOADER; owner--) {
        if (!of[owner].largest)
            continue;
        add_share(result, owner == ROLE_LAYER ? FINDING_LAYER_HEAP : FINDING_LOADER_HEAP,
                  library_of(of[owner]), of[owner]);
        name_culprit(result, found->driver ? NULL : library_of(of[owner]));
    }
    if (found->driver) {
        name_culprit(result, library_of(of[ROLE_DRIVER]));
        name_culprit(result, found->driver_library);
    }
    return of[ROLE_APPLICATION].rate + of[ROLE_LOADER].rate + of[ROLE_LAYER].rate +
           of[ROLE_DRIVER].rate + pinned.rate + unproven.rate;
}

/* Returns whether the descriptors or threads that leak have an owner. */
static bool blame_resource(Attribution *found, MetricId id)
{
    const Site *site = result_resource_site(found->result, metric_table[id].name);
    const Role owner = site ? owner_of(found, site) : ROLE_OTHER;
    const bool own = owner == ROLE_APPLICATION;
    if (!own && (owner != ROLE_DRIVER || !site->proof))
        return false;
    Finding *growth = result_add_finding(found->result, FINDING_UNEXPLAINED, site->type,
                                         site->in_phase ? NAN : site->rate);
    if (own ? doubt_places(found) : doubt_proof(found))
        return true;
    growth->kind = own ? FINDING_OWN_RESOURCE : FINDING_DRIVER_RESOURCE;
    found->application |= own;
    found->driver |= !own;
    name_culprit(found->result, own ? culprit_of(site, found->result) : found->driver_library);
    return true;
}

/* Kept objects can bring any memory with them, and a heap leak about as much again. A scenario that
 * is known to be legal does nothing but call OpenCL, and holds the same in every iteration. */
static void blame_other_metrics(Attribution *found, double heap)
{
    Result *result = found->result;
    const bool only_driver =
        result_is_known_legal(result) && !first_layer(found->evidence) && !found->evidence->backlog;
    bool owned[METRICS] = {0}; /* a file may lie in memory, and a thread has a stack and a block */
    owned[METRIC_FDS] = owned[METRIC_UNNAMED] = blame_resource(found, METRIC_FDS);
    owned[METRIC_THREADS] = owned[METRIC_MAPPED] = owned[METRIC_MAPPINGS] = owned[METRIC_RSS] =
        owned[METRIC_HEAP] = blame_resource(found, METRIC_THREADS);
    /* A thread that has ended keeps its stack until it is joined. */
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site_leaks_itself(site) && site->place != PLACE_OPENCL && site_is_thread_table(site))
            owned[METRIC_MAPPED] = owned[METRIC_MAPPINGS] = owned[METRIC_RSS] = true;
    }
    for (size_t id = 0; id < METRICS && !found->objects_pile_up; id++) {
        const Metric *metric = result_metric(result, metric_table[id].name);
        if (owned[id] || !metric || metric->fit.verdict != GROWTH_LEAK || !metric_counts(metric) ||
            (id == METRIC_HEAP && heap > 0) ||
            (id != METRIC_DEVICE && metric->unit == UNIT_BYTES && metric->fit.rate_low <= 2 * heap))
            continue;
        const bool is_drivers = only_driver && id != METRIC_HEAP; /* that takes a stack */
        result_add_finding(result, is_drivers ? FINDING_DRIVER_RESOURCE : FINDING_UNEXPLAINED,
                           metric->name, NAN);
        found->driver |= is_drivers;
        name_culprit(result, is_drivers ? found->driver_library : NULL);
    }
}

static Blame blame_leak(Result *result, const Driver *driver)
{
    if (!result->evidence) {
        doubt(result, result->kind == RESULT_SCENARIO, FINDING_NOT_COUNTED, NULL);
        return BLAME_UNKNOWN;
    }
    g_autofree char *library =
        driver && driver->library.path ? g_path_get_basename(driver->library.path) : NULL;
    Attribution found = {.result = result, .evidence = result->evidence, .driver_library = library};
    blame_references(&found);
    blame_other_metrics(&found, blame_heap(&found));
    if (found.application)
        return found.driver ? BLAME_BOTH : BLAME_APPLICATION;
    return found.driver ? BLAME_DRIVER : BLAME_UNKNOWN;
}

/* Invalid use of OpenCL fails inside the driver too, so a backtrace cannot clear a user's code.
 * A find suits the device that it was made for, so another device may be right to refuse a call. */
Blame blame_failure(const Result *result, const Run *run)
{
    if (result->misuses->len > 0)
        return BLAME_APPLICATION;
    const Failure *failure = result->failure;
    const bool was_ended = !failure || result_was_refused(result) ||
                           result->stop_reason == STOP_MEMORY ||
                           g_strcmp0(failure->signal, "SIGKILL") == 0;
    const bool has_layers =
        first_layer(result->evidence) || g_environ_getenv(run->options.env, "OPENCL_LAYERS");
    const bool is_legal = result->verdict == VERDICT_ERROR ? result_is_built_in(result)
                                                           : result_is_known_legal(result);
    return is_legal && !was_ended && !has_layers ? BLAME_DRIVER : BLAME_UNKNOWN;
}

void blame_assign(Result *result, const Run *run)
{
    g_clear_pointer(&result->culprit, g_free);
    if (!result_has_account(result))
        g_ptr_array_set_size(result->findings, 0);
    if (result->verdict == VERDICT_UNSUPPORTED)
        result->blame = BLAME_NOT_JUDGED;
    else if (result->growth == GROWTH_LEAK)
        result->blame = blame_leak(result, run_driver(run, result));
    else
        result->blame = result->verdict <= VERDICT_ONE_TIME ? BLAME_NONE : BLAME_UNKNOWN;
    if (result->misuses->len > 0 &&
        (result->growth != GROWTH_LEAK || result->verdict != VERDICT_LEAK))
        result->blame = BLAME_APPLICATION;
    if (result->blame == BLAME_UNKNOWN && verdict_is_failure(result->verdict))
        result->blame = blame_failure(result, run);
}
