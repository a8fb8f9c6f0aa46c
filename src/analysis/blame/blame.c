#include "analysis/blame/blame.h"

#include "analysis/blame/heap_shares.h"
#include "analysis/blame/references.h"
#include "analysis/watch/leaks.h"
#include "common/calls.h"

#include <math.h>

typedef struct {
    Result *result;
    const char *driver_library;
    HeapShares heap;
    bool objects_pile_up;
    bool keeps_program_or_context;
    bool application; /* has been shown to leak */
    bool driver;
} Attribution;

static void name_culprit(Result *result, const char *library)
{
    if (!result->culprit)
        result->culprit = g_strdup(library);
}

static bool is_type(const Balance *balance, ObjectType type)
{
    return strcmp(balance->type, object_type_names[type]) == 0;
}

/* Adds the finding where `applies`, and returns that. */
static bool doubt(Result *result, bool applies, FindingKind kind, const char *subject)
{
    if (applies)
        result_add_finding(result, kind, subject, NAN);
    return applies;
}

static const char *holding_library(const Result *result)
{
    const Holder *holder = result->holders->len ? result->holders->pdata[0] : NULL;
    return holder && holder->frames->len ? ((const Frame *)holder->frames->pdata[0])->module : NULL;
}

/* Of a watched program's origins that leak outside the driver, or only of those on the heap. */
static const Origin *largest_own_leak(const Result *result, bool on_heap)
{
    for (guint i = 0; result->watched && i < result->watched->origins->len; i++) {
        const Origin *origin = result->watched->origins->pdata[i];
        if (origin_leaks_itself(origin) && origin->place != PLACE_OPENCL &&
            (!on_heap || origin_is_heap(origin)))
            return origin;
    }
    return NULL;
}

static void blame_references(Attribution *found)
{
    Result *result = found->result;
    /* A driver need not keep anything for a region that is left mapped. */
    const bool regions_matter = found->heap.of[ROLE_DRIVER].rate > 0 ||
                                result_leak_rate(result, metric_table[METRIC_DEVICE].name) > 0;
    bool any = false;
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        const double rate = references_kept(result, balance);
        if (rate <= 0 || (is_type(balance, OBJECT_REGION) && !regions_matter))
            continue;
        result_add_finding(result, FINDING_KEPT_REFERENCES, balance->type, rate);
        any = true;
        found->objects_pile_up |= !references_are_to_few_objects(balance);
        found->keeps_program_or_context |= is_type(balance, OBJECT_PROGRAM) ||
                                           is_type(balance, OBJECT_KERNEL) ||
                                           is_type(balance, OBJECT_CONTEXT);
    }
    const bool second_loader = result->evidence && result->evidence->second_loader;
    found->application = any && !doubt(result, second_loader, FINDING_SECOND_LOADER, NULL);
    if (found->application)
        name_culprit(result, holding_library(result));
}

/* Whether the place where a block was allocated may not say whose it is. */
static bool places_are_unsure(const Evidence *evidence)
{
    return evidence && (evidence->second_loader || evidence->too_many_functions);
}

static bool doubt_places(Result *result)
{
    return doubt(result, places_are_unsure(result->evidence),
                 result->evidence && result->evidence->second_loader ? FINDING_SECOND_LOADER
                                                                     : FINDING_TOO_MANY_FUNCTIONS,
                 NULL);
}

static void blame_application_heap(Attribution *found)
{
    Result *result = found->result;
    const HeapShare share = found->heap.of[ROLE_APPLICATION];
    if (share.rate <= 0)
        return;
    const bool unsure = places_are_unsure(result->evidence);
    const Origin *origin = largest_own_leak(result, true);
    if (result->watched && !origin && found->objects_pile_up)
        return; /* no place leaks but the objects' wrappers */
    const char *library = origin ? origin_leaking_library(origin, result->watched) : NULL;
    result_add_finding(result,
                       unsure    ? FINDING_OUTSIDE_CALLS
                       : library ? FINDING_LIBRARY_HEAP
                                 : FINDING_OWN_HEAP,
                       library, share.rate);
    if (doubt_places(result))
        return;
    found->application = true;
    name_culprit(result, share.library);
}

static double rate_inside(const Evidence *evidence, const char *call_pattern)
{
    double rate = 0;
    for (guint i = 0; evidence && i < evidence->grows_in->len; i++) {
        const CallGrowth *growth = evidence->grows_in->pdata[i];
        if (g_regex_match_simple(call_pattern, growth->call, 0, 0))
            rate += growth->rate;
    }
    return rate;
}

static const char *first_layer(const Evidence *evidence)
{
    return evidence && evidence->layers ? evidence->layers[0] : NULL;
}

/* A kept reference can pin anything that its object leads to. But where the blocks of programs and
 * contexts themselves do not pile up, none is pinned, and what a build leaves behind is no part of
 * the application's leak. */
static void blame_unpinned_builds(Attribution *found)
{
    const Evidence *evidence = found->result->evidence;
    const double builds = rate_inside(evidence, "^cl(Build|Compile)Program$");
    if (builds <= 0 || found->keeps_program_or_context || places_are_unsure(evidence) ||
        first_layer(evidence) ||
        rate_inside(evidence, "^cl(CreateProgram|CreateContext|CreateKernel|Link)") > 0)
        return;
    result_add_finding(found->result, FINDING_UNPINNED_BUILDS, NULL, builds);
    found->driver = true;
}

