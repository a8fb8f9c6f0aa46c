/* The sentences of an answer: who does what and where, and how to mend it. */
#include "present/run/run.h"

#include "analysis/verdict/verdict.h"
#include "present/words.h"

#include <math.h>

const char *advice_subject(const Result *result)
{
    return result->watched || result->program ? "Your program"
           : result->own_scenario             ? "Your scenario"
                                              : "The scenario";
}

static char *place_of(GPtrArray *frames)
{
    return words_site_place(&(Site){.type = (char *)"", .frames = frames});
}

static const char *call_name(const char *type, Effect effect)
{
    return words_or(call_names[call_that_counts(type, effect)], "a release");
}

char *advice_on_misuse(const Misuse *misuse, const Result *result)
{
    g_autofree char *place = place_of(misuse->frames), *release = place_of(misuse->released_at);
    g_autofree char *count =
        g_strdup_printf(" (%s times)", figure_number((double)misuse->count).text);
    const char *times = misuse->count > 1 ? count : "";
    if (misuse->kind == MISUSE_RELEASED_TWICE)
        return g_strdup_printf(
            "%s released a %s twice%s: first at %s, and again at %s. Remove one of the two.",
            advice_subject(result), misuse->type, times, release, place);
    return g_strdup_printf("%s used a %s after its last release%s: in %s at %s. It was released at "
                           "%s; release it later.",
                           advice_subject(result), misuse->type, times, misuse->call, place,
                           release);
}

/* Exit handlers take a driver apart under the threads that still run its commands. */
static bool exits_with_commands(const Result *result)
{
    const Holding *commands = result->watched && result->evidence
                                  ? evidence_holding(result->evidence, HOLDING_COMMANDS)
                                  : NULL;
    return result->failure->phase == PHASE_EXIT && commands && commands->left > 0;
}

char *advice_on_failure(const Result *result)
{
    const GPtrArray *backtraces = result->failure ? result->failure->backtraces : NULL;
    const Stack *stack = backtraces && backtraces->len > 0 ? backtraces->pdata[0] : NULL;
    const Frame *own = stack ? frames_first_own(stack->frames) : NULL;
    const Frame *culprit = stack ? stack_culprit(stack) : NULL;
    g_autofree char *line = own                        ? place_of(stack->frames)
                            : culprit && culprit->file ? words_line(culprit)
                                                       : NULL;
    g_autofree char *failure = words_failure(result);
    /* The cause of a watched program's crash names the call already. */
    const char *call = stack && !result->watched ? stack->call : NULL;
    g_autofree char *what =
        g_strdup_printf("%s%s%s%s%s", failure, call ? ", in " : "", words_or(call, ""),
                        line ? ", at " : "", words_or(line, ""));
    if (result->misuses->len > 0)
        return g_strdup_printf("It then %s. Fix the misuse first.", what);
    if (result->blame == BLAME_DRIVER && result_is_known_legal(result)) /* else that is a leak's */
        return g_strdup_printf("The driver %s. %s`clleak ticket` writes a report for its vendor.",
                               what, result->premise ? "" : "The calls are legal, and ");
    if (result->verdict == VERDICT_ERROR && result->calls && !result_was_refused(result))
        return g_strdup_printf("The find %s. This device may lack something that it needs.", what);
    if (result->verdict != VERDICT_CRASH || !stack)
        return g_strdup_printf(
            "%s %s.", result_was_refused(result) ? "The measurement" : advice_subject(result),
            what);
    if (exits_with_commands(result) && !own)
        return g_strdup_printf("%s %s. It had not waited for all its commands, so call clFinish "
                               "before it exits.",
                               advice_subject(result), what);
    const bool is_sound = result_has_account(result) && evidence_is_complete(result->evidence);
    g_autofree char *module = g_strconcat(result->scenario, ".so", NULL);
    const bool aborts_itself = culprit && g_strcmp0(culprit->module, module) == 0 &&
                               g_strcmp0(result->failure->signal, "SIGABRT") == 0;
    const bool in_own_code =
        stack->place == PLACE_APPLICATION || (!stack->call && (result->program || aborts_itself));
    return g_strdup_printf(
        "%s %s.%s %s", advice_subject(result), what, is_sound ? " Its handles were in order." : "",
        in_own_code
            ? "It was in no OpenCL call, so debug it from that backtrace."
            : "The driver may be at fault: `clleak reduce` finds the fewest calls that crash it.");
}