/* Adds the first reason why growth inside the driver may be of another's making. Returns whether
 * there is one. */
static bool doubt_driver(Result *result)
{
    const Evidence *evidence = result->evidence;
    if (doubt(result, first_layer(evidence), FINDING_THROUGH_LAYER, first_layer(evidence)))
        return true;
    if (result_is_known_legal(result))
        return false;
    if (!evidence) /* an older clleak counted no mapped regions */
        return doubt(result, true, FINDING_UNSETTLED_COUNT, object_type_names[OBJECT_REGION]);
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        if (doubt(result, references_unsettled(result, balance), FINDING_UNSETTLED_COUNT,
                  balance->type))
            return true;
    }
    return doubt(result, evidence->uncounted_extension, FINDING_UNCOUNTED_EXTENSION,
                 evidence->uncounted_extension) ||
           doubt(result, evidence->backlog, FINDING_BACKLOG, NULL) ||
           doubt(result, rate_inside(evidence, "(Destructor|Release)Callback$") > 0,
                 FINDING_CALLBACKS, NULL) ||
           doubt_places(result);
}

static void blame_driver_heap(Attribution *found)
{
    Result *result = found->result;
    const HeapShare share = found->heap.of[ROLE_DRIVER];
    if (share.rate <= 0)
        return;
    result_add_finding(result, found->objects_pile_up ? FINDING_PINNED_HEAP : FINDING_INSIDE_DRIVER,
                       NULL, share.rate);
    Finding *growth = result->findings->pdata[result->findings->len - 1];
    if (found->objects_pile_up) {
        blame_unpinned_builds(found);
    } else if (!doubt_driver(result)) {
        growth->kind = FINDING_DRIVER_HEAP;
        found->driver = true;
        name_culprit(result, share.library ? share.library : found->driver_library);
    }
}

/* Neither is the application or the driver, so they show as the culprit alone. */
static void name_third_party(const Attribution *found, Role owner, FindingKind kind)
{
    const HeapShare share = found->heap.of[owner];
    if (share.rate <= 0)
        return;
    result_add_finding(found->result, kind, share.library, share.rate);
    name_culprit(found->result, share.library);
}

/* Kept objects can bring any memory with them, and a heap leak about as much again. */
static void blame_other_metrics(Attribution *found)
{
    Result *result = found->result;
    double heap = 0;
    for (size_t owner = ROLE_APPLICATION; owner <= ROLE_DRIVER; owner++)
        heap += found->heap.of[owner].rate;
    const bool only_driver = result_is_known_legal(result) && !first_layer(result->evidence);
    for (size_t id = 0; id < METRICS && !found->objects_pile_up; id++) {
        const Metric *metric = result_metric(result, metric_table[id].name);
        if (!metric || metric->fit.verdict != GROWTH_LEAK || !metric_counts(metric) ||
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
    if (!result->evidence && result->balances->len == 0) {
        doubt(result, result->driver, FINDING_NOT_COUNTED, NULL);
        return BLAME_UNKNOWN;
    }
    g_autofree char *library =
        driver && driver->library.path ? g_path_get_basename(driver->library.path) : NULL;
    Attribution found = {
        .result = result, .driver_library = library, .heap = heap_shares(result, library)};
    const Origin *largest = largest_own_leak(result, false);
    if (largest && result->evidence && !result->evidence->second_loader)
        name_culprit(result, origin_culprit(largest, result->watched));
    blame_references(&found);
    blame_application_heap(&found);
    name_third_party(&found, ROLE_LAYER, FINDING_LAYER_HEAP);
    blame_driver_heap(&found);
    name_third_party(&found, ROLE_LOADER, FINDING_LOADER_HEAP);
    blame_other_metrics(&found);
    if (found.application)
        return found.driver ? BLAME_BOTH : BLAME_APPLICATION;
    return found.driver ? BLAME_DRIVER : BLAME_UNKNOWN;
}

/* Invalid use of OpenCL fails inside the driver too, so a backtrace cannot clear a user's code. */
static Blame blame_failure(const Result *result, const Run *run)
{
    const Failure *failure = result->failure;
    const bool was_ended = !failure || result_was_refused(result) ||
                           result->stop_reason == STOP_MEMORY ||
                           g_strcmp0(failure->signal, "SIGKILL") == 0;
    const bool has_layers =
        first_layer(result->evidence) || g_environ_getenv(run->options.env, "OPENCL_LAYERS");
    return result_is_known_legal(result) && !was_ended && !has_layers ? BLAME_DRIVER
                                                                      : BLAME_UNKNOWN;
}

void blame_assign(Result *result, const Run *run)
{
    g_clear_pointer(&result->culprit, g_free);
    if (result->verdict == VERDICT_UNSUPPORTED)
        result->blame = BLAME_NOT_JUDGED;
    else if (result->growth == GROWTH_LEAK)
        result->blame = blame_leak(result, run_driver(run, result));
    else
        result->blame = result->verdict <= VERDICT_ONE_TIME ? BLAME_NONE : BLAME_UNKNOWN;
    if (result->blame == BLAME_UNKNOWN && verdict_is_failure(result->verdict))
        result->blame = blame_failure(result, run);
}

void blame_assign_missing(Run *run)
{
    for (guint i = 0; i < run->results->len; i++)
        if (((const Result *)run->results->pdata[i])->blame == BLAME_NOT_JUDGED)
            blame_assign(run->results->pdata[i], run);
}