static const char *cure_of_heap(const Site *site, const Result *result)
{
    if (site_is_thread_table(site))
        return "They belong to threads that have ended: join or detach each thread.";
    if (site_leaking_library(site, result))
        return "The library loses the blocks. Unless that call hands them to you, report it to its "
               "authors.";
    if (site->fate == FATE_LOST)
        return "Nothing points to the blocks any more: free each one once it has served.";
    return site->state == SITE_KEPT
               ? "It frees them only as it ends: empty or bound what holds them."
           : site->library ? "Give back what that call takes, or bound what holds it."
                           : "Free the blocks, or bound what holds them.";
}

static char *cure_of_objects(const Site *site, const char *release)
{
    const Frame *own = frames_first_own(site->frames);
    const bool in_script = own && own->script, in_library = site->library && !site->handed_over;
    if (site->state == SITE_KEPT)
        return g_strdup_printf("It releases them only as it ends: %s each one once it has served.",
                               in_script ? "drop" : "release");
    if (in_library && !site_leaks_itself(site))
        return g_strdup(
            "Unless that call gave you something to destroy, the library keeps it until the exit.");
    if (in_script)
        return g_strdup("Drop the script's references to them, or release them.");
    /* Copies of a wrapper retain and release in any order, so the counts cannot tell which. */
    if (site->frames->len > 0 && frame_is(site->frames->pdata[0], FRAME_BINDINGS))
        return g_strdup("A wrapper that holds it is never destroyed: that one, or a copy.");
    if (in_library)
        return g_strdup_printf("Destroy what that call gives you, so that %s is called.", release);
    g_autofree char *retain = site->retained_at->len > 0 ? place_of(site->retained_at) : NULL;
    return retain ? g_strdup_printf("Add %s: the wrapper at %s takes a reference of its own.",
                                    release, retain)
                  : g_strdup_printf("Add %s.", release);
}

char *advice_cure(const Site *site, const Result *result)
{
    const char *release =
        site_is_of(site, OBJECT_REGION) ? "an unmap" : call_name(site->type, EFFECT_RELEASES);
    if (site_is_heap(site))
        return g_strdup(cure_of_heap(site, result));
    if (site_is_resource(site))
        return g_strdup(g_str_equal(site->type, metric_table[METRIC_FDS].name)
                            ? "Close each once it has served."
                            : "End and join each once it has served.");
    if (site_is_retained_too_often(site)) {
        g_autofree char *place = words_site_place(site);
        return g_strdup_printf("Remove that %s, or add a %s for what is made at %s.",
                               call_name(site->type, EFFECT_RETAINS), release, place);
    }
    if (site_leaking_library(site, result))
        return g_strdup("The library keeps them for itself, so report it to its authors.");
    return cure_of_objects(site, release);
}

char *advice_where(const Site *site, const Result *result)
{
    const bool is_retain = site_is_retained_too_often(site);
    g_autofree char *place = is_retain ? place_of(site->retained_at) : words_site_place(site);
    const char *verb = is_retain            ? "retained once too often"
                       : site_is_heap(site) ? "allocated"
                       : signatures[site_call(site)].action == ACTION_RETAIN ? "retained"
                       : site_is_of(site, OBJECT_REGION)                     ? "mapped"
                                                                             : "made";
    const bool names_call = site_is_resource(site) || (!site_is_heap(site) && !is_retain &&
                                                       site_leaking_library(site, result));
    return names_call ? g_strdup_printf("%s by %s at %s", verb, site->call, place)
                      : g_strdup_printf("%s at %s", verb, place);
}

/* "1 cl_mem per launch", or NULL for what leaked in one phase. `type` is a site's, or NULL for
 * bytes. */
static char *rate_of(double rate, const char *type, const Result *result)
{
    const Unit unit = !type || g_str_equal(type, SITE_HEAP) ? UNIT_BYTES : UNIT_COUNT;
    return isnan(rate) ? NULL : words_rate(rate, unit, type, words_iteration(result));
}

static char *own_leak(const Finding *finding, const Result *result, FindingSites sites)
{
    const Site *site = sites.largest;
    const char *library = site_leaking_library(site, result);
    /* A scenario's sites are those of its second worker, whose total is not the run's. */
    const double bytes = !result->watched        ? 0
                         : isnan(finding->bytes) ? site->leaked
                                                 : finding->bytes;
    g_autofree char *rate = rate_of(
        !isnan(finding->rate) || site->in_phase ? finding->rate : site->rate, site->type, result);
    g_autofree char *total =
        !rate       ? words_site_amount(site, site_leaked_count(site), site->leaked)
        : bytes > 0 ? g_strdup_printf("%s (%s in this run)", rate, figure_size(bytes).text)
                    : g_strdup(rate);
    g_autofree char *where = advice_where(site, result), *cure = advice_cure(site, result);
    g_autofree char *others = words_counted(sites.count - 1, "more place");
    g_autofree char *leak = g_strdup_printf(
        "%s%s leaks %s, %s%s. %s", library ? "The library " : advice_subject(result),
        words_or(library, ""), total, sites.count > 1 && rate ? "some of it " : "", where, cure);
    return g_strconcat(leak, sites.count > 1 ? " It does so in " : NULL, others, ".", NULL);
}

static char *drivers_leak(const Finding *finding, const Result *result, const Site *site)
{
    g_autofree char *rate = rate_of(
        finding->rate, finding->kind == FINDING_DRIVER_RESOURCE ? finding->subject : NULL, result);
    g_autofree char *place =
        site ? words_culprit(&(Stack){.call = site->call, .frames = site->frames}) : NULL;
    return g_strdup_printf(
        "The driver leaks %s%s%s. %s`clleak %s a report for its vendor.",
        words_or(rate, words_noun(words_or(finding->subject, "memory"))), place ? ", in " : "",
        words_or(place, ""), result_is_known_legal(result) ? "" : "That is not your fault. ",
        result->watched || result->program ? "reduce` and then `clleak ticket` write"
                                           : "ticket` writes");
}

static char *queued_commands(const Finding *finding, const Result *result, const Site *site)
{
    const double most = fmax(series_highest(holding_series(result->evidence, HOLDING_COMMANDS)), 0);
    g_autofree char *place = words_site_place(site), *rate = rate_of(finding->rate, NULL, result);
    return g_strdup_printf(
        "%s lets %s commands pile up, enqueued at %s. They hold %s%s%s. %s", advice_subject(result),
        figure_number(most).text, place, figure_size(finding->bytes).text, rate ? ", and add " : "",
        words_or(rate, ""),
        holding_lasts(result->evidence, HOLDING_USER_EVENTS)
            ? "Set the user events that they wait for, and wait for them now and then."
            : "Wait for them now and then, with clFinish.");
}

static char *growth_with_input(const Result *result, const Site *site)
{
    g_autofree char *amount = words_site_amount(site, site->held, site->leaked),
                    *place = words_site_place(site);
    return g_strdup_printf(
        "%s grows with its input: by %s, at %s. That is no leak, and needs a bound only if the "
        "input has none.",
        advice_subject(result), amount, place);
}

char *advice_on_finding(const Finding *finding, const Result *result)
{
    const FindingSites sites = finding_sites(finding, result);
    switch (finding->kind) {
    case FINDING_DRIVER_HEAP:
    case FINDING_UNPINNED_BUILDS:
    case FINDING_DRIVER_RESOURCE:
        return drivers_leak(finding, result, sites.largest);
    case FINDING_KEPT_REFERENCES:
    case FINDING_OWN_HEAP:
    case FINDING_LIBRARY_HEAP:
    case FINDING_OWN_RESOURCE:
        return sites.largest ? own_leak(finding, result, sites) : NULL;
    case FINDING_QUEUED_COMMANDS:
        return sites.largest ? queued_commands(finding, result, sites.largest) : NULL;
    case FINDING_GROWS_WITH_INPUT:
        return sites.largest ? growth_with_input(result, sites.largest) : NULL;
    default:
        return NULL;
    }
}
